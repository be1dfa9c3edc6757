"""What people decided. Decisions name records, never entities, so they outlast any regrouping."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum

Groups = tuple[tuple[int, ...], ...]
"""Groups of record ids."""


class Verdict(StrEnum):
    """What a judgement says of its groups of records."""

    PARTITION = "partition"
    """Each group is one entity, approved, and differs from the other groups."""
    APART = "apart"
    """The groups differ from each other. Nothing is confirmed inside them."""
    LATER = "later"
    """The review item goes to the end of the queue."""


@dataclass(frozen=True)
class Judgement:
    """One answer that a person gave about some records."""

    id: int
    """Rises with time, so a later judgement supersedes an earlier one that it contradicts."""
    action: int
    verdict: Verdict
    groups: Groups
    approved: tuple[dict[str, str], ...] = ()
    """For each group of a partition, a digest of each golden value as it was approved."""
    place: int = 0
    """Its action or, if it was handed in, that of its hand-out. So the order of arrival never matters."""

    @property
    def order(self) -> tuple[int, int]:
        """Return a key by which a judgement sorts after those that its author could see."""
        return self.place, self.id

    @property
    def records(self) -> list[int]:
        """Return the records of all its groups."""
        return records_in(self.groups)

    def pairs(self) -> Iterator[tuple[tuple[int, int], bool]]:
        """Yield each pair of records that it decides, and whether they are the same."""
        placed = sorted((record, side) for side, group in enumerate(self.groups) for record in group)
        for (one, side), (other, other_side) in itertools.combinations(placed, 2):
            if side != other_side or self.verdict == Verdict.PARTITION:
                yield (one, other), side == other_side


@dataclass(frozen=True)
class Lock:
    """A golden value that a person set, or a record that they chose to survive. No import or rule changes it."""

    id: int
    action: int
    record: int
    """The anchor, which the lock follows through merges and splits."""
    field: str
    value: str
    holds: tuple[int, ...] = ()
    """The records that the matcher had merged with the anchor, and may no longer separate from it."""
    author: str = ""
    at: str = ""
    note: str = ""
    is_choice: bool = False
    """Whether it chooses its anchor to survive. Then `value` is the record's `ref`, and `field` is no column's name but
    says where, as in "survivor in crm". So two choices clash only if a CRM would have to merge their records."""
    place: int = 0

    @property
    def order(self) -> tuple[int, int]:
        """Return a key like `Judgement.order`."""
        return self.place, self.id


def records_in(groups: Iterable[Iterable[int]]) -> list[int]:
    """Return the records of all the groups."""
    return list(itertools.chain.from_iterable(groups))


def group_numbers(groups: Groups) -> dict[int, int]:
    """Return, by record, the position of its group."""
    return {record: number for number, group in enumerate(groups) for record in group}


def contradicts(later: Judgement, earlier: Judgement) -> bool:
    """Return whether a judgement parts records that an earlier one joined, or joins records that it parted."""
    side_now = group_numbers(later.groups)
    sides = [{side_now[record] for record in group if record in side_now} for group in earlier.groups]
    parts_what_was_joined = earlier.verdict == Verdict.PARTITION and any(len(each) > 1 for each in sides)
    shares_a_side = sum(map(len, sides)) > len(set[int]().union(*sides))
    return parts_what_was_joined or (later.verdict == Verdict.PARTITION and shares_a_side)


def locks_in_force(locks: Iterable[Lock]) -> dict[str, Lock]:
    """Return, by field, the newest of an entity's locks."""
    return {lock.field: lock for lock in sorted(locks, key=lambda lock: lock.order)}


def clashing_locks(entities: Iterable[Iterable[Lock]]) -> dict[str, list[Lock]]:
    """Return one lock for each value, by field, where entities' locks disagree. Each entity is given as its locks."""
    by_value: dict[str, dict[str, Lock]] = defaultdict(dict)
    for locks in entities:
        for field, lock in locks_in_force(locks).items():
            by_value[field].setdefault(lock.value, lock)
    return {field: list(locks.values()) for field, locks in by_value.items() if len(locks) > 1}
