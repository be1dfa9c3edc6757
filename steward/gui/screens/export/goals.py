"""Choosing an export: by one of three goals, or from the menu of all the others."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QStyle, QStyleOptionButton, QWidget

from steward.gui.widgets.layouts import column, row
from steward.gui.widgets.text import ElidedLabel, caption
from steward.workspace.exports import EXPORTS, Group


class Goal(NamedTuple):
    """What a steward comes to do."""

    title: str
    says: str
    exports: tuple[str, ...]
    """In the order in which they are used."""


UPDATE_THE_CRM = Goal("Update the CRM", "Better values, and what to merge", ("crm-updates", "merge-plan"))
GOALS = (
    Goal("Send a campaign", "Only those who may be mailed", ("send-list",)),
    UPDATE_THE_CRM,
    Goal("Share the clean list", "One row each, without duplicates", ("golden",)),
)
_THE_REST = "Other files and tools"


class _GoalButton(QPushButton):
    """A button with a title and a line below it, which stays down while the screen is about it."""

    def __init__(self, title: str, says: str, clicked: Callable[[], object]) -> None:
        super().__init__(title)
        self.says = ElidedLabel(says, "muted")
        self._lines = column(ElidedLabel(title, "heading"), self.says, spacing=2, margins=(14, 10, 14, 10))
        self.setLayout(self._lines)
        self.setCheckable(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(title.removesuffix("  ▾"))
        self.setAccessibleDescription(says)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: clicked())

    def nextCheckState(self) -> None:
        """Leave it to `Goals.mark`, since opening the menu chooses nothing."""

    def sizeHint(self) -> QSize:
        return self._lines.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._lines.minimumSize()

    def paintEvent(self, event: QPaintEvent) -> None:
        """Draw the button without its text, which the labels show."""
        option = QStyleOptionButton()
        self.initStyleOption(option)
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButtonBevel, option, painter, self)


class Goals(QWidget):
    """The row of goals. `tools` are the entries of the More menu that are not exports."""

    chosen = Signal(str)
    """An export's name."""

    def __init__(self, tools: Mapping[str, Callable[[], object]]) -> None:
        super().__init__()
        self._goals = {
            each: _GoalButton(each.title, each.says, partial(self.chosen.emit, each.exports[0])) for each in GOALS
        }
        self.more, self.menu = _GoalButton("More  ▾", _THE_REST, self._open_menu), QMenu(self)
        self.menu.setAccessibleName(_THE_REST)
        in_a_goal = {name for goal in GOALS for name in goal.exports}
        for group in Group:
            menu = self.menu.addMenu(group)
            for name, export in EXPORTS.items():
                if export.group == group and name not in in_a_goal:
                    _add(menu, export.title, partial(self.chosen.emit, name))
        self.menu.addSeparator()
        for text, use in tools.items():
            _add(self.menu, text, use)
        self.setLayout(row(*((each, 1) for each in (*self._goals.values(), self.more)), spacing=10))

    def mark(self, what: str | None, title: str) -> None:
        """Show which export is chosen, or None for a tool. More shows its `title` if it belongs to no goal."""
        for goal, each in self._goals.items():
            each.setChecked(what in goal.exports)
        self.more.setChecked(not any(each.isChecked() for each in self._goals.values()))
        self.more.says.setText(title if self.more.isChecked() else _THE_REST)

    def _open_menu(self) -> None:
        self.menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))


def _add(menu: QMenu, text: str, chosen: Callable[[], object]) -> None:
    menu.addAction(caption(text)).triggered.connect(lambda: chosen())
