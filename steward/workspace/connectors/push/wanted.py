"""The changes that today's decisions call for in a CRM, as rows for the outbox."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from steward.consent.check import ConsentCheck
from steward.fields.crm_ids import id_key
from steward.fields.text import stands_for_blank
from steward.golden.survivors import Survivor
from steward.model.decisions import locks_in_force
from steward.model.entities import Status
from steward.model.entries import CONSENT_OF_REASON, UNKNOWN
from steward.model.outbox import Cell, Change, OutboxRow, PushOptions
from steward.model.records import Record
from steward.workspace.connectors.push.approval import Approval, Approvals
from steward.workspace.connectors.push.own_writes import OwnWrites
from steward.workspace.connectors.push.target import ObjectFields, Target
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.crm.columns import CONSENT_FIELDS, Column, cell_in
from steward.workspace.exports.crm.link_cells import LinkUpdates
from steward.workspace.exports.crm.record_updates import RecordUpdate, RecordUpdates
from steward.workspace.exports.table import Request

_NewRow = Callable[..., OutboxRow]
_REFUSING = (*CONSENT_OF_REASON, UNKNOWN)


class Wanted:
    """Works from the records as they were pulled. It does not ask what has been sent since."""

    def __init__(
        self,
        request: Request,
        target: Target,
        options: PushOptions,
        check: ConsentCheck,
        approvals: Approvals,
        own: OwnWrites,
    ) -> None:
        self._store, self._target, self._options = request.store, target, options
        self._approvals, self._own = approvals, own
        self._rules = RecordUpdates(request, target.source, check, target.preset)
        self._reader = consent_readers(request.store)[target.source.name]
        self.unwritable: list[tuple[str, Record]] = []
        """The header and record of each cell that should change, and that the CRM does not let this user write."""

    def survivors(self, entity: GoldenEntity) -> Iterator[Survivor]:
        """Yield an entity's survivors in the source. A steward's choice follows its record to a new id."""
        is_here = any(each.source == self._target.source.name for each in entity.records)
        for survivor in self._rules.survivors(entity) if is_here else ():
            records, chosen = [survivor.record, *survivor.duplicates], {each.record for each in entity.choices}
            if chosen and not survivor.lock:
                heirs = (each for each in records if not chosen.isdisjoint(self._own.became(each.source_id)))
                heir = next(heirs, survivor.record)
                survivor = survivor._replace(record=heir, duplicates=[each for each in records if each is not heir])
            if self._target.fields_of(survivor.record):
                yield survivor

    def approval(self, survivor: Survivor, duplicate: Record) -> Approval:
        """Return who vouches for a merge. A record that a merge gave a new id stands for the one that was approved."""
        sides = ([each.id, *self._own.became(each.source_id)] for each in (survivor.record, duplicate))
        ones, others = sides
        found = {self._approvals.of(one, other) for one in ones for other in others}
        return next(each for each in Approval if each in found)

    def to_merge(self, entity: GoldenEntity, survivor: Survivor) -> list[Record]:
        """Return the duplicates that are to be merged into a survivor."""
        return [each for each in self.approved(entity, survivor) if not self.lost_opt_out(survivor, each)]

    def lost_opt_out(self, survivor: Survivor, duplicate: Record) -> str:
        """Return the label of one of the organisation's own fields in which a merge would lose a refusal, or ""."""
        fields, reader = self._target.fields_of(survivor.record), self._reader
        assert fields
        said = zip(reader.columns, *(reader.statements(x.cells) for x in (duplicate, survivor.record)), strict=True)
        lost = (column for column, its, own in said if its.reason in _REFUSING and own.reason not in _REFUSING)
        return next(filter(None, (fields.dropped_by_merge(each.position, survivor.record) for each in lost)), "")

    def approved(self, entity: GoldenEntity, survivor: Survivor) -> list[Record]:
        """Return the duplicates whose merge has the approval that this push asks for."""
        if self._is_unsettled(entity):
            return []
        return [each for each in survivor.duplicates if self.approval(survivor, each).is_among(self._options.merges)]

    def rows(self, entity: GoldenEntity, survivor: Survivor, links: LinkUpdates | None) -> Iterator[OutboxRow]:
        """Yield the opt-outs of a survivor and its duplicates, its updates, its merges, and what follows those."""
        fields, merged = self._target.fields_of(survivor.record), self.to_merge(entity, survivor)
        assert fields
        golden = None if self._is_unsettled(entity) else lambda: entity.values
        if not (updates := list(self._rules.of(entity, survivor, golden, links, "", [each.id for each in merged]))):
            return
        own = updates[0]
        for update in updates:
            yield from self._opt_outs(fields, entity, update)
        changed = {column: new for column, (old, new) in own.cells.items() if new != old}
        changed = {column: new for column, new in changed.items() if column.field not in CONSENT_FIELDS}
        if not (changed or merged):
            return
        missed = (each for each in changed if not fields.can_write(each) and each.position is not None)
        # A full name follows its parts, and an account's name follows the link.
        missed = (each for each in missed if each.field != "full_name" and not fields.is_account_name(each))
        self.unwritable += ((each.header, own.record) for each in missed)
        changed = {column: new for column, new in changed.items() if fields.can_write(column)}
        later = self._after_merges(fields, entity, own, changed, merged)
        new_row = partial(_row, fields, entity, own.record)
        put_off = {column for each in later.values() for column in each}
        company = next(filter(None, (each.company for each in own.links.values())), "")
        for row in _updates(fields, own.record, {c: new for c, new in changed.items() if c not in put_off}, new_row):
            yield replace(row, label=f"{row.label} → {company}") if company and row.change == Change.LINK else row
        final = fields.pulled(own.record)
        cells = (fields.cell(column, "", new) for each in (changed, *later.values()) for column, new in each.items())
        final |= {each.field: each.new for each in cells}
        for duplicate in merged:
            of_merge = partial(new_row, duplicate=duplicate.id, duplicate_id=duplicate.source_id)
            merge = of_merge(Change.MERGE, fields.not_kept(duplicate, final), duplicate_before=fields.pulled(duplicate))
            is_namesake = duplicate.label == merge.label
            yield merge if is_namesake else replace(merge, label=f"{duplicate.label}, into {merge.label}")
            yield from _updates(fields, own.record, later[duplicate.id], of_merge)

    def _is_unsettled(self, entity: GoldenEntity) -> bool:
        """Return whether nothing about an entity but its opt-outs may be sent yet."""
        is_asked = entity.status == Status.REVIEW or self._approvals.awaits_a_second(entity.entity.id)
        return is_asked or self.was_parted_in_crm(entity)

    def was_parted_in_crm(self, entity: GoldenEntity) -> bool:
        """Return whether someone has restored a duplicate that a push merged into another of an entity's records."""
        members = entity.entity.members
        return any(self._own.restored.get(each) in members for each in members)

    def _opt_outs(self, fields: ObjectFields, entity: GoldenEntity, update: RecordUpdate) -> Iterator[OutboxRow]:
        for column, (old, new) in update.cells.items():
            if column.field in fields.consents and new != old:
                by_address, addresses = self._target.opts_out_by_address, fields.addresses(fields.pulled(update.record))
                cell = fields.opt_out_cell(
                    column.field, addresses if by_address and column.field == "opted_out" else ()
                )
                if addresses or not by_address:
                    yield _row(fields, entity, update.record, Change.OPT_OUT, [cell])

    def _after_merges(
        self,
        fields: ObjectFields,
        entity: GoldenEntity,
        update: RecordUpdate,
        changed: Mapping[Column, str],
        merged: Sequence[Record],
    ) -> dict[int, dict[Column, str]]:
        """Return, by duplicate, the values that the survivor takes from it once it is gone.

        They are an email that no two records may share, and what the field rules leave to each system, such as a lead
        source, where the survivor has none. Such a field may have to be unique too.
        """
        later: dict[int, dict[Column, str]] = {each.id: {} for each in merged}
        if not merged:
            return later
        for column, new in changed.items() if self._target.preset.get("emails_are_unique") else ():
            holders = (each for each in merged if new.casefold() in each.values.get("email", "").casefold())
            if column.field == "email" and new and (holder := next(holders, None)):
                later[holder.id][column] = new
        ids = {id_key(each.source_id) for each in entity.records}
        is_linked_by_hand = bool(self._store.link_decisions.of(entity.entity.members))
        blank = [
            column
            for column in self._rules.columns
            if column.field not in (*self._target.source.kind.fields, *CONSENT_FIELDS, *locks_in_force(entity.locks))
            if fields.can_write(column) and not (is_linked_by_hand and fields.is_link(column))
        ]
        filled = {fields.unit(each) for each in blank if any(update.cells[each])}
        for duplicate in merged:
            held = {each: cell_in(duplicate, each) for each in blank if fields.unit(each) not in filled}
            held = {
                c: cell for c, cell in held.items() if cell and not stands_for_blank(cell) and id_key(cell) not in ids
            }
            later[duplicate.id] |= held
            filled.update(map(fields.unit, held))
        return later


def _row(
    fields: ObjectFields, entity: GoldenEntity, record: Record, change: Change, cells: Sequence[Cell], **more: object
) -> OutboxRow:
    about = record.id, record.source_id, record.label, entity.entity.members
    return OutboxRow(change, fields.object_type, *about, cells, fields.pulled(record), **more)  # type: ignore[arg-type]


def _updates(
    fields: ObjectFields, record: Record, changed: Mapping[Column, str], new_row: _NewRow
) -> Iterator[OutboxRow]:
    for change in (Change.UPDATE, Change.LINK):
        columns = [each for each in changed if fields.is_link(each) == (change == Change.LINK)]
        if columns:
            yield new_row(change, [fields.cell(each, cell_in(record, each), changed[each]) for each in columns])
