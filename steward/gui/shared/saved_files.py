"""Telling a steward where a file has been saved."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import tell
from steward.gui.widgets.layouts import STRETCH, Part, card, row
from steward.gui.widgets.text import Label, advice


def tell_saved(
    parent: QWidget, title: str, message: str, path: Path, *more: Part, may_open: bool = False, called: str = ""
) -> None:
    """Say what was saved and where, with a button for its folder and, if it `may_open`, one for the file.

    Several files in one folder are `called` by all their names.
    """
    file = path.absolute()
    where, problem = advice(f"In {file.parent}"), Label(role="flag", wrap=True)
    where.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def show(place: Path) -> None:
        is_open = QDesktopServices.openUrl(QUrl.fromLocalFile(place))
        problem.say("" if is_open else "This computer has no program to open it with.")

    buttons = [button("Open it", lambda: show(file))] if may_open else []
    buttons.append(button("Open the folder", lambda: show(file.parent)))
    place = card(Label(called or file.name, "heading", wrap=True), where, row(*buttons, STRETCH), problem, spacing=6)
    problem.hide()
    tell(parent, title, message, place, *more, width=560)
