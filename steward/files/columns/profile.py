"""A column's header and values, summed up for recognising it."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter

from steward.fields.flags import read_flag
from steward.fields.remarks import SECTION
from steward.fields.text import clean_text
from steward.files.headers import field_named, shared_affixes
from steward.files.shapes import Shape, shape_of
from steward.files.table import Table
from steward.files.vocabulary import Words, words_of

_SAMPLE_SIZE = 200
_SPREAD_ROWS = 1_000
_TOO_FEW_TO_JUDGE = 50
_BATCH_ROWS = 4_000


@dataclass(frozen=True)
class Column:
    """One column of a table, with a sample of its values."""

    table: Table
    position: int

    @property
    def header(self) -> str:
        """Return the column's name."""
        return self.table.headers[self.position]

    @cached_property
    def words(self) -> Words:
        """Return the header's words, less any that begin or end most headers of the table."""
        if self.header == SECTION:
            return ("status",)
        words, (before, after) = words_of(self.header), shared_affixes(tuple(self.table.headers))
        bare = words[len(before) :] if words[: len(before)] == before else words
        bare = bare[: len(bare) - len(after)] if bare[len(bare) - len(after) :] == after else bare
        return bare or words

    @property
    def is_named(self) -> bool:
        """Return whether the header names one of a person's fields."""
        return field_named(self.words, of_people=True) is not None

    def beside(self, other: "Column") -> list[tuple[str, str]]:
        """Return its cell and the other's, for a sample of the rows that have both."""
        pairs = ((row[self.position].strip(), row[other.position].strip()) for row in self._spread_rows)
        return [pair for pair in pairs if all(pair)]

    def values(self) -> Iterator[str]:
        """Yield every cell that is not blank, trimmed."""
        return self._filled(self.table.rows)

    def batches(self) -> Iterator[list[str]]:
        """Yield the cells as written, a few thousand at a time."""
        rows, cell = self.table.rows, itemgetter(self.position)
        return (list(map(cell, rows[start : start + _BATCH_ROWS])) for start in range(0, len(rows), _BATCH_ROWS))

    @cached_property
    def filled_share(self) -> float:
        """Return about what share of the cells are not blank."""
        return sum(1 for _ in self._filled(self._spread_rows)) / max(len(self._spread_rows), 1)

    @cached_property
    def sample(self) -> list[str]:
        """Return values from the whole length of the file, without placeholders such as "n/a"."""
        values = list(self._filled(self._spread_rows))
        if len(values) < _TOO_FEW_TO_JUDGE:
            values = list(self.values())
        spread = values[:: len(values) // _SAMPLE_SIZE + 1]
        return [value for value in spread if clean_text(value) or read_flag(value)]

    @cached_property
    def shapes(self) -> Counter[Shape]:
        """Return how many values of the sample have each shape."""
        return Counter(map(shape_of, self.sample))

    def mostly(self, *shapes: Shape) -> bool:
        """Return whether over 60% of the sample has one of the shapes."""
        return sum(self.shapes[shape] for shape in shapes) > 0.6 * len(self.sample)

    def share(self, test: Callable[[str], object]) -> float:
        """Return the share of the sample that passes a test."""
        return sum(bool(test(value)) for value in self.sample) / max(len(self.sample), 1)

    @cached_property
    def is_yes_no(self) -> bool:
        """Return whether over 90% of the sample is a yes or a no."""
        return self.share(lambda value: read_flag(value) is not None) > 0.9

    @cached_property
    def _spread_rows(self) -> list[list[str]]:
        return self.table.rows[:: len(self.table.rows) // _SPREAD_ROWS + 1]

    def _filled(self, rows: list[list[str]]) -> Iterator[str]:
        return filter(None, (row[self.position].strip() for row in rows))


def columns_of(table: Table) -> list[Column]:
    """Return a table's columns, in order."""
    return [Column(table, position) for position in range(len(table.headers))]
