"""Layouts, written as nested calls."""

from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QBoxLayout, QFormLayout, QFrame, QHBoxLayout, QLayout, QVBoxLayout, QWidget

from steward.gui.theme import scaled
from steward.gui.widgets.scrolling import ScrollArea
from steward.gui.widgets.text import ElidedLabel, Label

STRETCH = None
Part = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
"""A widget or a layout, alone or with its share of the spare room; or `STRETCH`."""
Margins = int | tuple[int, int, int, int]
PAGE_MARGINS = (16, 12, 16, 14)
_NARROW = 1220
_Box = TypeVar("_Box", bound=QBoxLayout)


def row(*parts: Part, spacing: int = 8, margins: Margins = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margins)


def column(*parts: Part, spacing: int = 8, margins: Margins = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margins)


def framed(layout: QLayout, role: str = "") -> QFrame:
    """Wrap a layout in a widget, whose `role` picks its look in the style sheet."""
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def card(*parts: Part, spacing: int = 8, margins: Margins = 12) -> QFrame:
    return framed(column(*parts, spacing=spacing, margins=margins), "card")


def form(*rows: tuple[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    layout.setHorizontalSpacing(12)
    layout.setVerticalSpacing(8)
    for name, field in rows:
        layout.addRow(Label(name, "muted"), field)
    return layout


def scrolled(name: str, layout: QLayout) -> ScrollArea:
    area = ScrollArea(name, framed(layout, "scrolled"))
    area.setWidgetResizable(True)
    return area


def is_narrow(widget: QWidget) -> bool:
    """Return whether a widget's window is so narrow that what can also be reached by a menu should give way."""
    return widget.window().width() < scaled(_NARROW)


def giving_way(pane: QWidget, width: int, least: int) -> Part:
    """Return a part of a row that keeps its width until its neighbours have no more to give."""
    pane.setMinimumWidth(scaled(least))
    pane.setMaximumWidth(scaled(width))
    return pane, 1000


def page_head(title: str, says: str, *buttons: Part) -> QHBoxLayout:
    return row((column(Label(title, "title"), ElidedLabel(says, "muted"), spacing=2), 1), *buttons)


def refill(layout: QBoxLayout, *parts: Part) -> None:
    """Replace what a layout holds."""
    _discard(_taken_from(layout))
    _add(layout, parts)


class LabelPool:
    """Refills a layout with the labels that it had, since styling and showing new ones is slow."""

    def __init__(self, layout: QBoxLayout) -> None:
        self._layout = layout
        self._spare: list[QWidget] = []

    def start(self) -> None:
        self._spare += _taken_from(self._layout)

    def __call__(self, text: str, role: str = "", wrap: bool = False) -> Label:
        for each in self._spare:
            if isinstance(each, Label) and (each.property("role"), each.wordWrap()) == (role, wrap):
                self._spare.remove(each)
                each.setText(text)
                break
        else:
            each = Label(text, role, wrap)
            each.setParent(self._layout.parentWidget())
        # A screen reader goes by the order of the children.
        each.raise_()
        return each

    def finish(self, *parts: Part) -> None:
        _discard(self._spare)
        self._spare = []
        _add(self._layout, parts)


def _taken_from(layout: QLayout) -> list[QWidget]:
    widgets = []
    while item := layout.takeAt(0):
        if widget := item.widget():
            widgets.append(widget)
        elif inner := item.layout():
            widgets += _taken_from(inner)
    return widgets


def _discard(widgets: list[QWidget]) -> None:
    for widget in widgets:
        widget.hide()
        widget.deleteLater()


def _filled(layout: _Box, parts: tuple[Part, ...], spacing: int, margins: Margins) -> _Box:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    _add(layout, parts)
    return layout


def _add(layout: QBoxLayout, parts: tuple[Part, ...]) -> None:
    for part in parts:
        item, stretch = part if isinstance(part, tuple) else (part, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item, stretch)
        else:
            layout.addWidget(item, stretch)
