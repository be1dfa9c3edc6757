"""Cleaned values as integer codes, so that comparing is array work and string work is done once."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from rapidfuzz.process import cpdist

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Strings = NDArray[np.object_]
Cell = TypeVar("Cell", bound=Hashable)
Cleaned = TypeVar("Cleaned")

MISSING = -1
MOST_VALUES_PER_RECORD = 4
_WORTH_THREADS = 20_000


@dataclass
class Column:
    values: Strings
    """The distinct values, sorted, then "" so that the code MISSING reads as blank."""
    slots: Ints
    """A row of codes for each record: one wide, unless records can hold several values."""
    counts: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """How many holders each value has in the whole workspace."""
    holders: int = 0
    """How many in the whole workspace have any value."""

    @classmethod
    def of(cls, cells: Sequence[str], vocabulary: Iterable[str] | None = None) -> "Column":
        values, code_of = _numbered(cells if vocabulary is None else vocabulary)
        return cls(values, np.fromiter(map(code_of.__getitem__, cells), np.int32, len(cells)).reshape(-1, 1))

    @classmethod
    def of_several(cls, cells: Sequence[tuple[str, ...]]) -> "Column":
        values, code_of = _numbered(value for cell in cells for value in cell)
        width = min(max(map(len, cells), default=1) or 1, MOST_VALUES_PER_RECORD)
        slots = [[code_of[cell[slot]] if slot < len(cell) else MISSING for cell in cells] for slot in range(width)]
        return cls(values, np.array(slots, np.int32).T.copy())

    @cached_property
    def codes(self) -> Ints:
        """Each record's first value."""
        return np.ascontiguousarray(self.slots[:, 0])

    @cached_property
    def lengths(self) -> Ints:
        return np.fromiter(map(len, self.values), np.int32, len(self.values))

    @cached_property
    def squeezed(self) -> Strings:
        """The values without their spaces."""
        return self.each(lambda value: value.replace(" ", ""))

    def each(self, function: Callable[[str], Any], dtype: Any = object) -> NDArray[Any]:
        """`function` of each distinct value, to be indexed by code."""
        return np.fromiter(map(function, self.values), dtype, len(self.values))

    def derived_codes(self, function: Callable[[str], str]) -> Ints:
        """For each distinct value, a code that is equal where `function` of the values is."""
        derived = self.each(function)
        return np.where(derived == "", MISSING, pd.factorize(derived)[0])

    def derive(self, function: Callable[[str], str]) -> "Column":
        """A looser or partial form of this column, such as its Soundex codes."""
        looser = Column.of([function(value) if value else "" for value in self.values])
        return Column(looser.values, _packed_left(looser.codes[self.slots]))

    def without(self, unwanted: Callable[[str], bool]) -> "Column":
        dropped = self.each(unwanted, bool)
        return replace(self, slots=_packed_left(np.where(dropped[self.slots], MISSING, self.slots)))

    def take(self, rows: Ints) -> "Column":
        return replace(self, slots=self.slots[rows])

    def tally(self, holders: Ints) -> Ints:
        """For each value, how many distinct `holders` (a number per record) have it."""
        held = self.slots != MISSING
        both = np.unique(pack(self.slots[held], np.broadcast_to(holders[:, None], held.shape)[held]))
        return np.bincount(unpack(both)[0], minlength=len(self.values)).astype(np.int32)


def clean_each(cells: Sequence[Cell], clean: Callable[[Cell], Cleaned]) -> list[Cleaned]:
    """Clean each distinct cell once."""
    cleaned = {cell: clean(cell) for cell in set(cells)}
    return [cleaned[cell] for cell in cells]


def pack(left: Ints, right: Ints) -> Ints:
    return (left.astype(np.int64) << 32) | right


def unpack(packed: Ints) -> tuple[Ints, Ints]:
    return (packed >> 32).astype(np.int32), (packed & 0xFFFFFFFF).astype(np.int32)


def grade(left: Ints, right: Ints, same: int, grade_unequal: Callable[[Ints, Ints], Ints]) -> Ints:
    """The level of each pair of codes. `grade_unequal` sees each distinct pair of different values once."""
    levels = np.full(len(left), MISSING, np.int8)
    present = (left != MISSING) & (right != MISSING)
    levels[present] = same
    unequal = np.flatnonzero(present & (left != right))
    if len(unequal):
        one, other = left[unequal], right[unequal]
        where, distinct = pd.factorize(pack(np.minimum(one, other), np.maximum(one, other)))
        levels[unequal] = grade_unequal(*unpack(distinct))[where]
    return levels


def best_of_slots(column: Column, left: Ints, right: Ints, compare: Callable[[Ints, Ints], Ints]) -> Ints:
    """The best (lowest) level between any value of one record and any of the other."""
    slots = range(column.slots.shape[1])
    levels = [compare(column.slots[left, one], column.slots[right, other]) for one in slots for other in slots]
    return best(*levels)


def best(*levels: Ints) -> Ints:
    # Read as unsigned, MISSING is the highest level of all.
    lowest: Ints = np.minimum.reduce([each.astype(np.uint8) for each in levels])
    return lowest.astype(np.int8)


def scores(scorer: Any, left: Strings, right: Strings) -> NDArray[Any]:
    if not len(left):
        return np.zeros(0)
    workers = -1 if len(left) > _WORTH_THREADS else 1
    return np.asarray(cpdist(left.tolist(), right.tolist(), scorer=scorer, workers=workers))


def holds(test: Callable[[str, str], bool], left: Strings, right: Strings, among: Mask) -> Mask:
    """Where `test` is true. It runs in Python, so only on the pairs `among` those that could pass."""
    found = np.zeros(len(left), bool)
    found[among] = list(map(test, left[among], right[among]))
    return found


def _numbered(cells: Iterable[str]) -> tuple[Strings, dict[str, int]]:
    distinct = sorted(set(cells) - {""})
    return np.array([*distinct, ""], object), {value: code for code, value in enumerate(distinct)} | {"": MISSING}


def _packed_left(slots: Ints) -> Ints:
    if slots.shape[1] == 1:
        return slots
    return np.take_along_axis(slots, np.argsort(slots == MISSING, axis=1, kind="stable"), axis=1)
