"""The model behind the grid."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QObject, Qt

from steward.gui.comparison.cells import Cell, ColumnHead, golden_cell, heads, record_cells
from steward.gui.widgets.tables import NO_PARENT, Index
from steward.gui.widgets.text import one_line, tooltip
from steward.workspace.browse import ClusterView, FieldRow

_Role = Qt.ItemDataRole
_LONGEST_FIELD_NAME = 17
_KEPT_AT_EACH_END = 8


def cells_of(view: ClusterView, rows: list[FieldRow], author: str) -> list[list[Cell]]:
    return [[*record_cells(row, view.records), golden_cell(row, view, author)] for row in rows]


def _field_name(label: str) -> str:
    """Shorten a label in the middle, since a CRM's long names often differ only at the end."""
    is_long = len(label) > _LONGEST_FIELD_NAME
    return f"{label[:_KEPT_AT_EACH_END]}…{label[-_KEPT_AT_EACH_END:]}" if is_long else label


class GridModel(QAbstractTableModel):
    """A cluster as a table: a row for each field, a column for each record, and the golden record last."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows: list[FieldRow] = []
        self.heads: list[ColumnHead] = []
        self.cells: list[list[Cell]] = []
        self.pair: tuple[int, ...] = ()
        """The positions of the two records that the breakdown explains."""

    @property
    def golden_column(self) -> int:
        return len(self.heads) - 1

    def show(self, view: ClusterView, rows: list[FieldRow], golden_is: str, author: str) -> None:
        self.beginResetModel()
        self.rows = rows
        self.heads = [*heads(view), ColumnHead("Golden record", golden_is, "", starts_group=True)]
        self.cells = cells_of(view, rows, author)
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

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            tip = self.rows[section].field.label
            text = _field_name(one_line(tip))
        else:
            head = self.heads[section]
            text, tip = f"{head.title}, {head.detail}{', master' * head.is_master}", head.tip
        return tooltip(tip) if role == _Role.ToolTipRole else text
