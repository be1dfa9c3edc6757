"""The records as the matcher sees them: cleaned, and in an order that depends only on their values."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from steward.matching.columns import MISSING, Column, Ints, Vocabulary, distinct
from steward.matching.features import Features

MOST_COPIES = 20
"""Identical rows beyond this many are not compared with everything, only tied to the first of them."""


@dataclass
class Rows:
    """The cleaned records to compare, with their ids."""

    features: Features
    ids: Ints
    identical: Ints
    """Equal for rows whose cleaned values are all the same."""
    copies: Ints
    """The ids of the records that were left out."""
    copy_of: Ints
    """For each of those, the first row that is identical to it."""

    def __len__(self) -> int:
        return len(self.ids)

    def narrowed_to(self, wanted: Ints) -> "Rows":
        """Return only the `wanted` rows and the values that they use. `wanted` must be sorted and include `copy_of`."""
        taken = {name: column.take(wanted) for name, column in self.features.items()}
        features: Features = {}
        for vocabulary in {column.vocabulary for column in taken.values()}:
            sharing = {name: column for name, column in taken.items() if column.vocabulary is vocabulary}
            used = distinct(np.concatenate([[MISSING], *(column.slots.ravel() for column in sharing.values())]))
            shorter = Vocabulary(vocabulary.values[np.roll(used, -1)])
            features |= {name: Column(shorter, np.searchsorted(used, each.slots) - 1) for name, each in sharing.items()}
        copy_of = np.searchsorted(wanted, self.copy_of)
        return Rows(features, self.ids[wanted], self.identical[wanted], self.copies, copy_of)

    def row_of(self, record: int) -> int:
        """Return the row that stands for a record. Raise IndexError if there is none."""
        return int(np.concatenate([np.flatnonzero(self.ids == record), self.copy_of[self.copies == record]])[0])


def arrange(ids: Ints, features: Features) -> Rows:
    """Return the records sorted by their values, with identical ones beyond MOST_COPIES set aside."""
    # Names lead, so that neighbouring rows are alike.
    names = sorted(features, key=lambda name: (name not in ("family", "given"), name))
    keys = _sort_keys(features[name] for name in names)
    order = np.lexsort((ids, *reversed(keys)))
    starts_run = np.arange(len(ids)) == 0
    for key in keys:
        starts_run[1:] |= np.diff(key[order]) != 0
    identical = np.cumsum(starts_run) - 1
    run_start = np.flatnonzero(starts_run)[identical]
    kept = np.arange(len(ids)) - run_start < MOST_COPIES
    row_of = np.cumsum(kept) - 1
    rows = order[kept]
    arranged = {name: column.take(rows) for name, column in features.items()}
    return Rows(arranged, ids[rows], identical[kept], ids[order[~kept]], row_of[run_start[~kept]])


def _sort_keys(columns: Iterable[Column]) -> list[Ints]:
    """Return the columns' codes as the digits of as few numbers as will hold them, since each number costs a sort."""
    keys: list[Ints] = []
    room = 0
    for column in columns:
        base = len(column.values)
        for codes in column.slots.T if base > 1 else ():
            if base > room:
                keys.append(np.zeros(len(codes), np.int64))
                room = 2**62
            keys[-1], room = keys[-1] * base + (codes + 1), room // base
    return keys
