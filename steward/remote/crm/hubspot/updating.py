"""Changing the properties of records."""

from collections.abc import Mapping

from steward.model.crm import Refusal, Values
from steward.remote.crm.hubspot.api import Api, Call
from steward.remote.crm.hubspot.batch_writes import BatchWrite
from steward.remote.crm.hubspot.objects import CONTACTS, EMAIL, UNSUBSCRIBED
from steward.remote.crm.hubspot.properties import Properties
from steward.remote.crm.hubspot.records import Row, results_of, rows_by_id, why_not_live
from steward.remote.crm.hubspot.subscriptions import unsubscribe


def update(api: Api, properties: Properties, changes: Mapping[str, Values]) -> dict[str, Refusal]:
    """Write the changes that may be made, and return the refusals by id."""
    kind = properties.kind
    rows = rows_by_id(api, kind, changes, [EMAIL, UNSUBSCRIBED] if kind is CONTACTS else [])
    refusals: dict[str, Refusal] = {}
    allowed: dict[str, Values] = {}
    for record_id, values in changes.items():
        stored = properties.stored(values)
        if isinstance(stored, Refusal):
            refusals[record_id] = stored
        elif why := why_not_live(kind, record_id, rows.get(record_id)):
            refusals[record_id] = Refusal(why)
        elif refusal := _keep_unsubscribed(api, rows[record_id], stored):
            refusals[record_id] = refusal
        elif stored:
            allowed[record_id] = stored
    return refusals | write(api, properties, allowed)


def write(api: Api, properties: Properties, stored: Mapping[str, Values]) -> dict[str, Refusal]:
    """Write values to live records with no check, and return HubSpot's refusals by id."""
    kind = properties.kind
    batch = BatchWrite(api, f"{kind.path}/batch/update", kind.write_scope, label_of=properties.label)
    return batch.send({each: {"id": each, "properties": dict(values)} for each, values in stored.items()})


def _keep_unsubscribed(api: Api, row: Row, changes: Values) -> Refusal | None:
    """Unsubscribe the new address of a contact who has unsubscribed, since HubSpot would mail them there."""
    if row.stored.get(UNSUBSCRIBED) != "true" or EMAIL not in changes:
        return None
    address = changes[EMAIL].strip().lower()
    if address == row.stored.get(EMAIL, "").lower():
        return None
    if not address:
        return Refusal("This contact has unsubscribed, and without the address HubSpot would no longer show that.")
    body = {"inputs": [{"id": address}], "idProperty": EMAIL, "properties": [EMAIL], "propertiesWithHistory": []}
    call = Call(f"{CONTACTS.path}/batch/read", CONTACTS.read_scope, body)
    for holder in api.read(call, lambda answer: list(map(Row.of, results_of(answer)))):
        if holder.id != row.id:
            return Refusal(f"Record {holder.id} in HubSpot already has this “Email”, and no two may share one.")
    return unsubscribe(api, address, [])
