"""What a hand-in brought."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from steward.model.actions import ActionType
from steward.model.decisions import Verdict
from steward.store.locks import SURVIVOR
from steward.store.team.carried_rows import JudgementRow, LinkRow, LockRow, Row
from steward.support.wording import counted, joined

COUNTED = {
    "merges": "merge",
    "splits": "split",
    "rejections": "rejection",
    "approvals": "approval",
    "locks": "lock",
    "survivor choices": "survivor choice",
    "links": "link",
    "postponed": "item left for later",
    "questions": "question",
    "answers": "answer",
    "second approvals": "second approval",
    "notes": "note",
    "opt-outs": "opt-out",
    "list entries": "list entry",
    "erasure requests": "erasure request",
    "undos": "undo",
    "redos": "redo",
    "other": "other action",
}
"""The keys of `HandInReport.counts`, in order, each with what one of them is called."""
_COMMENTS = {ActionType.FLAG: "questions", ActionType.ANSWER: "answers", ActionType.AGREE: "second approvals"}
_PLURALS = {"postponed": "items left for later", "other": "other actions"}


@dataclass
class HandInReport:
    """What a hand-in brought, or would bring."""

    to: str
    action: int = 0
    """0 for a preview, or if nothing was new."""
    is_empty: bool = True
    authors: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    clashes: int = 0
    """The items that it sends back to the queue."""
    changed: int = 0
    """Of those, the ones whose records have changed."""
    already: int = 0
    """Actions that an earlier hand-in brought."""
    waiting: int = 0
    """Actions on records that are not here now. Handing in again brings them, once the records are back."""
    dropped: int = 0
    """Actions that lost a decision, since it was about someone who has been erased."""
    warnings: list[str] = field(default_factory=list)

    @property
    def summary(self) -> str:
        """Return what it brought, in a sentence that names nobody on the list."""
        if self.is_empty:
            return f"Nothing is new in {self.to}'s hand-out."
        found = [counted(count, COUNTED[key], _PLURALS.get(key, key)) for key, count in self.counts.items()]
        return f"From {self.to}'s hand-out: {joined(found) or 'nothing that still stands'}."

    @property
    def lines(self) -> list[str]:
        """Return the summary, and a sentence on each thing that the steward should know."""
        remarks = {
            "Back in the queue, since stewards disagree: {}.": (self.clashes - self.changed, "item"),
            "Back in the queue, since the records have changed: {}.": (self.changed, "item"),
            "Handed in before: {}.": (self.already, "action"),
            "Waiting for records that are no longer here: {}. Import them, and hand in again.": (
                self.waiting,
                "action",
            ),
            "Left out, since someone has been erased: {}.": (self.dropped, "decision"),
        }
        return [
            self.summary,
            *(text.format(counted(*many)) for text, many in remarks.items() if many[0]),
            *self.warnings,
        ]

    def set_counts(self, counts: Counter[str]) -> None:
        """Keep the counts that are not zero, in order."""
        self.counts = {key: counts[key] for key in COUNTED if counts[key]}


def what_it_did(action: ActionType, rows: Iterable[Row]) -> Iterator[str]:
    """Yield a key of `COUNTED` for each thing that an action decided."""
    rows = list(rows)
    if action in _COMMENTS:
        yield _COMMENTS[action]
    elif any(isinstance(each, LinkRow) for each in rows):
        yield "links"
    elif judgements := [each for each in rows if isinstance(each, JudgementRow)]:
        yield from (_verdict_of(action, each) for each in judgements)
    else:
        locks = [each for each in rows if isinstance(each, LockRow)]
        changes = [each for each in locks if each.value is not None] or locks
        yield from ("survivor choices" if each.field == SURVIVOR else "locks" for each in changes)
        yield from ["other"] * (bool(rows) and not locks)


def _verdict_of(action: ActionType, judgement: JudgementRow) -> str:
    if judgement.verdict != Verdict.PARTITION:
        return "rejections" if judgement.verdict == Verdict.APART else "postponed"
    if action in (ActionType.APPROVE, ActionType.BULK_APPROVAL):
        return "approvals"
    return "splits" if len(judgement.groups) > 1 else "merges"
