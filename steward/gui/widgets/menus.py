"""Menus that are made when they are asked for. None blocks."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from steward.gui.widgets.controls import button
from steward.gui.widgets.text import caption


class Entry(NamedTuple):
    """One line of a menu."""

    text: str
    chosen: Callable[[], object]
    is_enabled: bool = True
    key: str = ""
    """Only shown. Whoever owns the menu listens for it."""


Groups = Iterable[Iterable[Entry]]


def pop_up(parent: QWidget, name: str, groups: Groups, at: QPoint) -> None:
    """Show a menu at a point on the screen, with a line between its groups."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    _fill(menu, name, groups)
    menu.popup(at)


def menu_button(text: str, groups: Callable[[], Groups]) -> QPushButton:
    """Make a button whose menu is filled each time that it opens."""
    made = button(text, lambda: pop_up(made, made.text(), groups(), made.mapToGlobal(made.rect().bottomLeft())))
    made.setText(f"{caption(text)}  ▾")
    made.setAccessibleName(text)
    return made


def _fill(menu: QMenu, name: str, groups: Groups) -> None:
    menu.setAccessibleName(name)
    for group in groups:
        menu.addSeparator()
        for entry in group:
            made = menu.addAction(caption(entry.text) + (entry.key and f"\t{entry.key}"))
            made.setEnabled(entry.is_enabled)
            made.triggered.connect(lambda _=False, chosen=entry.chosen: chosen())
