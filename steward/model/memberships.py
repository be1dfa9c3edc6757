"""Where records stand, as arrays, so that a million of them are compared and saved without a loop."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from steward.model.entities import Entity, Status

Numbers = NDArray[np.int64]
STATUSES = tuple(Status)


class PairArrays(NamedTuple):
    """Scored pairs, as far as is needed to tell the plain from the doubtful."""

    left: Numbers
    right: Numbers
    thousandths: Numbers
    """Of the weight."""
    caution: Numbers
    direct: Numbers


@dataclass(frozen=True)
class Memberships:
    """One row for each record, in the order of their ids. The rest describes the record's entity."""

    record: Numbers
    entity: Numbers
    status: Numbers
    """A position in `STATUSES`."""
    suggested: Numbers
    item: Numbers
    """0 for none."""

    @classmethod
    def of(cls, entities: Sequence[Entity]) -> "Memberships":
        """Return the memberships of the entities' records."""
        rows = [
            (record, each.id, STATUSES.index(each.status), each.suggested, each.item or 0)
            for each in entities
            for record in each.members
        ]
        return cls.in_order(np.array(rows, np.int64).reshape(-1, 5).T)

    @classmethod
    def in_order(cls, columns: Numbers) -> "Memberships":
        """Return the memberships in an array that has one row for each attribute, sorted by record."""
        return cls(*columns[:, np.argsort(columns[0], kind="stable")])

    @classmethod
    def joined(cls, parts: Sequence["Memberships"]) -> "Memberships":
        """Return the memberships of all the parts, which must share no record."""
        return cls.in_order(np.hstack([list(vars(each).values()) for each in parts]))

    def members(self) -> Numbers:
        """Return rows of (record, entity)."""
        return np.column_stack([self.record, self.entity])

    def members_by_entity(self) -> list[tuple[int, ...]]:
        """Return each entity's records, in the order of the entities' ids."""
        records = tuple(self.record[np.argsort(self.entity, kind="stable")].tolist())
        ends = np.cumsum(np.unique(self.entity, return_counts=True)[1]).tolist()
        return [records[start:end] for start, end in pairwise([0, *ends])]

    def entities(self) -> Numbers:
        """Return rows of (entity, status, number of records, suggested entity, item)."""
        first = self.record == self.entity
        sizes = np.unique(self.entity, return_counts=True)[1]
        return np.column_stack([self.entity[first], self.status[first], sizes, self.suggested[first], self.item[first]])


def differences(old: Numbers, new: Numbers) -> tuple[Numbers, Numbers]:
    """Compare two tables sorted by their first column. Return the keys that are gone, and the new or changed rows."""
    at = np.searchsorted(old[:, 0], new[:, 0])
    in_new = np.flatnonzero(np.append(old[:, 0], -1)[at] == new[:, 0])
    in_old = at[in_new]
    unchanged = in_new[(old[in_old] == new[in_new]).all(axis=1)]
    return np.delete(old[:, 0], in_old), np.delete(new, unchanged, axis=0)
