"""What a hand-out knows of itself, and of the items that it was given."""

from dataclasses import dataclass
from typing import NamedTuple

from steward.model.entities import Entity, Item

EVERYONE = "\x1feveryone"
"""In place of a holder's name, asks for all items, held or free."""


@dataclass(frozen=True)
class HandOutLabel:
    """Whom a hand-out is for, and where it came from."""

    to: str
    by: str
    at: str
    items: int
    questions: int
    """The number of questions about links."""
    workspace: str
    """The id of the workspace that made it."""
    action: int
    """The action that made it. It has the same number in both files, and the recipient's own come after it."""
    uid: str
    sources: dict[str, str]
    """By each source's name in the hand-out, the name under which it was first imported."""
    given: list[tuple[int, int, int, bool]]
    """Each record as a `GivenRecord`. Numbers say nothing about anyone, so they outlast an erasure."""


class GivenRecord(NamedTuple):
    """A record's place in a hand-out."""

    record: int
    entity: int
    item: int
    """Its review item, or 0 if it went only with a question about a link."""
    is_asked: bool
    """Whether its entity's link is asked about."""


class KeptItem(NamedTuple):
    """Entities as the main workspace had them, which a hand-out lacks the neighbours to work out."""

    entities: list[Entity]
    item: Item | None
    until: int
    """A judgement of any of their records after this action sets them free."""

    @property
    def records(self) -> list[int]:
        """Return the records of all its entities."""
        return [record for entity in self.entities for record in entity.members]
