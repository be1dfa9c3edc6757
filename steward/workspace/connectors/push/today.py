"""Checking each row against consent and the decisions in force, just before it is sent."""

from collections.abc import Sequence
from typing import NamedTuple

from steward.consent.check import ConsentCheck
from steward.model.decisions import locks_in_force
from steward.model.outbox import Change, OutboxRow, Push
from steward.workspace.connectors.push.approval import Approvals
from steward.workspace.connectors.push.links import Links
from steward.workspace.connectors.push.own_writes import OwnWrites
from steward.workspace.connectors.push.target import Target
from steward.workspace.connectors.push.wanted import Wanted
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.table import Request
from steward.workspace.lists.checks import ConsentChecks

_GONE = "The record is no longer in the workspace."
_LIFTED = "No opt-out covers this record any more."
_NO_LONGER = "Your decisions or the lists have changed since the preview, and no longer call for this."


class Standing(NamedTuple):
    """What the workspace says of a row today."""

    why_not: str
    """Why it must not be sent, or ""."""
    refused: frozenset[str] = frozenset()
    """The opt-outs that cover its record."""


class Today:
    """Answers for one push. It remembers each answer until the history grows."""

    def __init__(self, request: Request, target: Target, push: Push, own: OwnWrites) -> None:
        self._request, self._target, self._push, self._own = request, target, push, own
        self._checks, self._revision = ConsentChecks(request.core, request.entities), -1
        self._known: dict[tuple[int, int], Standing] = {}
        self._links: Links | None = None

    def of(self, rows: Sequence[OutboxRow]) -> list[Standing]:
        """Return the standing of each row."""
        with self._request.store.connection.reading():
            if (revision := self._request.core.revision()) != self._revision:
                self._revision, self._known, self._links = revision, {}, None
            if new := [each for each in rows if (each.push, each.number) not in self._known]:
                self._work_out(new)
        return [self._known[each.push, each.number] for each in rows]

    def _work_out(self, rows: Sequence[OutboxRow]) -> None:
        entities = self._request.entities.remaining({each.record for each in rows})
        entity_of = {record: each for each in entities for record in each.entity.members}
        check, approvals = self._checks.around(entities), Approvals(self._request, entity_of)
        wanted = Wanted(self._request, self._target, self._push.options, check, approvals, self._own)
        for row in rows:
            standing = Standing(_GONE)
            if entity := entity_of.get(row.record):
                refused = frozenset(check.refused(entity.entity.members))
                if row.change == Change.OPT_OUT:
                    standing = Standing("" if row.cells[0].name in refused else _LIFTED, refused)
                else:
                    standing = Standing("" if self._is_wanted(row, entity, wanted, check) else _NO_LONGER, refused)
            self._known[row.push, row.number] = standing

    def _is_wanted(self, row: OutboxRow, entity: GoldenEntity, wanted: Wanted, check: ConsentCheck) -> bool:
        if row.push == self._push.id and self._push.reverts:
            return True
        if row.duplicate and row.change != Change.MERGE:
            return _may_be_carried(row, entity, check)
        survivor = next((each for each in wanted.survivors(entity) if each.record.id == row.record), None)
        if survivor is None:
            return False
        if row.change == Change.MERGE:
            return any(each.id == row.duplicate for each in wanted.to_merge(entity, survivor))
        self._links = self._links or Links(self._request, self._target)
        rows = wanted.rows(self._links.once_linked(entity), survivor, self._links.updates)
        today = (each for each in rows if each.change == row.change)
        return {(each.field, each.new) for each in row.cells} <= {(c.field, c.new) for x in today for c in x.cells}


def _may_be_carried(row: OutboxRow, entity: GoldenEntity, check: ConsentCheck) -> bool:
    """Return whether a merged-away record's values may still go to its survivor.

    A pull may have retired both by now, so the field rules cannot be asked again.
    """
    locks, members = locks_in_force(entity.locks), entity.entity.members
    is_locked = any(each.name in locks and locks[each.name].value != each.new for each in row.cells)
    blocks = (entry for each in row.cells if each.name == "email" for entry in check.on_emails(each.new, members))
    return row.duplicate in members and not is_locked and not any(each.reason == "bounce" for each in blocks)
