"""The model behind the grid."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from steward.gui.comparison.cells import Cell
from steward.gui.comparison.grid.density import ROOMY
from steward.gui.comparison.heads import ColumnHead
from steward.gui.comparison.summary import FieldVerdict
from steward.gui.widgets.tables import NO_PARENT, Index
from steward.gui.widgets.text import one_line, tooltip
from steward.workspace.browse import FieldRow

_Role = Qt.ItemDataRole


class GridModel(QAbstractTableModel):
    """A cluster as a table: a row for each field, a column for each record, and the golden record last."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: list[FieldRow] = []
        self.heads: list[ColumnHead] = []
        self.cells: list[list[Cell]] = []
        self.pinned: list[str] = []
        self.density = ROOMY
        self.pair: tuple[int, ...] = ()
        """The positions of the two records that the verdicts are about."""
        self.verdicts: Mapping[str, FieldVerdict] = {}

    @property
    def golden_column(self) -> int:
        return len(self.heads) - 1

    def show(self, rows: list[FieldRow], heads: list[ColumnHead], cells: list[list[Cell]], pinned: list[str]) -> None:
        self.beginResetModel()
        self.rows, self.heads, self.cells, self.pinned = rows, heads, cells, pinned
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.heads)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        cell = self.cells[index.row()][index.column()]
        if role == _Role.ToolTipRole:
            return tooltip(cell.tip)
        if role == _Role.AccessibleTextRole:
            return cell.spoken
        return cell.text if role == _Role.DisplayRole else None

    def _spoken(self, position: int) -> str:
        """Return a heading with the record's number, which is its key and is only painted."""
        return ("" if position == self.golden_column else f"Record {position + 1}, ") + self.heads[position].spoken

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Horizontal:
            head = self.heads[section]
            return tooltip(head.tip) if role == _Role.ToolTipRole else self._spoken(section)
        field = self.rows[section].field
        verdict, is_pinned = self.verdicts.get(field.name), field.name in self.pinned
        text = f"{one_line(field.label)}: {verdict.words}" if verdict else one_line(field.label)
        tips = [text, verdict.tip if verdict else "", f"Click to {'unpin it' if is_pinned else 'pin it to the top'}."]
        return tooltip("\n".join(filter(None, tips))) if role == _Role.ToolTipRole else text
