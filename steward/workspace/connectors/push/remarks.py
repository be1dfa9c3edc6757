"""What a preview points out on a row: an opt-out that the CRM has lifted, and a merge that nobody has approved."""

from collections.abc import Sequence

from steward.consent.check import ConsentCheck
from steward.fields.crm_ids import id_key
from steward.fields.email import addresses_in, mailbox_key
from steward.golden.survivors import Survivor
from steward.model.decisions import locks_in_force
from steward.model.entries import CONSENT_OF_REASON
from steward.model.kinds import SAME_AS
from steward.model.outbox import Change, OutboxRow
from steward.model.records import Record
from steward.store import Store
from steward.workspace.connectors.pull.lifted import refused_in
from steward.workspace.connectors.push.approval import Approval
from steward.workspace.connectors.push.target import Target
from steward.workspace.connectors.push.wanted import Wanted
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.entities.goldens import GoldenEntity

_LIFTED = "{crm} has since lifted this opt-out, and this sets it again. To prevent that, remove it under Suppression."
_UNSEEN = "It rests on an automatic merge that nobody has approved."
_NEW_ADDRESS = "This address is unsubscribed too."


class Remarks:
    """Finds the remarks on one preview's rows."""

    def __init__(self, store: Store, target: Target, check: ConsentCheck, wanted: Wanted) -> None:
        self._store, self._target, self._check, self._wanted = store, target, check, wanted
        self._readers = consent_readers(store)
        self.lifted = set[int]()
        """The records in which the CRM has lifted an opt-out that a row sets again."""

    def on(self, row: OutboxRow, entity: GoldenEntity, survivor: Survivor) -> str:
        """Return the sentences on a row, or ""."""
        is_lifted = row.change == Change.OPT_OUT and self._is_lifted(row)
        if is_lifted:
            self.lifted.add(row.record)
        fields = self._target.objects[row.object_type]
        unsubscribes = (
            self._target.opts_out_by_address
            and fields.addresses({each.field: each.new for each in row.cells if row.change == Change.UPDATE})
            and "opted_out" in self._check.refused(row.members)
        )
        is_unseen = not is_lifted and self._rests_on_unseen(row, entity, survivor)
        said = (_LIFTED.format(crm=self._target.crm), is_lifted), (_UNSEEN, is_unseen), (_NEW_ADDRESS, unsubscribes)
        return " ".join(text for text, applies in said if applies)

    def _is_lifted(self, row: OutboxRow) -> bool:
        """Return whether an opt-out's record once had it, and no longer does."""
        record, reader = (
            self._store.facts.records([row.record], True)[row.record],
            self._readers[self._target.source.name],
        )
        *earlier, now = (
            row.cells[0].name in refused_in(reader, each.cells, self._target.feed) for each in record.versions
        )
        return any(earlier) and not now

    def _rests_on_unseen(self, row: OutboxRow, entity: GoldenEntity, survivor: Survivor) -> bool:
        """Return whether a change comes only from records that no person has said are the same as its own."""
        record = next(each for each in entity.records if each.id == row.record)
        unseen = [
            each
            for each in entity.records
            if each.id != record.id
            and not self._was_merged_in_crm(each)
            and self._wanted.approval(survivor._replace(record=record), each) == Approval.MATCHER
        ]
        if not unseen or row.duplicate:
            return any(each.id == row.duplicate for each in unseen)
        vouched = [each for each in entity.records if each not in unseen]
        if row.change == Change.OPT_OUT:
            return self._is_refused_by(row, unseen) and not self._is_refused_by(row, vouched)
        if row.change == Change.LINK:
            return any(id_key(row.cells[0].new) in map(id_key, each.cells) for each in unseen if row.cells[0].new)
        locks = locks_in_force(entity.locks)
        return any(
            any(cell.name in each.values for each in unseen)
            and not any(cell.new.casefold() in each.values.get(cell.name, "").casefold() for each in vouched)
            for cell in row.cells
            if cell.name not in locks
        )

    def _was_merged_in_crm(self, record: Record) -> bool:
        columns = self._readers[record.source].source.columns
        return record.retired and any(
            x.target == SAME_AS and cell for x, cell in zip(columns, record.cells, strict=False)
        )

    def _is_refused_by(self, row: OutboxRow, records: Sequence[Record]) -> bool:
        """Return whether an entry with a row's opt-out came from one of some records, or names an address of theirs."""
        keys = {mailbox_key(each) for record in records for each in addresses_in(record.values.get("email", ""))}
        ids = {each.id for each in records}
        entries = (
            x for x in self._check.on_people(row.members) if CONSENT_OF_REASON.get(x.reason) == row.cells[0].name
        )
        return any(each.record in ids or each.key in keys for each in entries)
