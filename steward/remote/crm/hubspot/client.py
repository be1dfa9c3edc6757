"""HubSpot, behind the protocol that every CRM shares."""

from collections.abc import Collection, Mapping, Sequence

from steward.model.crm import CrmField, CrmRecord, Organisation, Pulled, Refusal, Values
from steward.remote.crm.http import Http
from steward.remote.crm.hubspot import records, writing
from steward.remote.crm.hubspot.api import Api, Call, Json
from steward.remote.crm.hubspot.links import Links
from steward.remote.crm.hubspot.objects import API_VERSION, BATCH_SIZE, CONTACTS, object_type_called
from steward.remote.crm.hubspot.opt_outs import OptOuts
from steward.remote.crm.hubspot.properties import Properties
from steward.remote.crm.hubspot.pulling import Pull
from steward.remote.crm.tokens import Tokens
from steward.support.progress import Progress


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
        return self._properties(object_type, afresh=True).fields()

    def pull(self, object_type: str, fields: Sequence[str], cursor: str, progress: Progress) -> Pulled:
        """Return what changed since a cursor, or everything."""
        properties = self._properties(object_type, afresh=True)
        properties.check(fields)
        return Pull(self._api, properties, fields, progress).since(cursor)

    def read(self, object_type: str, ids: Collection[str], fields: Sequence[str]) -> dict[str, CrmRecord]:
        """Return what HubSpot holds now under each id, less any property that it no longer has."""
        properties = self._properties(object_type)
        return records.read(self._api, properties, ids, [name for name in fields if name in properties])

    def update(self, object_type: str, changes: Mapping[str, Values]) -> dict[str, Refusal]:
        """Write properties by id, and return the refusals by id."""
        return writing.update(self._api, self._properties(object_type), changes)

    def opt_out(self, object_type: str, record_id: str, consent: str, addresses: Sequence[str]) -> Refusal | None:
        """Unsubscribe the addresses and all that the contact has, or tick the portal's box for no calls."""
        return OptOuts(self._api, self._properties(object_type)).add(record_id, consent, addresses)

    def opt_outs_of(self, object_type: str, record: CrmRecord) -> set[str]:
        """Return the refusals that HubSpot holds for a contact."""
        return OptOuts(self._api, self._properties(object_type)).held(record.values)

    def link(self, object_type: str, targets: Mapping[str, str]) -> dict[str, Refusal]:
        """Give contacts a primary company, or companies a parent, and return the refusals by id."""
        return Links(self._api, object_type_called(object_type)).change(targets)

    def links_of(self, object_type: str, ids: Collection[str]) -> dict[str, str]:
        """Return each record's primary company or parent, or "" for none."""
        return Links(self._api, object_type_called(object_type)).of(ids)

    def merge(self, object_type: str, survivor: str, duplicate: str) -> str | Refusal:
        """Merge one record into another, and return the survivor's id, which may be new."""
        return writing.merge(self._api, self._properties(object_type), survivor, duplicate)

    def close(self) -> None:
        """End the connection."""
        self._http.close()

    def _properties(self, object_type: str, afresh: bool = False) -> Properties:
        if afresh or object_type not in self._described:
            self._described[object_type] = Properties(self._api, object_type_called(object_type))
        return self._described[object_type]


def _organisation(details: Json) -> Organisation:
    portal = str(int(details["portalId"]))
    is_sandbox = details.get("accountType") in ("SANDBOX", "DEVELOPER_TEST")
    return Organisation(portal, f"Portal {portal}", is_sandbox)
