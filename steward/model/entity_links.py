"""Links between entities: who works at which account, and which company is the child of which."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

WORKS_AT, CHILD_OF = "works_at", "child_of"


class How(StrEnum):
    """What a link rests on."""

    STEWARD = "steward"
    ACCOUNT_ID = "account id"
    PARENT_ID = "parent id"
    DOMAIN = "domain"
    NAME_AND_PLACE = "name and place"
    NAME = "name"


class Link(NamedTuple):
    """A person's link to their account, or a company's to its parent."""

    from_entity: int
    relation: str
    to_entity: int
    how: How
    why: str
    """A sentence for the steward."""
    is_past: bool = False
    """Whether the person has since moved to another employer."""
    last_seen: str = ""
    """Of a past link, the source's last day for it, if it gives one."""
    action: int = 0
    """The steward's action that made it, or 0. `author`, `at` and `note` are that action's."""
    author: str = ""
    at: str = ""
    note: str = ""

    @property
    def is_by_steward(self) -> bool:
        """Return whether a steward made it, so that no import or match changes it."""
        return self.how == How.STEWARD


class Candidate(NamedTuple):
    """An account that a person may work at, or a company's possible parent, and a sentence on why."""

    entity: int
    why: str


class LinkQuestion(NamedTuple):
    """A person whose account, or a company whose parent, a steward must choose."""

    entity: int
    relation: str
    why: str
    candidates: tuple[Candidate, ...]


class UnknownEmployer(NamedTuple):
    """A person who names an employer that no account has. The name is as written, and it or the domain may be ""."""

    entity: int
    name: str
    domain: str


class LinkCounts(NamedTuple):
    """The numbers of links, of open questions about them, and of people whose employer has no account."""

    works_at: int = 0
    child_of: int = 0
    questions: int = 0
    unknown_employers: int = 0


class LinkDecision(NamedTuple):
    """A steward's yes or no to a link between two records, which follows them through merges and splits."""

    id: int
    action: int
    from_record: int
    to_record: int
    is_yes: bool
    holds: Sequence[int] = ()
    """Of a yes, the records that were one entity with `from_record` then."""


class Linking(NamedTuple):
    """All that follows for some entities from their records and decisions."""

    links: list[Link]
    questions: list[LinkQuestion]
    unknown_employers: list[UnknownEmployer]


def ancestors_of(company: int, parents: Mapping[int, int]) -> Iterator[int]:
    """Yield a company's parent, then that one's, and so on. It stops short of going round a cycle."""
    seen = {company}
    while (company := parents.get(company, company)) not in seen:
        seen.add(company)
        yield company
