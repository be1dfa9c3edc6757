"""The action log as a table, read a page at a time."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from steward.decisions import Action
from steward.gui.backend import Backend
from steward.gui.widgets.tables import NO_PARENT, Index
from steward.gui.widgets.text import moment, one_line, tooltip

HEADERS = ("Action", "When", "Who", "What", "Note")
_PAGE = 100


class HistoryModel(QAbstractTableModel):
    def __init__(self, backend: Backend, parent: QObject) -> None:
        super().__init__(parent)
        self._backend, self._length = backend, 0
        self._actions: dict[int, Action] = {}
        self._found: list[Action] | None = None

    def reload(self, found: list[Action] | None = None) -> None:
        """Show what a search found, or else every action."""
        self.beginResetModel()
        self._found, self._actions = found, {}
        self._length = self._backend.workspace.revision() if found is None else len(found)
        self.endResetModel()

    def action_at(self, position: int) -> Action:
        if self._found is not None:
            return self._found[position]
        number = self._length - position
        if number not in self._actions:
            workspace = self._backend.workspace
            # Counted from the newest action, which another program may have added since.
            offset = workspace.revision() - number
            self._actions |= {each.id: each for each in workspace.history(_PAGE, max(offset - _PAGE // 2, 0))}
        return self._actions[number]

    def position_of(self, action: int) -> int:
        if self._found is None:
            return self._length - action
        return next((position for position, each in enumerate(self._found) if each.id == action), 0)

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self._length

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(HEADERS)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        action = self.action_at(index.row())
        what = f"(Undone) {action.summary}" if action.undone else action.summary
        text = (str(action.id), moment(action.at), action.author, what, action.note)[index.column()]
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else one_line(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_heading = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return HEADERS[section] if is_heading else None
