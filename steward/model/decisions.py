"""What people decided. Decisions name records, never entities, so they outlast any regrouping."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

Groups = tuple[tuple[int, ...], ...]


class Verdict(StrEnum):
    PARTITION = "partition"
    """Each group is one entity, approved, and differs from the other groups."""
    APART = "apart"
    """The groups differ from each other. Nothing is confirmed inside them."""
    LATER = "later"


@dataclass(frozen=True)
class Judgement:
    id: int
    """Rises with time, so a later judgement supersedes an earlier one that it contradicts."""
    action: int
    verdict: Verdict
    groups: Groups
    approved: tuple[dict[str, str], ...] = ()
    """For each group of a partition, a digest of each golden value as it was approved."""

    @property
    def records(self) -> list[int]:
        return [record for group in self.groups for record in group]


@dataclass(frozen=True)
class Lock:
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


def locks_in_force(locks: Iterable[Lock]) -> dict[str, Lock]:
    """By field, the newest of an entity's locks."""
    return {lock.field: lock for lock in sorted(locks, key=lambda lock: lock.id)}


def clashing_locks(entities: Iterable[Iterable[Lock]]) -> dict[str, list[Lock]]:
    """By field, one lock for each value, where the entities' locks disagree."""
    by_value: dict[str, dict[str, Lock]] = defaultdict(dict)
    for locks in entities:
        for field, lock in locks_in_force(locks).items():
            by_value[field].setdefault(lock.value, lock)
    return {field: list(locks.values()) for field, locks in by_value.items() if len(locks) > 1}
