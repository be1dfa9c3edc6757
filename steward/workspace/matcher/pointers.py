"""A CRM's own pointers, such as a lead's Converted Contact ID, as proof that two records are one.

Each match works them all out again and stores them as pairs, which the resolver merges before any matching step.
Ids that would join strangers are left out, and those records are matched as usual.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise

import numpy as np

from steward.fields.crm_ids import is_unmistakable
from steward.model.kinds import SAME_AS
from steward.model.memberships import Memberships
from steward.model.pairs import BY_POINTER, FROM_POINTER, PROVEN, Pair
from steward.model.records import entity_id
from steward.store.records.references import PointerPairs
from steward.support.components import components
from steward.support.wording import counted
from steward.workspace.core.core import Core
from steward.workspace.core.references import ReferenceColumn, References
from steward.workspace.matcher.report import JOINED_BY_ID, NOT_TRUSTED
from steward.workspace.matcher.resemblance import Resemblance, sample_of

_MOST_TAKEN_ON_TRUST = 4
"""More records than this, joined by ids, must mostly resemble each other."""
_FEWEST_TO_DOUBT_A_COLUMN = 5
_MOST_PAIRED_ALL_WAYS = 8

Pairs = list[tuple[int, int]]


@dataclass
class FollowedPointers:
    """What following the pointers changed, and what was not trusted."""

    added: Pairs = field(default_factory=list)
    removed: Pairs = field(default_factory=list)
    not_trusted: set[int] = field(default_factory=set)
    """The new or changed records with an id that was left out."""
    notes: list[str] = field(default_factory=list)

    @property
    def touched(self) -> set[int]:
        """Return the records whose entities may have changed."""
        return {record for pair in (*self.added, *self.removed) for record in pair}

    def changes(self, before: Memberships, after: Memberships) -> dict[str, list[str]]:
        """Return its part of `MatchReport.changes`, given the entities before and after the match."""
        if not (self.added or self.not_trusted):
            return {}
        was, now = (dict(zip(each.record.tolist(), each.entity.tolist(), strict=True)) for each in (before, after))
        joined = {now[one] for one, other in self.added if now[one] == now[other] and was[one] != was[other]}
        found = {JOINED_BY_ID: joined, NOT_TRUSTED: {now[record] for record in self.not_trusted if record in now}}
        return {name: list(map(entity_id, sorted(ids))) for name, ids in found.items() if ids}


def follow_pointers(core: Core) -> FollowedPointers:
    """Bring the stored pairs that pointers prove up to date. Call it after the matcher has replaced its own."""
    store, sources = core.store, core.sources()
    if not any(source.reference_positions(SAME_AS) for source in sources):
        return FollowedPointers()  # a source that has just lost such a column was scored again, and lost its pairs
    pointers, stored = _Pointers(core), PointerPairs(store.connection)
    proven, earlier = pointers.proven(), set(stored.among(sources))
    added, removed = sorted(proven - earlier), sorted(earlier - proven)
    stored.remove(removed)
    store.matches.add(Pair(*each, PROVEN, reason=BY_POINTER, step=FROM_POINTER, direct=True) for each in added)
    awaiting = store.facts.awaiting_match() if pointers.not_trusted else ()
    return FollowedPointers(added, removed, pointers.not_trusted.intersection(awaiting), pointers.notes)


class _Pointers:
    """Works out which pairs the pointers prove, and notes those that it does not trust."""

    def __init__(self, core: Core) -> None:
        self._store, self._sources = core.store, core.sources()
        self._resemblance = Resemblance(core.store, core.kind)
        self.not_trusted: set[int] = set()
        self.notes: list[str] = []

    def proven(self) -> set[tuple[int, int]]:
        """Return the pairs of records, the lower first."""
        columns = References(self._store).columns(SAME_AS, self._sources, self._sources, self._fit)
        trusted = []
        for column in columns:
            if self._is_wrong(column):
                self._leave_out(column, set(column.ids), "most of the records that it joins are not alike")
                continue
            trusted.append(column)
            if not _is_own_id(column):
                unclear = {record for record, ids in column.ids.items() if not column.unclear.isdisjoint(ids)}
                self._leave_out(column, unclear, "no one source clearly has the records that it names")
        pairs, strangers = self._without_crowds(trusted)
        for column in trusted:
            self._leave_out(column, strangers & column.ids.keys(), "an id there joins several that are not alike")
        # An id that has passed to someone else may still be in the records of whoever had it before.
        replaced = set(self._store.facts.replaced())
        return {pair for pair in pairs if replaced.isdisjoint(pair) or self._resemblance.tally([pair]).alike}

    def _fit(self, pairs: Pairs) -> bool:
        """Return whether short ids may be of one source. Any two numbered lists share numbers, so those need more."""
        alike, different, _ = self._resemblance.tally(pairs)
        if different <= alike:
            return True
        one, other = map(self._store.facts.records(pairs[0]).__getitem__, pairs[0])
        could_be_chance = one.source != other.source and other.source_id.isdecimal()
        return not could_be_chance and different < _FEWEST_TO_DOUBT_A_COLUMN

    def _is_wrong(self, column: ReferenceColumn) -> bool:
        """Return whether most of a column's ids join records that differ. Each id counts once, however many have it."""
        firsts = [next(_pairs_in(*each)) for each in sample_of(_groups([column]))]
        alike, different, _ = self._resemblance.tally(firsts)
        return different > alike and different >= _FEWEST_TO_DOUBT_A_COLUMN

    def _without_crowds(self, columns: Sequence[ReferenceColumn]) -> tuple[Pairs, set[int]]:
        """Return the pairs that the columns make, less those in a crowd of strangers, and those strangers."""
        groups = _groups(columns)
        pairs = sorted({pair for group in groups for pair in _pairs_in(*group)})
        if not pairs:
            return [], set()
        left, right = np.array(pairs).T
        root = components(int(right.max()) + 1, left, right)
        is_doubted = np.bincount(root, minlength=len(root)) > _MOST_TAKEN_ON_TRUST
        # Two records that have one id as their own may be two people, as when a file repeats it by mistake.
        is_doubted[root[[holders[0] for holders, _ in groups if len(holders) > 1]]] = True
        crowds = defaultdict(list)
        for position in np.flatnonzero(is_doubted[root[left]]).tolist():
            crowds[root[left[position]]].append(pairs[position])
        self._resemblance.load(pair for crowd in crowds.values() for pair in sample_of(crowd))
        strangers = set[int]()
        for crowd in crowds.values():
            alike, different, unknown = self._resemblance.tally(crowd)
            if alike <= different or alike < unknown / 2:
                strangers.update(record for pair in crowd for record in pair)
        return [pair for pair in pairs if pair[0] not in strangers], strangers

    def _leave_out(self, column: ReferenceColumn, records: set[int], because: str) -> None:
        if records:
            self.not_trusted |= records
            self.notes.append(
                f"“{column.header}” in “{column.source.name}” was not taken as proof for "
                f"{counted(len(records), 'record')}, because {because}. They were matched as usual."
            )


def _groups(columns: Sequence[ReferenceColumn]) -> list[tuple[list[int], list[int]]]:
    """Return, for each id, the records that have it as their own and the others that point at it."""
    groups: dict[tuple[str, ...], tuple[set[int], set[int]]] = defaultdict(lambda: (set(), set()))
    for column in columns:
        is_own_id = _is_own_id(column)
        for record, ids in column.ids.items():
            for key in ids:
                holders, is_long = column.holders.get(key, ()), is_unmistakable(key)
                if is_own_id and not (holders and is_long):
                    continue
                if holders or (key not in column.unclear and _may_be_of_an_absent_record(key)):
                    group = groups[(key,) if is_long else (key, column.source.name, column.header)]
                    group[0].update(holders)
                    group[0 if is_own_id else 1].add(record)
    return [(sorted(own), sorted(others - own)) for own, others in groups.values() if len(own | others) > 1]


def _pairs_in(holders: list[int], pointing: list[int]) -> Iterator[tuple[int, int]]:
    """Yield the pairs of records with one id. A small group stays whole when any one of them leaves."""
    records = [*holders, *pointing]
    if len(records) <= _MOST_PAIRED_ALL_WAYS:
        pairs = list(combinations(records, 2))
    else:
        pairs = [*((records[0], other) for other in records[1:]), *pairwise(records[1:])]
    return ((min(pair), max(pair)) for pair in pairs)


def _is_own_id(column: ReferenceColumn) -> bool:
    return column.header == column.source.id_column


def _may_be_of_an_absent_record(key: str) -> bool:
    """Return whether an id that no record has is more than a filler, such as "pending" or 99999."""
    return any(map(str.isdigit, key)) and (len(set(key)) > 1 or len(key) < 3) and key != "1"
