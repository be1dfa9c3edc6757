from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, row
from steward.gui.widgets.text import ElidedLabel, Label


class Sidebar(QFrame):
    """The list of screens."""

    chosen = Signal(str)

    def __init__(self, name: str, titles: Sequence[str]) -> None:
        super().__init__()
        heading = ElidedLabel(name, "heading")
        heading.setContentsMargins(10, 7, 0, 12)
        self.buttons = {title: button(title, partial(self.chosen.emit, title), "nav") for title in titles}
        for each in self.buttons.values():
            each.setCheckable(True)
        self.backlog = Label(role="count")
        self.buttons["Review"].setLayout(row(STRETCH, self.backlog, margins=(0, 0, 10, 0)))
        self.setProperty("role", "pane")
        self.setFixedWidth(148)
        self.setLayout(column(heading, *self.buttons.values(), STRETCH, spacing=1, margins=8))

    def mark_current(self, current: str) -> None:
        for title, each in self.buttons.items():
            each.setChecked(title == current)

    def show_backlog(self, items: int) -> None:
        self.backlog.setText(f"{items:,}" if items else "")
        self.buttons["Review"].setAccessibleName(f"Review, {items:,} left")
