"""An export's rows as a table of any length, in a steward's words."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from steward.gui.widgets.tables import NO_PARENT, Index
from steward.gui.widgets.text import day, one_line, sentence_case, tooltip

_HEADINGS = {"entity_id": "Id", "suppressed": "Opted out"}
_DATES = ("date", "confirmed_on", "due_since", "locked_on", "source_date")


class RowsModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.headers: Sequence[str] = ()
        self.rows: Sequence[Sequence[str]] = ()
        self._labels: Mapping[str, str] = {}

    def show(self, headers: Sequence[str], rows: Sequence[Sequence[str]], field_labels: Mapping[str, str]) -> None:
        self.beginResetModel()
        self.headers, self.rows, self._labels = headers, rows, field_labels
        self.endResetModel()

    def entity_at(self, position: int) -> str:
        return self.rows[position][self.headers.index("entity_id")]

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.headers)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self._shown(self.headers[index.column()], self.rows[index.row()][index.column()])
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else one_line(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical or role != Qt.ItemDataRole.DisplayRole:
            return None
        return _HEADINGS.get(self.headers[section]) or sentence_case(self.headers[section].replace("_", " "))

    def _shown(self, header: str, cell: str) -> str:
        if header == "field":
            return self._labels.get(cell, cell)
        if header == "suppressed":
            return cell and "Yes"
        return day(cell) if header in _DATES else sentence_case(cell) if header in ("change", "reason") else cell
