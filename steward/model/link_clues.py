"""What the matcher read in a record about its links. It names records, so it outlasts any regrouping."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from steward.model.entity_links import LinkDecision


class Clue(NamedTuple):
    """What one version of a record says of a company: a person's of their employer, and an account's of itself."""

    written: str = ""
    """The company's name as written."""
    name: str = ""
    """That name, cleaned."""
    hosts: Sequence[str] = ()
    """Of its emails and website, less free mail and hosts that name no one business."""
    city: str = ""
    postcode: str = ""
    country: str = ""
    named: Sequence[int] = ()
    """The records that its account id, or its parent id, names."""
    names_an_absent: bool = False
    """Whether it has such an id, but the workspace has no record with it."""
    as_of: str = ""
    imported_in: int = 0
    retired: bool = False
    standing: Sequence[str] = ()
    """Of an account: "customer" and "opportunity", if it is or has one."""
    used: Mapping[str, int] | None = None
    """Of an account: by host, how many people with its id have their email or website there."""
    parents_by_name: Sequence[int] = ()
    """Of an account with no parent id: the records with the name that it gives as its parent's."""


class Party(NamedTuple):
    """An entity, with all that bears on its links."""

    id: int
    members: Sequence[int]
    clues: Sequence[Sequence[Clue]]
    """For each of its records that has any, those of its versions, oldest first."""
    decisions: Sequence[LinkDecision] = ()
    """On its own account or parent, newest first."""
    typed: Clue | None = None
    """The company, the website and the email that a steward locked."""


class Relative(NamedTuple):
    """A record's place in a family of companies. Records in two places of one family never merge unseen."""

    record: int
    family: int
    place: int
    differs_from: int = 0
    """Its parent, if that has another name. The two are then not even asked about."""
