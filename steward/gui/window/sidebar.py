from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QFrame

from steward.gui.theme import scaled
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, row
from steward.gui.widgets.text import ElidedLabel, Label
from steward.gui.window.kind_switch import KindSwitch
from steward.support.wording import joined


class Sidebar(QFrame):
    """The list of screens. Those that are seldom needed are behind More, unless one of them is in view."""

    chosen = Signal(str)

    def __init__(self, name: str, keys: Mapping[str, str], behind_more: Sequence[str]) -> None:
        """List the screens that `keys` has, each with its shortcut."""
        super().__init__()
        heading = ElidedLabel(name, "heading")
        heading.setContentsMargins(10, 7, 0, 12)
        self.buttons = {title: button(title, partial(self.chosen.emit, title), "nav") for title in keys}
        for title, each in self.buttons.items():
            each.setCheckable(True)
            each.setToolTip(QKeySequence(keys[title]).toString(QKeySequence.SequenceFormat.NativeText))
        self.kinds = KindSwitch()
        self._seldom = [self.buttons[title] for title in behind_more]
        self._is_open = False
        self.more = button("", self._toggle, "quiet")
        self.more.setAccessibleName(f"More screens: {joined(behind_more)}")
        self.backlog = Label(role="count")
        self.buttons["Review"].setLayout(row(STRETCH, self.backlog, margins=(0, 0, 10, 0)))
        self.setProperty("role", "pane")
        self.setFixedWidth(scaled(148))
        usual = [each for each in self.buttons.values() if each not in self._seldom]
        self.setLayout(column(heading, self.kinds, *usual, self.more, *self._seldom, STRETCH, spacing=1, margins=8))
        self._show_seldom()

    def mark_current(self, current: str) -> None:
        for title, each in self.buttons.items():
            each.setChecked(title == current)
        self._show_seldom()

    def show_backlog(self, items: int) -> None:
        self.backlog.setText(f"{items:,}" if items else "")
        self.buttons["Review"].setAccessibleName(f"Review, {items:,} left")

    def _toggle(self) -> None:
        self._is_open = not self._is_open
        self._show_seldom()

    def _show_seldom(self) -> None:
        self.more.setText("Less  ▴" if self._is_open else "More  ▾")
        for each in self._seldom:
            each.setVisible(self._is_open or each.isChecked())
