"""Salesforce as a `CrmClient`."""

from collections.abc import Collection, Mapping, Sequence

from steward.model.crm import CrmField, CrmRecord, Organisation, Pulled, Refusal, Values
from steward.remote.crm.client import CrmError
from steward.remote.crm.http import Http
from steward.remote.crm.salesforce import pulling, reading, writing
from steward.remote.crm.salesforce.schema import LINKS, Schema
from steward.remote.crm.salesforce.session import DATA, RefusedError, Session
from steward.remote.crm.salesforce.vendor import SALESFORCE
from steward.remote.crm.tokens import Tokens
from steward.support.progress import Progress


class SalesforceClient:
    """One signed-in connection. `CrmClient` says what each method promises."""

    batch_size = writing.BATCH_SIZE

    def __init__(self, http: Http, tokens: Tokens) -> None:
        self._session = Session(http, tokens)
        self._schemas: dict[str, Schema] = {}

    def organisation(self) -> Organisation:
        """Return whom the token belongs to."""
        soql = "SELECT Id, Name, IsSandbox FROM Organization"
        try:
            answer = self._session.rest("GET", f"{DATA}/query", params={"q": soql})
        except RefusedError as error:
            if error.problem.code != "INVALID_TYPE":
                raise
            return self._organisation_of_user()
        with answer.reading():
            (row,) = answer.json()["records"]
            return Organisation(row["Id"], row["Name"], row["IsSandbox"])

    def describe(self, object_type: str) -> list[CrmField]:
        """Return the fields that this user can read. Raise `CrmError` if an opt-out is not among them."""
        schema = self._schema(object_type, afresh=True)
        schema.require()
        return schema.offered()

    def pull(self, object_type: str, fields: Sequence[str], cursor: str, progress: Progress) -> Pulled:
        """Return what changed since a cursor, or everything."""
        return pulling.pull(self._session, self._schema(object_type, afresh=True), fields, cursor, progress)

    def read(self, object_type: str, ids: Collection[str], fields: Sequence[str]) -> dict[str, CrmRecord]:
        """Return what Salesforce holds now, less any field that it hides."""
        return reading.read(self._session, self._schema(object_type), ids, fields)

    def update(self, object_type: str, changes: Mapping[str, Values]) -> dict[str, Refusal]:
        """Write fields by id, and return the refusals by id."""
        return writing.update(self._session, self._schema(object_type), changes)

    def opt_out(self, object_type: str, record_id: str, consent: str, addresses: Sequence[str]) -> Refusal | None:
        """Record a refusal. Salesforce keeps it on the record, so it covers all of the addresses."""
        return writing.opt_out(self._session, self._schema(object_type), record_id, consent)

    def opt_outs_of(self, object_type: str, record: CrmRecord) -> set[str]:
        """Return the refusals that a record held when it was read."""
        boxes = self._schema(object_type).opt_outs
        return {consent for consent, name in boxes.items() if record.values.get(name) == "true"}

    def link(self, object_type: str, targets: Mapping[str, str]) -> dict[str, Refusal]:
        """Give contacts an account, or accounts a parent, and return the refusals by id."""
        if not (name := LINKS.get(object_type)):
            return dict.fromkeys(targets, Refusal("A lead has no account in Salesforce until it is converted."))
        return self.update(object_type, {key: {name: target} for key, target in targets.items()})

    def links_of(self, object_type: str, ids: Collection[str]) -> dict[str, str]:
        """Return each record's account or parent, or "" for none."""
        if not (name := LINKS.get(object_type)):
            return dict.fromkeys(ids, "")
        return {key: record.values.get(name, "") for key, record in self.read(object_type, ids, [name]).items()}

    def merge(self, object_type: str, survivor: str, duplicate: str) -> str | Refusal:
        """Merge one record into another of its type, and return the survivor's id, which Salesforce keeps."""
        return writing.merge(self._session, self._schema(object_type), survivor, duplicate)

    def close(self) -> None:
        """End the connection."""
        self._session.http.close()

    def _organisation_of_user(self) -> Organisation:
        """Return what a user who may not view Setup can learn of the organisation: its id, and its address."""
        answer = self._session.rest("GET", "/services/oauth2/userinfo")
        host = self._session.http.url.partition("://")[2]
        with answer.reading():
            return Organisation(answer.json()["organization_id"], host, ".sandbox." in host)

    def _schema(self, object_type: str, afresh: bool = False) -> Schema:
        if afresh or object_type not in self._schemas:
            known = SALESFORCE.object(object_type)
            try:
                answer = self._session.rest("GET", f"{DATA}/sobjects/{known.name}/describe")
            except RefusedError as error:
                if error.problem.code != "NOT_FOUND":
                    raise
                raise CrmError(f"Salesforce does not let you read {known.plural}. Ask your Salesforce admin.") from None
            with answer.reading():
                self._schemas[object_type] = Schema(object_type, answer.json())
        return self._schemas[object_type]
