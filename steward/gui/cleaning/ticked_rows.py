"""A table of any length whose rows can be ticked, and narrowed by a search."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTableView

from steward.gui.widgets.tables import Index, TextModel, on_key, table_of
from steward.gui.widgets.text import shortened


class TickedRows(TextModel):
    """Rows that `cells_at` words, each with a tick in its first column. Items are known by their position."""

    ticks_changed = Signal()

    def __init__(
        self, headings: Sequence[str], count: int, cells_at: Callable[[int], Sequence[str]], ticked: Iterable[int]
    ) -> None:
        super().__init__()
        self.headings, self.length, self._cells_at = headings, count, cells_at
        self.ticked = set(ticked)
        self.shown: Sequence[int] = range(count)

    def show_only(self, items: Sequence[int]) -> None:
        """Show these items. The others keep their ticks."""
        self.beginResetModel()
        self.shown, self.length = items, len(items)
        self.endResetModel()

    def tick(self, items: Iterable[int], ticked: bool) -> None:
        """Tick some items, or take their ticks away."""
        (self.ticked.update if ticked else self.ticked.difference_update)(items)
        if self.length:
            self.dataChanged.emit(self.index(0, 0), self.index(self.length - 1, len(self.headings) - 1))
        self.ticks_changed.emit()

    def text_at(self, row: int, column: int) -> str:
        return shortened(self._cells_at(self.shown[row])[column], 400)

    def flags(self, index: Index) -> Qt.ItemFlag:
        usual = super().flags(index)
        return usual | Qt.ItemFlag.ItemIsUserCheckable if index.column() == 0 else usual

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.CheckStateRole and index.column() == 0:
            return Qt.CheckState.Checked if self.shown[index.row()] in self.ticked else Qt.CheckState.Unchecked
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if role != Qt.ItemDataRole.CheckStateRole:
            return False
        self.tick([self.shown[index.row()]], Qt.CheckState(value) == Qt.CheckState.Checked)
        return True


def ticked_table(rows: TickedRows, name: str) -> QTableView:
    """Make the table, in which Space or a double click ticks the row, whichever column is current."""
    table = table_of(rows, name)
    rows.setParent(table)
    table.setAccessibleDescription("Space ticks a row.")
    table.setMinimumHeight(280)

    def toggle() -> None:
        if (row := table.currentIndex().row()) >= 0:
            rows.tick([rows.shown[row]], rows.shown[row] not in rows.ticked)

    on_key(table, "Space", toggle)
    table.doubleClicked.connect(lambda: toggle())
    return table
