"""Working out a push: what today's decisions call for, less what the CRM has had already."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from steward.consent.check import ConsentCheck
from steward.golden.survivors import Survivor
from steward.model.entities import Status
from steward.model.outbox import Change, OutboxRow, PushOptions
from steward.remote.crm.consent_fields import why_merge_waits
from steward.support.progress import reporting
from steward.support.wording import counted, joined
from steward.workspace.connectors.pull.lifted import lifted_note
from steward.workspace.connectors.push.approval import Approval, Approvals
from steward.workspace.connectors.push.links import Links
from steward.workspace.connectors.push.own_writes import OwnWrites
from steward.workspace.connectors.push.preview import Held
from steward.workspace.connectors.push.remarks import Remarks
from steward.workspace.connectors.push.target import Target
from steward.workspace.connectors.push.wanted import Wanted
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.table import Request

_BATCH = 2000


class Plan:
    """The rows of a new push, and the counts of what is held back. Make it inside one read of the workspace."""

    def __init__(self, request: Request, target: Target, options: PushOptions, check: ConsentCheck) -> None:
        self._options, self._own = options, OwnWrites(request.store, target)
        self._approvals = Approvals(request)
        self.rows: list[OutboxRow] = []
        self.held, self._crm = Counter[Held](), target.crm
        self._waiting = defaultdict[str, list[str]](list)
        """By the label of a consent field, the duplicates whose merge would lose it."""
        self._wanted = Wanted(request, target, options, check, self._approvals, self._own)
        links, remarks = Links(request, target), Remarks(request.store, target, check, self._wanted)
        for entity in _entities_in(request, target):
            for survivor in self._wanted.survivors(entity):
                self._count_held(entity, survivor)
                linked = links.once_linked(entity)
                rows = filter(None, map(self._still_to_send, self._wanted.rows(linked, survivor, links.updates)))
                self.rows += (replace(each, why=remarks.on(each, linked, survivor)) for each in rows)
        self.warnings = [lifted_note(target.crm, len(remarks.lifted))] * bool(remarks.lifted)
        self.notes = list(self._notes())

    def _count_held(self, entity: GoldenEntity, survivor: Survivor) -> None:
        approved = self._wanted.approved(entity, survivor)
        for each in survivor.duplicates:
            if each.id in self._own.merged_away or self._options.merges == "none":
                continue
            if each in approved:
                if label := self._wanted.lost_opt_out(survivor, each):
                    self.held[Held.OWN_OPT_OUT] += 1
                    self._waiting[label].append(f"{each.label} ({each.source_id}, into {survivor.record.source_id})")
            elif self._wanted.was_parted_in_crm(entity):
                self.held[Held.RESTORED] += 1
            elif entity.status == Status.REVIEW:
                self.held[Held.IN_REVIEW] += 1
            elif self._approvals.awaits_a_second(entity.entity.id):
                self.held[Held.AWAITING] += 1
            else:
                self.held[Held.BULK if self._wanted.approval(survivor, each) == Approval.BULK else Held.UNSEEN] += 1

    def _still_to_send(self, row: OutboxRow) -> OutboxRow | None:
        """Return a row as it stands after Steward's own writes, or None if nothing of it is left."""
        own = self._own
        row = replace(row, before=own.believed(row.record, row.before))
        if row.change == Change.OPT_OUT:
            # If the two are still one here, the survivor has a row of its own.
            is_needless = own.merged_away.get(row.record) in row.members
            return None if is_needless or own.has_opted_out(row.record, row.cells[0]) else row
        if row.record in own.merged_away:
            self.held[Held.MERGED_AWAY] += 1
            return None
        if row.duplicate in own.merged_away:
            return None
        if row.change == Change.MERGE:
            return replace(row, duplicate_before=own.believed(row.duplicate, row.duplicate_before))
        cells = [each._replace(old=row.before.get(each.field, each.old)) for each in row.cells]
        cells = [each for each in cells if not own.is_there(row.members, each)]
        reverted = {each.unit for each in cells if own.was_reverted(row.members, each)}
        if reverted and not self._options.redo_reverted:
            self.held[Held.REVERTED] += sum(each.unit in reverted for each in cells)
            cells = [each for each in cells if each.unit not in reverted]
        return replace(row, cells=cells) if cells else None

    def _notes(self) -> Iterator[str]:
        for label, names in self._waiting.items():
            yield f"{joined(names, 5)}: {why_merge_waits(label, self._crm)}"
        if missed := [f"{header} of {each.label} ({each.source_id})" for header, each in self._wanted.unwritable]:
            yield f"The CRM has no field that you may write for {counted(len(missed), 'change')}: {joined(missed, 5)}."


def _entities_in(request: Request, target: Target) -> Iterator[GoldenEntity]:
    """Yield the entities that have a record in use in the source, in order of id."""
    store, every = request.store, request.every_entity()
    found = store.derived.entities_of(store.facts.first_records(target.source, store.facts.last_id()))
    for start in reporting(range(0, len(found), _BATCH), "Reading records", request.progress, every=1):
        yield from every.loaded(found[start : start + _BATCH])
