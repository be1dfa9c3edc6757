"""Changing and merging records."""

from collections.abc import Mapping

from steward.model.crm import Refusal, Values
from steward.remote.crm.hubspot.api import Api, Call, error_in
from steward.remote.crm.hubspot.batch_writes import write_properties
from steward.remote.crm.hubspot.errors import message_of, why_refused
from steward.remote.crm.hubspot.objects import BATCH_SIZE
from steward.remote.crm.hubspot.opt_outs import OptOuts
from steward.remote.crm.hubspot.properties import Properties
from steward.remote.crm.hubspot.records import rows_by_id, why_not_live

_TOO_MANY_MERGES = 414


def update(api: Api, properties: Properties, changes: Mapping[str, Values]) -> dict[str, Refusal]:
    """Write the changes that may be made, and return the refusals by id."""
    if len(changes) > BATCH_SIZE:
        raise ValueError(f"One write takes at most {BATCH_SIZE} records.")
    kind, opt_outs = properties.kind, OptOuts(api, properties)
    rows = rows_by_id(api, kind, changes, opt_outs.names)
    refusals: dict[str, Refusal] = {}
    allowed: dict[str, Values] = {}
    for record_id, values in changes.items():
        stored = properties.stored(values)
        if isinstance(stored, Refusal):
            refusals[record_id] = stored
        elif why := why_not_live(kind, record_id, rows.get(record_id)):
            refusals[record_id] = Refusal(why)
        elif refusal := opt_outs.keep_through_an_update(rows[record_id], stored):
            refusals[record_id] = refusal
        elif stored:
            allowed[record_id] = stored
    return refusals | write_properties(api, properties, allowed)


def merge(api: Api, properties: Properties, survivor: str, duplicate: str) -> str | Refusal:
    """Merge two live records, giving the survivor the duplicate's opt-outs first, and return its id, new or kept."""
    kind, opt_outs = properties.kind, OptOuts(api, properties)
    if survivor == duplicate:
        return Refusal(f"A {kind.singular} cannot be merged into itself.")
    rows = rows_by_id(api, kind, [survivor, duplicate], opt_outs.names)
    kept, lost = rows.get(survivor), rows.get(duplicate)
    if kept and lost and kept.id == lost.id:
        return kept.id
    if why := why_not_live(kind, survivor, kept) or why_not_live(kind, duplicate, lost):
        return Refusal(why)
    if refusal := opt_outs.keep_through_a_merge(rows[survivor], rows[duplicate]):
        return refusal
    body = {"primaryObjectId": survivor, "objectIdToMerge": duplicate}
    answer = api.write(Call(f"{kind.path}/merge", kind.write_scope, body))
    if answer.status < 400:
        with answer.reading():
            return str(int(answer.json()["id"]))
    error = error_in(answer)
    if answer.status == _TOO_MANY_MERGES:
        return Refusal(f"Between them, these {kind.plural} have had the 250 merges that HubSpot allows.")
    if "forward reference" in message_of(error):
        return Refusal(f"One of these {kind.plural} has just been merged in HubSpot. Pull again to see it.")
    if answer.status == 404:
        return Refusal(f"HubSpot no longer has one of these {kind.plural}.")
    return Refusal(why_refused(error))
