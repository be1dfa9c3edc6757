"""Getting opt-outs into a CRM. Nothing here, or anywhere in a push, can subscribe anyone."""

from collections.abc import Collection, Sequence

from steward.fields.crm_ids import salesforce_object
from steward.model.crm import CrmRecord, RecordState, Refusal
from steward.model.outbox import OutboxRow
from steward.remote.crm.client import CrmClient, CrmError, QuotaError, SignInError
from steward.workspace.connectors.push.target import Target


class OptOuts:
    """Reads and sets the opt-outs of one source's records."""

    def __init__(self, client: CrmClient, target: Target) -> None:
        self._client, self._target = client, target

    def bearer(self, row: OutboxRow, record: CrmRecord) -> tuple[str, CrmRecord] | None:
        """Return the type and the record that stand for a row's record now, or None if it has been deleted."""
        object_type, seen = row.object_type, set[str]()
        while record.state != RecordState.LIVE:
            if not record.successor or record.successor in seen:
                return None
            seen.add(record.successor)
            object_type = salesforce_object(record.successor) if record.state == RecordState.CONVERTED else object_type
            known = self._target.objects.get(object_type)
            names = known.to_read if known else [x.name for x in self._client.describe(object_type) if x.is_required]
            record = self._client.read(object_type, [record.successor], names)[record.successor]
        return object_type, record

    def is_held(self, row: OutboxRow, record: CrmRecord) -> bool:
        """Return whether the CRM has an opt-out row's refusal, on its record or on what that has become."""
        bearer = self.bearer(row, record)
        return bearer is not None and row.cells[0].name in self._client.opt_outs_of(*bearer)

    def before_merge(
        self, object_type: str, survivor: CrmRecord, duplicate: CrmRecord, refused: Collection[str]
    ) -> Refusal | None:
        """Give the survivor every opt-out that the workspace or either record has. Return why one could not be set."""
        fields = self._target.objects[object_type]
        ours, theirs = (self._client.opt_outs_of(object_type, each) for each in (survivor, duplicate))
        own, its = (fields.addresses(each.values) for each in (survivor, duplicate))
        for consent in sorted({*ours, *theirs, *refused} & fields.consents):
            addresses = [*(() if consent in ours else own), *(() if consent in theirs else its)]
            is_lacking = bool(addresses) if self._target.opts_out_by_address else consent not in ours
            if is_lacking and (refusal := self._set(object_type, survivor.id, consent, addresses)):
                return refusal
        return None

    def before_update(self, row: OutboxRow, record: CrmRecord, refused: Collection[str]) -> Refusal | None:
        """Opt out an address that is about to be given to someone who has opted out, if the CRM goes by addresses."""
        fields = self._target.objects[row.object_type]
        new: Sequence[str] = fields.addresses({each.field: each.new for each in row.cells})
        if new and self._target.opts_out_by_address and "opted_out" in fields.consents.intersection(refused):
            return self._set(row.object_type, record.id, "opted_out", new)
        return None

    def _set(self, object_type: str, record_id: str, consent: str, addresses: Sequence[str]) -> Refusal | None:
        try:
            return self._client.opt_out(object_type, record_id, consent, addresses)
        except (QuotaError, SignInError):
            raise
        except CrmError as error:  # such as a missing permission, which must not hold up the other records
            return Refusal(str(error))
