"""Cleaned values as integer codes, so that comparing is array work and string work is done once."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, count, repeat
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
        """Return the vocabulary of the values that are not blank."""
        return cls.with_codes(list(dict.fromkeys(values)))[0]

    @classmethod
    def with_codes(cls, values: Sequence[str]) -> tuple["Vocabulary", Ints]:
        """Return the vocabulary of the values and the code of each. One sort gives both, with no looking up."""
        texts, codes = np.array(values, object), np.full(len(values), MISSING, np.int32)
        order = np.array(sorted(compress(count(), values), key=values.__getitem__), np.intp)
        texts, is_first = texts[order], np.ones(len(order), bool)
        is_first[1:] = texts[1:] != texts[:-1]
        codes[order] = np.cumsum(is_first) - 1
        return cls(np.append(texts[is_first], "")), codes

    def codes_of(self, values: Collection[str] | Strings) -> Ints:
        """Return the code of each value, or MISSING for one that is not in the vocabulary."""
        if len(values) * _WORTH_HASHING > len(self.values):
            code_of = dict(zip(self.values[:-1].tolist(), count(), strict=False))
            return np.fromiter(map(code_of.get, values, repeat(MISSING)), np.int32, len(values))
        wanted = np.array(list(values), object)
        at = np.searchsorted(self.values[:-1], wanted)
        return np.where((self.values[at] == wanted) & (wanted != ""), at, MISSING).astype(np.int32)

    def mask_of(self, values: Iterable[str]) -> Mask:
        """Return, by code, whether a value is one of `values`."""
        marked = np.zeros(len(self.values), bool)
        marked[self.codes_of(list(values))] = True
        marked[MISSING] = False
        return marked

    def cached(self, key: Hashable, make: Callable[[], T]) -> T:
        """Return `make()`, calling it once for each `key`. A lambda makes a poor key, as it is new each time."""
        if key not in self._known:
            self._known[key] = make()
        return self._known[key]


@dataclass
class Column:
    """One feature of many records, as codes in a vocabulary."""

    vocabulary: Vocabulary
    slots: Ints
    """A row of codes for each record: one wide, unless records can hold several values."""
    counts: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    """How many holders each value has in the whole workspace."""
    holders: int = 0
    """How many in the whole workspace have any value."""

    @classmethod
    def of(cls, cells: Sequence[str], vocabulary: Vocabulary | None = None) -> "Column":
        """Return a column with one value for each record."""
        vocabulary, codes = (vocabulary, vocabulary.codes_of(cells)) if vocabulary else Vocabulary.with_codes(cells)
        return cls(vocabulary, codes.reshape(-1, 1))

    @classmethod
    def of_several(cls, cells: Sequence[tuple[str, ...]]) -> "Column":
        """Return a column with up to MOST_VALUES_PER_RECORD values for each record."""
        width = min(max(map(len, cells), default=1) or 1, MOST_VALUES_PER_RECORD)
        flat = cls.of([cell[slot] if slot < len(cell) else "" for slot in range(width) for cell in cells])
        return cls(flat.vocabulary, flat.slots.reshape(width, -1).T.copy())

    @property
    def values(self) -> Strings:
        """Return the values, by code."""
        return self.vocabulary.values

    @property
    def width(self) -> int:
        """Return how many values a record has room for."""
        return self.slots.shape[1]

    @cached_property
    def codes(self) -> Ints:
        """Return the code of each record's first value."""
        return np.ascontiguousarray(self.slots[:, 0])

    @cached_property
    def highest_counts(self) -> Ints:
        """Return, for each record, the count of its commonest value."""
        return self.counts[self.slots].max(axis=1)

    @property
    def lengths(self) -> Ints:
        """Return the values' lengths, by code."""
        return self.each(len, np.int32)

    @property
    def unspaced(self) -> Strings:
        """Return the values without their spaces, by code."""
        return self.each(without_spaces)

    def each(self, function: Callable[[str], Any], dtype: Any = object) -> NDArray[Any]:
        """Return `function` of each value, by code. The result is cached."""
        # A generator lets other threads run, where `map` over a built-in would not.
        results = (function(value) for value in self.values)
        return self.vocabulary.cached(function, lambda: np.fromiter(results, dtype, len(self.values)))

    def derived_codes(self, function: Callable[[str], str]) -> Ints:
        """Return, by code, a number that is equal where `function` of the values is equal, and MISSING for ""."""

        def codes() -> Ints:
            code_of = defaultdict(count().__next__, {"": MISSING})
            return np.fromiter((code_of[each] for each in self.each(function)), np.int32, len(self.values))

        return self.vocabulary.cached((function, "codes"), codes)

    def derive(self, function: Callable[[str], str]) -> "Column":
        """Return a column that holds `function` of each value, such as the domain of each email."""
        looser = Column.of([function(value) if value else "" for value in self.values])
        return Column(looser.vocabulary, _packed_left(looser.codes[self.slots]))

    def without(self, unwanted: Iterable[str]) -> "Column":
        """Return a copy in which the `unwanted` values are blank."""
        dropped = self.vocabulary.mask_of(unwanted)
        return replace(self, slots=_packed_left(np.where(dropped[self.slots], MISSING, self.slots)))

    def holding(self, values: Iterable[str]) -> Mask:
        """Return which records have any of the values."""
        return np.asarray(self.vocabulary.mask_of(values)[self.slots].any(axis=1))

    def take(self, rows: Ints) -> "Column":
        """Return a column of only those rows, in that order."""
        if len(self.values) == 1:
            return replace(self, slots=np.broadcast_to(np.int32(MISSING), (len(rows), 1)))
        return replace(self, slots=self.slots.take(rows, axis=0))

    def tally(self, holders: Ints) -> Ints:
        """Return, by code, how many distinct `holders` have the value. `holders` has a number for each record."""
        held = self.slots != MISSING
        both = distinct(pack(self.slots[held], np.broadcast_to(holders[:, None], held.shape)[held]))
        return np.bincount(unpack(both)[0], minlength=len(self.values)).astype(np.int32)


def distinct(numbers: Ints) -> Ints:
    """Return the numbers sorted, without repeats."""
    return _without_repeats(np.sort(numbers))


def distinct_of_many(arrays: Iterable[Ints]) -> Ints:
    """Return the numbers of all the arrays sorted, without repeats. It uses several cores and makes few copies."""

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


def sorted_with_positions(keys: Ints) -> tuple[Ints, Ints]:
    """Return the keys that are not MISSING, sorted, with their positions. This is far quicker than `argsort`."""
    positions = np.flatnonzero(keys != MISSING)
    found, bits = keys[positions].astype(np.int64), len(keys).bit_length()
    if int(found.max(initial=0)).bit_length() + bits > 63:
        order = np.argsort(found, kind="stable")
        return found[order], positions[order]
    both = np.sort(found << bits | positions)
    return both >> bits, both & (1 << bits) - 1


def numbered(one: Ints, other: Ints) -> Ints:
    """Number the distinct pairs of codes from 0, in order, and return each pair's number. No code may be MISSING."""
    keys, positions = sorted_with_positions(one.astype(np.int64) * (int(other.max(initial=0)) + 1) + other)
    numbers = np.empty(len(keys), np.int64)
    numbers[positions] = np.cumsum(np.diff(keys, prepend=MISSING) > 0) - 1
    return numbers


def one_of_each(group: Ints) -> Ints:
    """Return the position of one member of each group, for groups numbered from 0."""
    example = np.zeros(group.max(initial=-1) + 1, np.int64)
    example[group] = np.arange(len(group))
    return example


def pack(left: Ints, right: Ints) -> Ints:
    """Return each pair of 32-bit numbers as one 64-bit number."""
    return (left.astype(np.int64) << 32) | right


def unpack(packed: Ints) -> tuple[Ints, Ints]:
    """Return the two sides of the pairs that `pack` made."""
    return (packed >> 32).astype(np.int32), (packed & 0xFFFFFFFF).astype(np.int32)


def grade(left: Ints, right: Ints, same: int, grade_unequal: Callable[[Ints, Ints], Ints]) -> Ints:
    """Return each pair's level: MISSING if a code is, `same` if the codes are equal, else what `grade_unequal` says."""
    present = np.minimum(left, right) != MISSING
    levels = np.where(present, np.int8(same), np.int8(MISSING))
    unequal = np.flatnonzero(present & (left != right))
    if len(unequal):
        levels[unequal] = grade_unequal(left.take(unequal), right.take(unequal))
    return levels


def once_for_each(grade_unequal: Callable[[Ints, Ints], Ints]) -> Callable[[Ints, Ints], Ints]:
    """Return a grader that passes each distinct pair of values only once to the slow `grade_unequal`."""

    def graded(one: Ints, other: Ints) -> Ints:
        lower, higher = np.minimum(one, other), np.maximum(one, other)
        where = numbered(lower, higher)
        example = one_of_each(where)
        return grade_unequal(lower[example], higher[example])[where]

    return graded


def grade_several(column: Column, left: Ints, right: Ints, same: int, unequal: Callable[[Ints, Ints], Ints]) -> Ints:
    """Return, for each pair of rows, the best level that `grade` gives any value of one with any of the other."""
    ones, others = (column.slots.take(side, axis=0).T for side in (left, right))
    return best(*(grade(one, other, same, unequal) for one in ones for other in others))


def best(*levels: Ints) -> Ints:
    """Return each pair's best (lowest) level, which is MISSING only if all are."""
    # Read as unsigned, MISSING is the highest level of all.
    lowest: Ints = np.minimum.reduce([each.astype(np.uint8) for each in levels])
    return lowest.astype(np.int8)


def scores(scorer: Any, left: Strings, right: Strings) -> NDArray[Any]:
    """Return what a RapidFuzz scorer gives each pair of texts."""
    if not len(left):
        return np.zeros(0)
    return np.asarray(cpdist(left.tolist(), right.tolist(), scorer=scorer))


def where_true(test: Callable[..., bool], among: Mask, *sides: tuple[Strings, Ints]) -> Mask:
    """Return where `test` is true of the values with the codes in `sides`. It runs only on the pairs `among`."""
    rows, found = np.flatnonzero(among), np.zeros(len(among), bool)
    found[rows] = list(map(test, *(values.take(codes[rows]) for values, codes in sides)))
    return found


def without_spaces(value: str) -> str:
    """Return the value with its spaces removed."""
    return value.replace(" ", "")


def _packed_left(slots: Ints) -> Ints:
    if slots.shape[1] == 1:
        return slots
    return np.take_along_axis(slots, np.argsort(slots == MISSING, axis=1, kind="stable"), axis=1)
