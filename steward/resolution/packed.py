"""A neighbourhood in the form that costs little to read from the store and to hand to another process."""

from collections.abc import Sequence
from typing import NamedTuple

from steward.model.decisions import Judgement, Lock
from steward.model.entities import Item, RecordState
from steward.model.link_clues import Relative
from steward.model.memberships import Memberships
from steward.model.packed_records import PackedRows
from steward.model.pairs import Pair
from steward.resolution.resolver import Neighbourhood, resolve
from steward.rules import Matching


class PackedNeighbourhood(NamedTuple):
    """The parts of a `Neighbourhood`. Its pairs may still reach outside."""

    records: PackedRows
    pairs: PackedRows
    judgements: Sequence[Judgement]
    locks: Sequence[Lock]
    loaded: Sequence[Pair]
    relatives: Sequence[Relative]

    def unpacked(self) -> Neighbourhood:
        """Return the neighbourhood, with only the pairs whose records are both in it."""
        records = list(map(RecordState._make, self.records.unpacked()))
        among = {record.id for record in records}
        pairs = [Pair._make(row) for row in self.pairs.unpacked() if row[1] in among]
        return Neighbourhood(
            records,
            pairs,
            self.judgements,
            self.locks,
            self.loaded,
            [each for each in self.relatives if each.record in among],
        )

    def resolved(self, rules: Matching) -> tuple[Memberships, list[Item]]:
        """Return where its records stand, and its review items."""
        entities, items = resolve(self.unpacked(), rules)
        return Memberships.of(entities), items
