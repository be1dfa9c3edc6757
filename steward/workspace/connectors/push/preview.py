"""What a steward is shown of a push: every change before it, and what became of each afterwards."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from steward.fields.text import fold
from steward.model.outbox import Change, OutboxRow, Push, PushOptions, RowState
from steward.support.wording import counted, joined

FIRST_MERGES = 5
"""How many merges an organisation is sent before a push stops to show them."""
UNTRIED = "No live CRM has been tried, only imitations of one. Use a sandbox or a test account first."
FIRST_STOP = (
    f"Stopped after the first {FIRST_MERGES} merges, which were read back. Look at them in the CRM, then go on."
)
FIRST_DONE = f"The first {FIRST_MERGES} merges were read back. Look at them in the CRM before you push again."
CARRIED = ":carried"
"""The unit of a merge's cell that the merge itself gives to the survivor."""
_NOUNS = {Change.OPT_OUT: "opt-out", Change.UPDATE: "update", Change.LINK: "link", Change.MERGE: "merge"}
_RESULTS = {
    RowState.WAITING: "Waiting",
    RowState.SENDING: "Not confirmed yet",
    RowState.SENT: "Sent",
    RowState.ALREADY: "Already there",
    RowState.SKIPPED: "Skipped",
    RowState.FAILED: "Failed",
    RowState.CANCELLED: "Cancelled",
}


class Held(Enum):
    """Why a change is not in a push: what is counted, and the words that follow."""

    UNSEEN = "merge", "that no person has approved"
    BULK = "merge", "answered in bulk"
    IN_REVIEW = "merge", "still in review"
    AWAITING = "merge", "awaiting a second approval"
    OWN_OPT_OUT = "merge", "that would lose an opt-out"
    RESTORED = "merge", "that someone has undone in the CRM"
    REVERTED = "change", "that you reverted"
    MERGED_AWAY = "change", "to records that have been merged away since the last pull"


_WHAT_TO_DO = {
    Held.UNSEEN: "To approve one, open it under Records and choose Approve.",
    Held.IN_REVIEW: "Answer those that are in review under Review.",
    Held.RESTORED: "If a restored record is not a duplicate, split it here too. If it is, merge it in the CRM.",
}


class Line(NamedTuple):
    """One field's change, or one merge, in words."""

    change: str
    name: str
    id: str
    field: str
    old: str
    new: str
    result: str
    why: str
    row: OutboxRow

    @property
    def text(self) -> str:
        """Return all that it can be found by, folded. For a merge, that includes what the duplicate held."""
        return fold(" ".join([*self[1:6], self.why, self.row.crm_id, *self.row.duplicate_before.values()]))


@dataclass(frozen=True)
class PushPreview:
    """Every change that a push would make. Give it to `send`, and only these are made."""

    source: str
    crm: str
    organisation: str
    """Its id."""
    place: str
    """The CRM and the organisation, in words."""
    options: PushOptions
    rows: Sequence[OutboxRow]
    revision: int
    held: Mapping[Held, int] = field(default_factory=dict)
    notes: Sequence[str] = ()
    reverts: int = 0
    """The push that it takes back."""
    stops_after: int | None = None
    """After how many merges it stops, if they are the organisation's first."""
    waits: bool = False
    """A source that is sent before it reaches that stop, so this one is not sent yet."""
    warnings: Sequence[str] = ()
    """What goes above the changes, and again in the confirmation."""
    unfinished: int = 0
    """How many rows of earlier pushes are in doubt, or finish a merge that was made. Sending sees to them first."""

    @cached_property
    def lines(self) -> list[Line]:
        """Return the changes in words."""
        return [line for row in self.rows for line in lines_of(row)]

    @property
    def merges(self) -> int:
        """Return how many duplicates it merges away."""
        return sum(each.change == Change.MERGE for each in self.rows)

    @property
    def reaches_the_stop(self) -> bool:
        """Return whether sending it ends with the stop after the organisation's first merges."""
        return self.stops_after is not None and self.merges >= max(self.stops_after, 1)

    @property
    def is_empty(self) -> bool:
        """Return whether there is nothing to do."""
        return not (self.rows or self.unfinished)

    @property
    def changes(self) -> str:
        """Return the counts in words, as in "3 opt-outs and 2 merges"."""
        return _in_words(Counter(each.change for each in self.rows))

    @property
    def summary(self) -> str:
        """Return what would be sent, and where."""
        if not self.rows:
            return f"“{self.source}” has {'no new changes' if self.unfinished else 'nothing'} to send to {self.place}."
        return f"To {'revert in' if self.reverts else 'send to'} {self.place}, from “{self.source}”: {self.changes}."

    @property
    def remarks(self) -> list[str]:
        """Return a sentence on each thing that a steward should know first."""
        held = [f"{counted(count, why.value[0])} {why.value[1]}" for why, count in self.held.items() if count]
        left = f"First it finishes {counted(self.unfinished, 'change')} that an earlier push left half done."
        stop = f"These are the first merges there, so it stops after {self.stops_after} to show you the result."
        waits = f"This waits for the next push, so that you can look at the first {FIRST_MERGES} merges."
        return [
            *[f"Not sent: {joined(held)}."] * bool(held),
            *(how for why, how in _WHAT_TO_DO.items() if self.held.get(why)),
            *[left] * bool(self.unfinished),
            *[stop] * (self.reaches_the_stop and bool(self.stops_after) and not self.waits),
            *[waits] * (self.waits and not self.is_empty),
            *self.notes,
        ]


@dataclass(frozen=True)
class PushResult:
    """A push, and what became of each of its changes."""

    push: Push
    source: str
    rows: Sequence[OutboxRow]

    @cached_property
    def lines(self) -> list[Line]:
        """Return the changes in words."""
        return [line for row in self.rows for line in lines_of(row)]

    @property
    def is_first_stop(self) -> bool:
        """Return whether it stopped to show the organisation's first merges."""
        return self.push.stopped in (FIRST_STOP, FIRST_DONE)

    @property
    def summary(self) -> str:
        """Return the counts, and why it stopped short if it did."""
        return f"{summary_of(self.push)} {self.push.stopped}".strip()


def in_turn(previews: Sequence[PushPreview]) -> list[PushPreview]:
    """Return previews as they stand if sent one after another, since the first merges are counted across sources."""
    found, merged = list[PushPreview](), Counter[str]()
    for each in previews:
        left = None if each.stops_after is None else each.stops_after - merged[each.organisation]
        found.append(replace(each, stops_after=left, waits=any(earlier.reaches_the_stop for earlier in found)))
        merged[each.organisation] += each.merges
    return found


def code_of(previews: Sequence[PushPreview]) -> str:
    """Return a short text that differs whenever the changes of some previews do."""
    changes = [(each.organisation, line[:6], line.row.duplicate_id) for each in previews for line in each.lines]
    return hashlib.sha256(repr(changes).encode()).hexdigest()[:8]


def summary_of(push: Push) -> str:
    """Return a push's counts in a sentence or two that name nobody."""
    sent = _in_words({change: count for (change, state), count in push.counts.items() if state == RowState.SENT})
    rest = [f"{n:,} {_RESULTS[each].lower()}" for each in RowState if each != RowState.SENT and (n := push.count(each))]
    first = f"Reverted {sent or 'nothing'} in" if push.reverts else f"Sent {sent or 'nothing'} to"
    return f"{first} {push.crm}." + f" Also: {joined(rest)}." * bool(rest)


def lines_of(row: OutboxRow) -> Iterator[Line]:
    """Yield a row's changes in words."""
    what, result = _NOUNS[row.change].capitalize(), _RESULTS[row.state]
    if row.change == Change.MERGE:
        carried = joined([each.label for each in row.cells if each.unit == CARRIED])
        lost = joined([f"{each.label} “{each.old}”" for each in row.cells if each.unit != CARRIED])
        new = f"Merged into {row.id_after or row.crm_id}" + f", which gets its {carried}" * bool(carried)
        new += f". Kept only in Steward: {lost}" * bool(lost)
        yield Line(what, row.label, row.duplicate_id, "", "A duplicate", new, result, row.why, row)
        return
    for cell in row.cells:
        label = f"{cell.label}, after the merge" if row.duplicate else cell.label
        yield Line(what, row.label, row.crm_id, label, cell.old, cell.new, result, row.why, row)


def _in_words(counts: Mapping[Change, int]) -> str:
    return joined([counted(counts[each], noun) for each, noun in _NOUNS.items() if counts.get(each)])
