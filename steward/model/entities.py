"""What the resolver works out: entities and review items. Both can be dropped and rebuilt."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

BETWEEN_NAMES = "\x1f"


class Status(StrEnum):
    UNMATCHED = "unmatched"
    SINGLE = "single"
    AUTO = "auto"
    REVIEW = "review"
    APPROVED = "approved"


class RecordState(NamedTuple):
    id: int
    source: str
    ever_matched: bool = True
    replaced_in: int = 0
    """The last import in which its name and contact details all changed."""


@dataclass(slots=True)
class Entity:
    id: int
    """Its oldest record. So the oldest id survives a merge, and a retired id returns when its record leaves."""
    members: tuple[int, ...]
    status: Status
    suggested: int
    item: int | None = None


@dataclass(slots=True)
class Item:
    id: int
    """Its oldest record."""
    probability: float
    """Of its weakest link."""
    reason: str
    priority: float
    records: int
    left: int
    right: int
    """With `left`, the best pair of records across that link."""
    postponed: int = 0
    sources: str = ""
    """The names of its records' sources, in order, each between two `BETWEEN_NAMES`."""


class Resolution(NamedTuple):
    entities: list[Entity]
    items: list[Item]
