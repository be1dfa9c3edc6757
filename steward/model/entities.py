"""What the resolver works out: entities and review items. Both can be dropped and rebuilt."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

BETWEEN_NAMES = "\x1f"
"""The separator in `Item.sources`."""


class Status(StrEnum):
    """How far an entity has been settled. The values are stored and exported."""

    UNMATCHED = "unmatched"
    """Imported since the last match."""
    SINGLE = "single"
    """One record, in which the matcher found no duplicate."""
    AUTO = "auto"
    """Merged by the matcher."""
    REVIEW = "review"
    """Part of an open review item."""
    APPROVED = "approved"
    """Approved by a person."""
    AWAITING = "awaiting approval"
    """Approved by one steward, where the rules ask for two. To the resolver, that is `APPROVED`."""


def shown_status(status: Status, is_held: bool) -> Status:
    """Return an entity's status, given whether a decision on it waits for a second steward."""
    return Status.AWAITING if is_held and status == Status.APPROVED else status


class RecordState(NamedTuple):
    """What the resolver needs to know of a record."""

    id: int
    source: str
    ever_matched: bool = True
    replaced_in: int = 0
    """The last import in which its name and contact details all changed."""


@dataclass(slots=True)
class Entity:
    """The records that are taken to be one person, company or place."""

    id: int
    """Its oldest record. So the oldest id survives a merge, and a retired id returns when its record leaves."""
    members: tuple[int, ...]
    status: Status
    suggested: int
    """The entity that it would be part of if the likely answers were accepted."""
    item: int | None = None
    """The review item that it is in."""


@dataclass(slots=True)
class Item:
    """A review item: entities that may be one, or an entity with a conflict inside."""

    id: int
    """Its oldest record."""
    probability: float
    """The chance that its weakest link is right."""
    reason: str
    priority: float
    """How useful an answer would be. The queue shows the highest first."""
    records: int
    """How many it has."""
    left: int
    right: int
    """With `left`, the best pair of records across that link."""
    postponed: int = 0
    """The latest judgement that put it off until later, or 0."""
    sources: str = ""
    """The names of its records' sources, in order, each between two `BETWEEN_NAMES`."""


class Resolution(NamedTuple):
    """The entities and review items that the resolver made of some records."""

    entities: list[Entity]
    items: list[Item]
