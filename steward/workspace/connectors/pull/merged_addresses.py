"""Finding the opt-outs that a merge in HubSpot hides.

The merged-away contact can no longer be read. Its address becomes one of the survivor's others, and the survivor's
own field speaks only of its main address.
"""

from collections import defaultdict
from dataclasses import replace

from steward.fields.crm_ids import id_key
from steward.model.crm import CrmRecord, RecordState
from steward.model.crm_feeds import Feed
from steward.model.sources import Source
from steward.remote.crm.client import CrmClient
from steward.remote.crm.hubspot.objects import EMAIL, OTHER_EMAILS, UNSUBSCRIBED, parts_of
from steward.store import Store
from steward.support.progress import Progress, reporting
from steward.workspace.imports.row_identity import key_ranges


def with_hidden_opt_outs(
    store: Store, client: CrmClient, source: Source, feed: Feed, records: dict[str, CrmRecord], progress: Progress
) -> dict[str, CrmRecord]:
    """Return, by `id_key`, merged-away records with the address and opt-out that they would have shown."""
    if not {EMAIL, OTHER_EMAILS, UNSUBSCRIBED} <= feed.columns.keys():
        return {}
    absorbed = defaultdict(list)
    for key, record in records.items():
        if record.state == RecordState.MERGED and id_key(record.successor) in records:
            absorbed[id_key(record.successor)].append(key)
    keys = {*absorbed, *(key for each in absorbed.values() for key in each)}
    stored = {id_key(row.key): row for row in store.facts.stored_rows(source, key_ranges(keys))}
    found: dict[str, CrmRecord] = {}
    for survivor, gone in reporting(absorbed.items(), "Checking merged contacts for opt-outs", progress, every=1):
        values = records[survivor].values
        had = {
            key: set(parts_of(source.values(stored[key].cells).get("email", "").lower()))
            for key in (survivor, *gone)
            if key in stored
        }
        for address in parts_of(values.get(OTHER_EMAILS, "").lower()) if values.get(UNSUBSCRIBED) != "true" else ():
            asked = CrmRecord(records[survivor].id, values={EMAIL: address, UNSUBSCRIBED: ""})
            if address in had.get(survivor, ()) or "opted_out" not in client.opt_outs_of(feed.object_type, asked):
                continue
            owner = min(gone, key=lambda key: (address not in had.get(key, ()), key in stored))
            said = {**found.get(owner, records[owner]).values, UNSUBSCRIBED: "true"}
            if address not in had.get(owner, ()):
                said[OTHER_EMAILS] = ";".join([*parts_of(said.get(OTHER_EMAILS, "")), address])
            found[owner] = replace(records[owner], values=said)
    return found
