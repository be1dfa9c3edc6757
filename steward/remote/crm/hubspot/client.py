"""HubSpot, behind the protocol that every CRM shares."""

from collections.abc import Collection, Mapping, Sequence

from steward.model.crm import CrmField, CrmRecord, Organisation, Pulled, Refusal, Values
from steward.remote.crm.http import Http
from steward.remote.crm.hubspot import records, subscriptions, updating
from steward.remote.crm.hubspot.api import Api, Call, Json, error_in
from steward.remote.crm.hubspot.errors import message_of, why_refused
from steward.remote.crm.hubspot.links import Links
from steward.remote.crm.hubspot.objects import (
    API_VERSION,
    BATCH_SIZE,
    CONTACTS,
    EMAIL,
    OTHER_EMAILS,
    UNSUBSCRIBED,
    object_type_called,
    parts_of,
)
from steward.remote.crm.hubspot.properties import Properties
from steward.remote.crm.hubspot.pulling import Pull
from steward.remote.crm.tokens import Tokens
from steward.support.progress import Progress

_TOO_MANY_MERGES = 414


class HubSpotClient:
    """A connection to one portal with a service key. `CrmClient` says what each method promises."""

    batch_size = BATCH_SIZE

    def __init__(self, http: Http, tokens: Tokens) -> None:
        self._http = http
        self._api = Api(http, tokens)
        self._described: dict[str, Properties] = {}

    def organisation(self) -> Organisation:
        """Return the portal that the key belongs to."""
        return self._api.read(Call(f"/account-info/{API_VERSION}/details", CONTACTS.read_scope), _organisation)

    def describe(self, object_type: str) -> list[CrmField]:
        """Return the properties that a steward can choose from."""
        self._described.pop(object_type, None)
        return self._properties(object_type).fields()

    def pull(self, object_type: str, fields: Sequence[str], cursor: str, progress: Progress) -> Pulled:
        """Return what changed since a cursor, or everything."""
        return Pull(self._api, self._properties(object_type, fields), fields, progress).since(cursor)

    def read(self, object_type: str, ids: Collection[str], fields: Sequence[str]) -> dict[str, CrmRecord]:
        """Return what HubSpot holds now under each id."""
        return records.read(self._api, self._properties(object_type, fields), ids, fields)

    def update(self, object_type: str, changes: Mapping[str, Values]) -> dict[str, Refusal]:
        """Write properties by id, and return the refusals by id."""
        return updating.update(self._api, self._properties(object_type), changes)

    def opt_out(self, object_type: str, record_id: str, consent: str, addresses: Sequence[str]) -> Refusal | None:
        """Unsubscribe the addresses and all that the contact has, or tick the portal's box for no calls."""
        if object_type_called(object_type) is not CONTACTS:
            return Refusal("HubSpot keeps opt-outs for contacts, not for companies.")
        row = records.rows_by_id(self._api, CONTACTS, [record_id], [EMAIL, OTHER_EMAILS]).get(record_id)
        if consent == "do_not_call":
            return self._refuse_calls(record_id, row)
        if consent != "opted_out":
            return Refusal(f"HubSpot has nowhere to keep “{consent}”.")
        held = row.stored if row else {}
        others = [*addresses, *parts_of(held.get(OTHER_EMAILS, ""))]
        return subscriptions.unsubscribe(self._api, held.get(EMAIL, ""), others)

    def opt_outs_of(self, object_type: str, record: CrmRecord) -> set[str]:
        """Return the refusals that HubSpot holds. Mail goes to a contact's main address, so that is what counts."""
        if object_type_called(object_type) is not CONTACTS:
            return set()
        values = record.values
        refused = {
            # The contact's own box is ticked only a while after its address is unsubscribed.
            "opted_out": values.get(UNSUBSCRIBED) == "true"
            or subscriptions.is_unsubscribed(self._api, values.get(EMAIL, "")),
            "do_not_call": any(values.get(box.name) == "true" for box in self._properties(object_type).do_not_call),
        }
        return {consent for consent, is_refused in refused.items() if is_refused}

    def link(self, object_type: str, targets: Mapping[str, str]) -> dict[str, Refusal]:
        """Give contacts a primary company, or companies a parent, and return the refusals by id."""
        return Links(self._api, object_type_called(object_type)).change(targets)

    def links_of(self, object_type: str, ids: Collection[str]) -> dict[str, str]:
        """Return each record's primary company or parent, or "" for none."""
        return Links(self._api, object_type_called(object_type)).of(ids)

    def merge(self, object_type: str, survivor: str, duplicate: str) -> str | Refusal:
        """Merge one record into another, and return the survivor's id, which may be new."""
        kind = object_type_called(object_type)
        if survivor == duplicate:
            return Refusal(f"A {kind.singular} cannot be merged into itself.")
        body = {"primaryObjectId": survivor, "objectIdToMerge": duplicate}
        answer = self._api.write(Call(f"{kind.path}/merge", kind.write_scope, body))
        if answer.status < 400:
            with answer.reading():
                return str(int(answer.json()["id"]))
        error = error_in(answer)
        if answer.status == _TOO_MANY_MERGES:
            return Refusal(f"Between them, these {kind.plural} have had the 250 merges that HubSpot allows.")
        if "forward reference" in message_of(error):
            return Refusal(f"One of these {kind.plural} has already been merged in HubSpot. Pull again to see it.")
        if answer.status == 404:
            return Refusal(f"HubSpot no longer has one of these {kind.plural}.")
        return Refusal(why_refused(error))

    def close(self) -> None:
        """End the connection."""
        self._http.close()

    def _properties(self, object_type: str, needed: Sequence[str] = ()) -> Properties:
        if object_type not in self._described:
            self._described[object_type] = Properties(self._api, object_type_called(object_type))
        self._described[object_type].check(needed)
        return self._described[object_type]

    def _refuse_calls(self, record_id: str, row: records.Row | None) -> Refusal | None:
        properties = self._properties(CONTACTS.plural)
        ticks = {box.name: "true" for box in properties.do_not_call if not box.is_read_only}
        if not ticks:
            return Refusal(
                "HubSpot has nowhere to keep “Do not call”. "
                "Add a contact property of that name, as a single checkbox, and try again."
            )
        if row is None:
            return Refusal(records.why_not_live(CONTACTS, record_id, row))
        return updating.write(self._api, properties, {row.id: ticks}).get(row.id)


def _organisation(details: Json) -> Organisation:
    portal = str(int(details["portalId"]))
    is_sandbox = details.get("accountType") in ("SANDBOX", "DEVELOPER_TEST")
    return Organisation(portal, f"HubSpot portal {portal}", is_sandbox)
