"""A push to a CRM, and the rows of its outbox. Each row is one request's worth of change to one record."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple

from steward.model.crm import Values

WhichMerges = Literal["approved", "bulk", "all", "none"]
"""Those that a person approved one by one; those and bulk answers; those and the matcher's own; or none."""


class Change(StrEnum):
    """What a row asks of the CRM. The values are stored."""

    OPT_OUT = "opt-out"
    UPDATE = "update"
    LINK = "link"
    """It sets a person's account, or a company's parent."""
    MERGE = "merge"


class RowState(StrEnum):
    """How far a row has got. The values are stored."""

    WAITING = "waiting"
    SENDING = "sending"
    """Its request may have left. Only reading the record can tell what became of it."""
    SENT = "sent"
    ALREADY = "already there"
    SKIPPED = "skipped"
    """The record has changed in the CRM, or is gone."""
    FAILED = "failed"
    """The CRM refused it. It can be tried again."""
    CANCELLED = "cancelled"
    """Today's decisions no longer call for it, or a later push took its place."""

    @property
    def is_done(self) -> bool:
        """Return whether the CRM has the change."""
        return self in (RowState.SENT, RowState.ALREADY)


class Cell(NamedTuple):
    """One field of a record, before and after."""

    field: str
    """The CRM's name for it."""
    label: str
    name: str
    """Steward's name for it."""
    unit: str
    """Cells with the same unit, such as the parts of an address, are changed together or not at all."""
    old: str
    new: str


@dataclass(frozen=True)
class OutboxRow:
    """One change to one record."""

    change: Change
    object_type: str
    record: int
    crm_id: str
    """The id under which the record was pulled."""
    label: str
    members: Sequence[int]
    """The records that were taken to be one with it."""
    cells: Sequence[Cell]
    """Of a merge: the duplicate's values that the CRM does not keep, as `old`, each with the survivor's as `new`."""
    before: Values
    """What the record is believed to hold or, once the row has been sent, what it did hold."""
    duplicate: int = 0
    """The record that is merged away. A row that is no merge is then sent only after that merge."""
    duplicate_id: str = ""
    duplicate_before: Values = field(default_factory=dict)
    state: RowState = RowState.WAITING
    why: str = ""
    after: Values = field(default_factory=dict)
    """What the record held once the change was made."""
    id_after: str = ""
    sent_after: int = 0
    """The latest action in the history when it was sent, or found to be there."""
    push: int = 0
    number: int = 0

    @property
    def changed(self) -> dict[str, str]:
        """Return the values that it left in its record or, while it is in doubt, those that it may have."""
        if self.state == RowState.SENDING and self.change in (Change.UPDATE, Change.LINK):
            return {each.field: each.new for each in self.cells}
        return {name: value for name, value in self.after.items() if value != self.before.get(name)}


@dataclass(frozen=True)
class PushOptions:
    """What can be chosen for a push."""

    merges: WhichMerges = "approved"
    overwrite: Literal["changes", "never", "always"] = "changes"
    """As for the update file."""
    redo_reverted: bool = False


@dataclass(frozen=True)
class Push:
    """A confirmed set of changes to one source's CRM."""

    id: int
    """The action that confirmed it."""
    source_id: int
    crm: str
    """As it is shown, such as "Salesforce"."""
    organisation: str
    """Its id."""
    organisation_name: str
    options: PushOptions
    reverts: int = 0
    """The push whose updates it takes back."""
    stopped: str = ""
    """Why it last stopped short."""
    at: str = ""
    author: str = ""
    counts: Mapping[tuple[Change, RowState], int] = field(default_factory=dict)

    def count(self, *states: RowState) -> int:
        """Return how many of its rows are in some states."""
        return sum(count for (_, state), count in self.counts.items() if state in states)

    @property
    def unsent(self) -> int:
        """Return how many rows have yet to be sent, or are in doubt."""
        return self.count(RowState.WAITING, RowState.SENDING)

    @property
    def failed(self) -> int:
        """Return how many rows can be tried again."""
        return self.count(RowState.FAILED)

    @property
    def can_be_reverted(self) -> bool:
        """Return whether it changed any field or link, and is not itself a revert."""
        sent = (
            (change, state) for change in (Change.UPDATE, Change.LINK) for state in (RowState.SENT, RowState.SENDING)
        )
        return not self.reverts and any(map(self.counts.get, sent))
