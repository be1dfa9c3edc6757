"""A file's rows with their line numbers, in little memory."""

import gc
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from steward.files.reading.limits import MOST_COLUMNS

_MOST_REMEMBERED = 8_000
# Sharing halves a table's memory and adds a third to its reading time.
_ROWS_WORTH_SHARING = 200_000


@contextmanager
def without_full_collections() -> Iterator[None]:
    """Stop full garbage collections for a while. Rows hold no cycles, and walking them takes a quarter of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(*usual[:2], 2**31 - 1)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class Row(NamedTuple):
    """A row as it stands in the file, before it is known to be a title, the header or data."""

    line: int
    cells: list[str]


class _SharedStrings:
    """Makes the equal cells of one column one string, for as long as that pays."""

    def __init__(self, position: int) -> None:
        self._position, self._rows_seen = position, 0
        self._known: dict[str, str] | None = {}

    def apply(self, rows: Sequence[list[str]]) -> None:
        if self._known is None:
            return
        position, shared = self._position, self._known.setdefault
        for cells in rows:
            cell = cells[position]
            cells[position] = shared(cell, cell)
        self._rows_seen += len(rows)
        if len(self._known) > _MOST_REMEMBERED:
            # Ids and emails seldom repeat. Names do, but a large memory of them is slow.
            self._known = {} if self._rows_seen > 1.5 * _MOST_REMEMBERED else None
            self._rows_seen = 0


class Rows:
    """The rows that are not blank. In a large file, equal cells of a column share one string."""

    def __init__(self, expected: int = 0) -> None:
        self._is_large = expected > _ROWS_WORTH_SHARING
        self.lines = array("I")
        self.cells: list[list[str]] = []
        self._columns: list[_SharedStrings] = []

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, index: int) -> Row:
        return Row(self.lines[index], self.cells[index])

    def between(self, start: int, end: int) -> list[Row]:
        """Return the rows from index `start` up to `end`."""
        return list(map(Row, self.lines[start:end], self.cells[start:end]))

    def remove(self, start: int, end: int) -> None:
        """Remove the rows from index `start` up to `end`."""
        del self.lines[start:end], self.cells[start:end]

    def extend(self, lines: Sequence[int], rows: Sequence[list[str]]) -> None:
        """Add the rows that are not blank, each with its line number."""
        filled = [cells for cells in rows if cells and (cells[0].strip() or "".join(cells).strip())]
        if len(filled) < len(rows):
            lines = [line for line, cells in zip(lines, rows, strict=True) if "".join(cells).strip()]
        self.lines.extend(lines)
        self.cells += filled
        if self._is_large and filled:
            self._share(filled)

    def _share(self, rows: list[list[str]]) -> None:
        widths = set(map(len, rows))
        narrowest, widest = min(widths), min(max(widths), MOST_COLUMNS)
        self._columns += map(_SharedStrings, range(len(self._columns), widest))
        for position, column in enumerate(self._columns[:widest]):
            if position >= narrowest:
                rows = [cells for cells in rows if len(cells) > position]
            column.apply(rows)
