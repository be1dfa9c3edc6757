"""Cleaned values as integer codes, so that comparing is array work and string work is done once."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, repeat
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.process import cpdist

from steward.support.cores import CORES, map_ahead

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
Strings = NDArray[np.object_]
T = TypeVar("T")

MISSING = -1
MOST_VALUES_PER_RECORD = 4
_WORTH_HASHING = 20


class Vocabulary:
    """Distinct values, sorted, then "" so that the code MISSING reads as blank. Several columns may share one."""

    def __init__(self, values: Strings) -> None:
        self.values = values
        self._known: dict[object, Any] = {}

    @classmethod
    def of(cls, values: Iterable[str]) -> "Vocabulary":
        return cls(np.array([*sorted(dict.fromkeys(filter(None, values))), ""], object))

    def codes_of(self, values: Collection[str] | Strings) -> Ints:
        """MISSING for those that it lacks."""
        if len(values) * _WORTH_HASHING > len(self.values):
            code_of = dict(zip(self.values[:-1].tolist(), count(), strict=False))
            return np.fromiter(map(code_of.get, values, repeat(MISSING)), np.int32, len(values))
        wanted = np.array(list(values), object)
        at = np.searchsorted(self.values[:-1], wanted)
        return np.where((self.values[at] == wanted) & (wanted != ""), at, MISSING).astype(np.int32)

    def marking(self, values: Iterable[str]) -> Mask:
        """To be indexed by code: whether it is one of the values."""
        marked = np.zeros(len(self.values), bool)
        marked[self.codes_of(list(values))] = True
        marked[MISSING] = False
        return marked

    def once(self, key: Hashable, make: Callable[[], T]) -> T:
        """What follows from the values is worked out once, unless `key` holds a lambda, which is new each time."""
        if key not in self._known:
            self._known[key] = make()
        return self._known[key]


@dataclass
class Column:
    vocabulary: Vocabulary
    slots: Ints
    """A row of codes for each record: one wide, unless records can hold several values."""
    counts: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """How many holders each value has in the whole workspace."""
    holders: int = 0
    """How many in the whole workspace have any value."""

    @classmethod
    def of(cls, cells: Sequence[str], vocabulary: Vocabulary | None = None) -> "Column":
        vocabulary = vocabulary or Vocabulary.of(cells)
        return cls(vocabulary, vocabulary.codes_of(cells).reshape(-1, 1))

    @classmethod
    def of_several(cls, cells: Sequence[tuple[str, ...]]) -> "Column":
        width = min(max(map(len, cells), default=1) or 1, MOST_VALUES_PER_RECORD)
        flat = cls.of([cell[slot] if slot < len(cell) else "" for slot in range(width) for cell in cells])
        return cls(flat.vocabulary, flat.slots.reshape(width, -1).T.copy())

    @property
    def values(self) -> Strings:
        return self.vocabulary.values

    @property
    def width(self) -> int:
        return self.slots.shape[1]

    @cached_property
    def codes(self) -> Ints:
        """Each record's first value."""
        return np.ascontiguousarray(self.slots[:, 0])

    @cached_property
    def highest_counts(self) -> Ints:
        """For each record, the count of its commonest value."""
        return self.counts[self.slots].max(axis=1)

    @property
    def lengths(self) -> Ints:
        return self.each(len, np.int32)

    @property
    def squeezed(self) -> Strings:
        """The values without their spaces."""
        return self.each(without_spaces)

    def each(self, function: Callable[[str], Any], dtype: Any = object) -> NDArray[Any]:
        """`function` of each distinct value, to be indexed by code."""
        # A generator lets other threads run, where `map` over a built-in would not.
        results = (function(value) for value in self.values)
        return self.vocabulary.once(function, lambda: np.fromiter(results, dtype, len(self.values)))

    def derived_codes(self, function: Callable[[str], str]) -> Ints:
        """For each distinct value, a code that is equal where `function` of the values is."""

        def numbered() -> Ints:
            derived = self.each(function)
            return np.where(derived == "", MISSING, _factorize(derived)[0]).astype(np.int32)

        return self.vocabulary.once((function, "codes"), numbered)

    def derive(self, function: Callable[[str], str]) -> "Column":
        """A looser or partial form of this column, such as its domains."""
        looser = Column.of([function(value) if value else "" for value in self.values])
        return Column(looser.vocabulary, _packed_left(looser.codes[self.slots]))

    def without(self, unwanted: Iterable[str]) -> "Column":
        dropped = self.vocabulary.marking(unwanted)
        return replace(self, slots=_packed_left(np.where(dropped[self.slots], MISSING, self.slots)))

    def holding(self, values: Iterable[str]) -> Mask:
        """Which records have any of the values."""
        return np.asarray(self.vocabulary.marking(values)[self.slots].any(axis=1))

    def take(self, rows: Ints) -> "Column":
        if len(self.values) == 1:
            return replace(self, slots=np.broadcast_to(np.int32(MISSING), (len(rows), 1)))
        return replace(self, slots=self.slots.take(rows, axis=0))

    def tally(self, holders: Ints) -> Ints:
        """For each value, how many distinct `holders` (a number per record) have it."""
        held = self.slots != MISSING
        both = distinct(pack(self.slots[held], np.broadcast_to(holders[:, None], held.shape)[held]))
        return np.bincount(unpack(both)[0], minlength=len(self.values)).astype(np.int32)


def distinct(numbers: Ints) -> Ints:
    """In order."""
    return _without_repeats(np.sort(numbers))


def distinct_of_many(arrays: Iterable[Ints]) -> Ints:
    """Likewise, on several cores and with few copies."""

    def of_part(part: Ints) -> Ints:
        part.sort()
        return _without_repeats(part)

    numbers = np.concatenate(list(map_ahead(of_part, np.array_split(np.concatenate(list(arrays)), CORES))))
    numbers.sort(kind="stable")  # which only has to merge the parts
    return _without_repeats(numbers)


def _without_repeats(numbers: Ints) -> Ints:
    is_first = np.ones(len(numbers), bool)
    np.not_equal(numbers[1:], numbers[:-1], out=is_first[1:])
    return numbers[is_first]


def one_of_each(group: Ints) -> Ints:
    """For groups numbered from 0, the position of a member of each."""
    example = np.zeros(group.max(initial=-1) + 1, np.int64)
    example[group] = np.arange(len(group))
    return example


def pack(left: Ints, right: Ints) -> Ints:
    return (left.astype(np.int64) << 32) | right


def unpack(packed: Ints) -> tuple[Ints, Ints]:
    return (packed >> 32).astype(np.int32), (packed & 0xFFFFFFFF).astype(np.int32)


def grade(left: Ints, right: Ints, same: int, grade_unequal: Callable[[Ints, Ints], Ints]) -> Ints:
    """The level of each pair of codes."""
    present = np.minimum(left, right) != MISSING
    levels = np.where(present, np.int8(same), np.int8(MISSING))
    unequal = np.flatnonzero(present & (left != right))
    if len(unequal):
        levels[unequal] = grade_unequal(left.take(unequal), right.take(unequal))
    return levels


def once_for_each(grade_unequal: Callable[[Ints, Ints], Ints]) -> Callable[[Ints, Ints], Ints]:
    """For a slow grader, so that it sees each distinct pair of values once."""

    def graded(one: Ints, other: Ints) -> Ints:
        where, value_pairs = _factorize(pack(np.minimum(one, other), np.maximum(one, other)))
        return grade_unequal(*unpack(value_pairs))[where]

    return graded


def grade_several(column: Column, left: Ints, right: Ints, same: int, unequal: Callable[[Ints, Ints], Ints]) -> Ints:
    """The best (lowest) level between any value of one record and any of the other."""
    ones, others = (column.slots.take(side, axis=0).T for side in (left, right))
    return best(*(grade(one, other, same, unequal) for one in ones for other in others))


def best(*levels: Ints) -> Ints:
    # Read as unsigned, MISSING is the highest level of all.
    lowest: Ints = np.minimum.reduce([each.astype(np.uint8) for each in levels])
    return lowest.astype(np.int8)


def scores(scorer: Any, left: Strings, right: Strings) -> NDArray[Any]:
    if not len(left):
        return np.zeros(0)
    return np.asarray(cpdist(left.tolist(), right.tolist(), scorer=scorer))


def where_true(test: Callable[..., bool], among: Mask, *sides: tuple[Strings, Ints]) -> Mask:
    """Return where `test` is true of the values with the codes in `sides`. It runs only on the pairs `among`."""
    rows, found = np.flatnonzero(among), np.zeros(len(among), bool)
    found[rows] = list(map(test, *(values.take(codes[rows]) for values, codes in sides)))
    return found


def without_spaces(value: str) -> str:
    return value.replace(" ", "")


def _factorize(values: NDArray[Any]) -> tuple[Ints, NDArray[Any]]:
    import pandas as pd  # here, so that a helper which only cleans starts sooner

    return pd.factorize(values)


def _packed_left(slots: Ints) -> Ints:
    if slots.shape[1] == 1:
        return slots
    return np.take_along_axis(slots, np.argsort(slots == MISSING, axis=1, kind="stable"), axis=1)
