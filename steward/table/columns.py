"""A column of the table. Each distinct text is held once, and whatever is asked of it is worked out once."""

import itertools
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from threading import Lock
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from steward.fields.text import is_placeholder
from steward.fields.values import real_values
from steward.model.entities import BETWEEN_NAMES
from steward.model.kinds import Field
from steward.support.progress import Progress, silent

Codes = NDArray[np.int32]
Flags = NDArray[np.bool_]
NAMES = "names"
"""The type of a column whose cells each list several things, joined by `BETWEEN_NAMES`."""
_AT_ONCE = 5000
"""So that no step keeps the window's thread waiting."""
_LONGEST_PLACEHOLDER = 20


class DistinctTexts:
    """Numbers texts as they come, with 0 for "". It only grows, so later versions of a table can share it.

    While one thread adds texts, another may call `each` and `part`.
    """

    def __init__(self) -> None:
        # The garbage collector walks neither an array nor a plain dict of texts. A list of a million would stall it.
        self._room = np.array([""], object)
        self.texts: NDArray[Any] = self._room
        self._codes = {"": 0}
        self._results: dict[Hashable, NDArray[Any]] = {}
        self._parts: dict[Hashable, Part] = {}
        self._making_parts = Lock()

    def add(self, cells: Sequence[str]) -> Codes:
        """Return each cell's code, giving a new one to a text that has none yet."""
        next_codes = map(len, itertools.repeat(self._codes))
        codes = np.fromiter(map(self._codes.setdefault, cells, next_codes), np.int32, len(cells))
        start, end = len(self.texts), len(self._codes)
        if end > len(self._room):
            self._room = np.concatenate([self._room, np.empty(end, object)])
        self._room[start:end] = list(itertools.islice(reversed(self._codes), end - start))[::-1]
        self.texts = self._room[:end]
        return codes

    def codes_of(self, texts: Iterable[str]) -> list[int]:
        """Return the codes of those texts that have one."""
        return [self._codes[text] for text in texts if text in self._codes]

    def each(
        self, function: Callable[[str], object], dtype: DTypeLike = bool, progress: Progress = silent
    ) -> NDArray[Any]:
        """Return `function` of each text, by code. The results are kept, so pass the same function every time."""
        known = self._results.get(function, np.empty(0, dtype))
        if len(known) < len(self.texts):
            new = []
            try:
                for start in range(len(known), len(self.texts), _AT_ONCE):
                    progress("Reading values", start / len(self.texts))
                    new.append(np.array(list(map(function, self.texts[start : start + _AT_ONCE])), dtype))
            finally:  # so that work which was cancelled goes on where it stopped
                known = self._results[function] = np.concatenate([known, *new])
        return known

    def part(self, function: Callable[[str], str]) -> "Part":
        """Return a part of each text, such as an address's host, numbered in turn. It is kept, as with `each`."""
        with self._making_parts:
            distinct, codes = self._parts.get(function) or (DistinctTexts(), np.zeros(0, np.int32))
            starts = range(len(codes), len(self.texts), _AT_ONCE)
            new = [distinct.add(list(map(function, self.texts[start : start + _AT_ONCE]))) for start in starts]
            self._parts[function] = Part(distinct, np.concatenate([codes, *new]))
            return self._parts[function]

    def of_all(self, function: Callable[["DistinctTexts"], NDArray[Any]]) -> NDArray[Any]:
        """Return `function` of all the texts together: one result for each. It is kept until a text is added."""
        if len(self._results.get(function, ())) < len(self.texts):
            self._results[function] = function(self)
        return self._results[function]


class Part(NamedTuple):
    """The distinct parts of some texts, and by each text's code that of its part."""

    distinct: DistinctTexts
    codes: Codes


@dataclass(frozen=True)
class Column:
    """One field of every row."""

    field: Field
    distinct: DistinctTexts
    codes: Codes

    def cell(self, row: int) -> str:
        """Return the text of one row."""
        return cast(str, self.distinct.texts[self.codes[row]])

    def each(
        self, function: Callable[[str], object], dtype: DTypeLike = bool, progress: Progress = silent
    ) -> NDArray[Any]:
        """Return `function` of each row's text. See `DistinctTexts.each`."""
        return self.distinct.each(function, dtype, progress)[self.codes]

    def empty(self) -> Flags:
        """Return which rows have nothing, or only a placeholder such as "n/a"."""
        return self.each(_empty_test(self.field.type))

    def having(self, values: Iterable[str]) -> Flags:
        """Return which rows have any of the values. "" stands for `empty`."""
        wanted = set(values)
        if self.field.type == NAMES:
            found = np.array([not wanted.isdisjoint(names_in(text)) for text in self.distinct.texts])
        else:
            found = np.zeros(len(self.distinct.texts), bool)
            found[self.distinct.codes_of(wanted)] = True
        rows: Flags = found[self.codes]
        return rows | self.empty() if "" in wanted else rows


@dataclass(frozen=True)
class LinkedColumn:
    """A column whose cells are those of other rows, such as each person's account's. They are looked up when needed."""

    field: Field
    origin: Column
    rows: NDArray[np.int64]
    """For each row, its row of `origin`, or -1 for none."""
    day_first: Flags | None = None
    """Which rows of `origin` write a date with the day first."""

    @cached_property
    def column(self) -> Column:
        """Return the cells as a column like any other."""
        return Column(self.field, self.origin.distinct, np.append(self.origin.codes, np.int32(0))[self.rows])

    def rows_with_day_first(self) -> Flags:
        """Return which rows write a date with the day first."""
        if self.day_first is None:
            return np.zeros(len(self.rows), bool)
        return np.append(self.day_first, False)[self.rows]


def names_in(cell: str) -> list[str]:
    """Return what a cell of the type `NAMES` lists."""
    return cell.split(BETWEEN_NAMES) if cell else []


@cache
def _empty_test(field_type: str) -> Callable[[str], bool]:
    def is_empty(cell: str) -> bool:
        # Most texts of a long column are ruled out by the quick tests.
        if not cell or field_type == NAMES or len(cell) > _LONGEST_PLACEHOLDER or "@" in cell or cell[-1].isdigit():
            return not cell
        return is_placeholder(cell) and not real_values(field_type, cell)

    return is_empty
