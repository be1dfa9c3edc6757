from PySide6.QtCore import QObject

from steward.gui.backend import Backend
from steward.gui.widgets.tables import TextModel
from steward.gui.widgets.text import moment
from steward.model.actions import Action

HEADERS = ("Action", "When", "Who", "What", "Note")
_PAGE = 100


class HistoryModel(TextModel):
    """The action log as a table, read a page at a time."""

    headings = HEADERS

    def __init__(self, backend: Backend, parent: QObject) -> None:
        super().__init__(parent)
        self._backend = backend
        self._actions: dict[int, Action] = {}
        self._found: list[Action] | None = None

    def reload(self, found: list[Action] | None = None) -> None:
        """Show what a search found, or else every action."""
        self.beginResetModel()
        self._found, self._actions = found, {}
        self.length = self._backend.workspace.revision() if found is None else len(found)
        self.endResetModel()

    def action_at(self, position: int) -> Action:
        if self._found is not None:
            return self._found[position]
        number = self.length - position
        if number not in self._actions:
            workspace = self._backend.workspace
            # Counted from the newest action, which another program may have added since.
            offset = workspace.revision() - number
            self._actions |= {each.id: each for each in workspace.history.actions(_PAGE, max(offset - _PAGE // 2, 0))}
        return self._actions[number]

    def position_of(self, action: int) -> int:
        if self._found is None:
            return self.length - action
        return next((position for position, each in enumerate(self._found) if each.id == action), 0)

    def text_at(self, row: int, column: int) -> str:
        action = self.action_at(row)
        what = f"(Undone) {action.summary}" if action.undone else action.summary
        return (str(action.id), moment(action.at), action.author, what, action.note)[column]
