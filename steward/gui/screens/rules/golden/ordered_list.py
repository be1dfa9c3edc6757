"""A list whose order a person can change."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtWidgets import QWidget

from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, row
from steward.gui.widgets.tables import text_list
from steward.gui.widgets.text import one_line

T = TypeVar("T")


class OrderedList(QWidget, Generic[T]):
    """A numbered list whose entries can be moved and removed. `changed` gets each new order, and must show it."""

    def __init__(
        self, name: str, describe: Callable[[T], str], changed: Callable[[list[T]], object], fewest: int = 0
    ) -> None:
        super().__init__()
        self._describe, self._changed, self._fewest = describe, changed, fewest
        self.entries: list[T] = []
        self.list = text_list(name)
        self.list.setWordWrap(True)
        self.up, self.down = button("Up", lambda: self._move(-1)), button("Down", lambda: self._move(1))
        self.remove = button("Remove", self._remove)
        for each in (self.up, self.down, self.remove):
            each.setAccessibleName(f"{each.text()}: {name}")
        self.setLayout(column((self.list, 1), row(self.up, self.down, self.remove, STRETCH, spacing=6)))
        self.list.currentRowChanged.connect(self._follow_selection)

    def show_entries(self, entries: Sequence[T]) -> None:
        position, self.entries = self.list.currentRow(), list(entries)
        self.list.clear()
        self.list.addItems([f"{number}.  {one_line(self._describe(each))}" for number, each in enumerate(entries, 1)])
        self.list.setCurrentRow(min(max(position, 0), len(entries) - 1))
        self._follow_selection()

    def add(self, entry: T, first: bool = False) -> None:
        if entry not in self.entries:
            self._changed([entry, *self.entries] if first else [*self.entries, entry])
        self.list.setCurrentRow(self.entries.index(entry))

    def _follow_selection(self) -> None:
        position = self.list.currentRow()
        self.up.setEnabled(position > 0)
        self.down.setEnabled(0 <= position < len(self.entries) - 1)
        self.remove.setEnabled(len(self.entries) > self._fewest)

    def _move(self, by: int) -> None:
        position, entries = self.list.currentRow(), list(self.entries)
        entries.insert(position + by, entries.pop(position))
        self._changed(entries)
        self.list.setCurrentRow(position + by)

    def _remove(self) -> None:
        self._changed([each for position, each in enumerate(self.entries) if position != self.list.currentRow()])
