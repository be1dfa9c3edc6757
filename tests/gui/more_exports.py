"""Choosing from the Export screen's More menu."""

from PySide6.QtWidgets import QMenu

from tests.gui.user import User


def pick_export(user: User, text: str) -> None:
    menu = user.page.export.goals.menu
    (entry,) = (each for part in (menu, *menu.findChildren(QMenu)) for each in part.actions() if each.text() == text)
    entry.trigger()
    user.wait()
