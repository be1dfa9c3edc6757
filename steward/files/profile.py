"""A column's header and values, summed up for recognising it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from steward.fields.flags import read_flag
from steward.fields.text import clean_text
from steward.files.shapes import Shape, shape_of
from steward.files.table import Table
from steward.files.vocabulary import Words, words_of

_SAMPLE_SIZE = 200


@dataclass(frozen=True)
class Column:
    table: Table
    position: int

    @property
    def header(self) -> str:
        return self.table.headers[self.position]

    @cached_property
    def words(self) -> Words:
        return words_of(self.header)

    @cached_property
    def values(self) -> list[str]:
        """Every cell that is not blank, trimmed."""
        position = self.position
        return [value for row in self.table.rows if (value := row[position].strip())]

    @cached_property
    def sample(self) -> list[str]:
        """Values from the whole length of the file, without placeholders such as "n/a"."""
        spread = self.values[:: len(self.values) // _SAMPLE_SIZE + 1]
        return [value for value in spread if clean_text(value) or read_flag(value)]

    @cached_property
    def shapes(self) -> Counter[Shape]:
        return Counter(map(shape_of, self.sample))

    def mostly(self, *shapes: Shape) -> bool:
        return sum(self.shapes[shape] for shape in shapes) > 0.6 * len(self.sample)

    def share(self, test: Callable[[str], object]) -> float:
        return sum(bool(test(value)) for value in self.sample) / max(len(self.sample), 1)

    @cached_property
    def is_yes_no(self) -> bool:
        return self.share(lambda value: read_flag(value) is not None) > 0.9


def columns_of(table: Table) -> list[Column]:
    return [Column(table, position) for position in range(len(table.headers))]
