"""A finished view of the table, as Qt's model."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from steward.gui.screens.records.wording import cell_text, marks_in_words
from steward.gui.widgets.tables import NO_PARENT, Index
from steward.gui.widgets.text import one_line, shortened, tooltip
from steward.workspace.table import View

_LONGEST_CELL = 300
_Role = Qt.ItemDataRole


class RowsModel(QAbstractTableModel):
    """Some columns of a view. It reads only cells that are already in memory."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.view: View | None = None
        self.names: list[str] = []
        self._length = 0

    def reset(self, view: View, names: list[str]) -> None:
        self.beginResetModel()
        self.view, self.names, self._length = view, names, len(view)
        self.endResetModel()

    def text_at(self, row: int, column: int) -> str:
        assert self.view is not None
        return one_line(shortened(cell_text(self.view, row, self.names[column]), _LONGEST_CELL))

    def label_at(self, column: int) -> str:
        assert self.view is not None
        return one_line(self.view.table.fields[self.names[column]].label)

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self._length

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        if self.view is None or not index.isValid():
            return None
        row, name = index.row(), self.names[index.column()]
        if role == _Role.DisplayRole:
            return self.text_at(row, index.column())
        if role == _Role.AccessibleDescriptionRole:
            return marks_in_words(self.view, row)
        if role not in (_Role.ToolTipRole, _Role.AccessibleTextRole):
            return None
        lines = filter(None, [cell_text(self.view, row, name), "Locked" * self.view.is_locked(row, name)])
        return tooltip("\n".join(lines)) if role == _Role.ToolTipRole else ", ".join(lines)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if self.view is None or role not in (_Role.DisplayRole, _Role.ToolTipRole, _Role.AccessibleTextRole):
            return None
        if orientation == Qt.Orientation.Horizontal:
            text = self.label_at(section) if 0 <= section < len(self.names) else ""
        else:
            text = marks_in_words(self.view, section) if 0 <= section < self._length else ""
        return tooltip(text) if role == _Role.ToolTipRole else text
