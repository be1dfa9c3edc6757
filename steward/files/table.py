"""A file's contents as text, under column names."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from operator import itemgetter
from pathlib import Path

from steward.files.damage import count_damaged
from steward.support.errors import StewardError


class UnreadableError(StewardError):
    """Why a file cannot be read, worded to follow "Cannot read contacts.csv: "."""


@dataclass(frozen=True)
class SetAsideRow:
    """A row that could not be read as a record, with the reason."""

    line: int
    reason: str
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """The headers and rows of a file, a query or a DataFrame, as text."""

    path: Path
    headers: list[str]
    """Trimmed, unique and never blank."""
    rows: list[list[str]]
    """Cells as written, one for each header."""
    set_aside: list[SetAsideRow]
    encoding: str
    """Empty for a workbook."""
    sheet: str
    """Empty for a text file."""
    sheets: list[str]
    notes: list[str]
    """Sentences on what was skipped or assumed."""
    _distinct: dict[int, frozenset[str]] = field(default_factory=dict, init=False, repr=False, compare=False)
    _counts: dict[int, list[tuple[str, int]]] = field(default_factory=dict, init=False, repr=False, compare=False)

    def distinct_in(self, position: int) -> frozenset[str]:
        """Return a column's distinct cells, trimmed, less the blank."""
        if position not in self._distinct:
            self._distinct[position] = frozenset(map(str.strip, set(map(itemgetter(position), self.rows)))) - {""}
        return self._distinct[position]

    def counts_in(self, position: int) -> list[tuple[str, int]]:
        """Return a column's cells as written, with how often each occurs, the commonest first."""
        if position not in self._counts:
            self._counts[position] = Counter(map(itemgetter(position), self.rows)).most_common()
        return self._counts[position]

    @cached_property
    def damaged(self) -> dict[str, int]:
        """Return, by header, how many cells a spreadsheet destroyed."""
        return count_damaged(self.headers, self.rows)
