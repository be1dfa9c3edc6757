"""The records as the matcher sees them: cleaned, and in an order that depends only on their values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from steward.matching.columns import Ints
from steward.matching.features import Features
from steward.records import Record

MOST_COPIES = 20
"""Identical rows beyond this many are not compared with everything, only tied to the first of them."""


@dataclass
class Rows:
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

    def row_of(self, record: int) -> int:
        return int(np.concatenate([np.flatnonzero(self.ids == record), self.copy_of[self.copies == record]])[0])


def arrange(records: Sequence[Record], features: Features) -> Rows:
    ids = np.array([record.id for record in records], np.int32)
    # Names lead, so that neighbouring rows are alike.
    names = sorted(features, key=lambda name: (name not in ("family", "given"), name))
    codes = np.hstack([features[name].slots for name in names])
    order = np.lexsort((ids, *codes.T[::-1]))
    starts_run = np.ones(len(ids), bool)
    starts_run[1:] = (codes[order[1:]] != codes[order[:-1]]).any(axis=1)
    identical = np.cumsum(starts_run) - 1
    run_start = np.flatnonzero(starts_run)[identical]
    kept = np.arange(len(ids)) - run_start < MOST_COPIES
    row_of = np.cumsum(kept) - 1
    return Rows(
        {name: column.take(order[kept]) for name, column in features.items()},
        ids[order[kept]],
        identical[kept],
        ids[order[~kept]],
        row_of[run_start[~kept]],
    )
