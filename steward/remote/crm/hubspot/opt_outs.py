"""A contact's refusals of mail and of calls, and keeping them through the changes that would make HubSpot drop them."""

from collections.abc import Iterable

from steward.model.crm import Refusal, Values
from steward.remote.crm.consent_fields import why_merge_waits
from steward.remote.crm.hubspot.api import Api, Call
from steward.remote.crm.hubspot.batch_writes import write_properties
from steward.remote.crm.hubspot.errors import why_taken
from steward.remote.crm.hubspot.objects import CONTACTS, EMAIL, OTHER_EMAILS, UNSUBSCRIBED, parts_of
from steward.remote.crm.hubspot.properties import Properties
from steward.remote.crm.hubspot.records import Row, results_of, rows_by_id, why_not_live
from steward.remote.crm.hubspot.subscriptions import is_unsubscribed, unsubscribe

MAIL, CALLS = "opted_out", "do_not_call"


class OptOuts:
    """The opt-outs of one type of object. Only contacts have any."""

    def __init__(self, api: Api, properties: Properties) -> None:
        self._api, self._properties = api, properties
        self._is_for_contacts = properties.kind is CONTACTS
        boxes = [box.name for box in (*properties.do_not_call, *properties.own_refusals)]
        names = [EMAIL, OTHER_EMAILS, UNSUBSCRIBED, *boxes, *properties.single_subscriptions]
        self.names = names if self._is_for_contacts else []
        """The properties with which a record must be read, to be given to these methods."""

    def held(self, values: Values) -> set[str]:
        """Return a contact's refusals. Mail goes to its main address, so that is the one that counts."""
        refused = {MAIL: self._refuses_mail(values), CALLS: self._refuses_calls(values)}
        return {consent for consent, is_refused in refused.items() if is_refused}

    def add(self, record_id: str, consent: str, addresses: Iterable[str]) -> Refusal | None:
        """Record a refusal on the contact that an id leads to. Addresses are unsubscribed even if it has gone."""
        if not self._is_for_contacts or consent not in (MAIL, CALLS):
            return Refusal(f"HubSpot has nowhere to keep this opt-out on {self._properties.kind.plural}.")
        row = rows_by_id(self._api, CONTACTS, [record_id], self.names).get(record_id)
        if consent == MAIL:
            return self._refuse_mail(row.stored if row else {}, addresses)
        return self._refuse_calls(row.id) if row else Refusal(why_not_live(CONTACTS, record_id, row))

    def keep_through_a_merge(self, survivor: Row, duplicate: Row) -> Refusal | None:
        """Give the survivor the duplicate's refusals, or say why the merge would lose one."""
        kept, lost = survivor.stored, duplicate.stored
        for box in self._properties.own_refusals:
            # HubSpot fills a box that was never set, but not one that was cleared.
            if lost.get(box.name) == "true" and kept.get(box.name) == "false":
                return Refusal(why_merge_waits(box.label, "HubSpot"))
        refusal = None
        if self._refuses_mail(lost):
            refusal = self._refuse_mail(kept, _addresses(lost))
        elif (topics := self._topics(lost) - self._topics(kept)) and kept.get(EMAIL) and not self._refuses_mail(kept):
            return Refusal(
                f"The merge would lose the duplicate's “{min(topics)}”. "
                "Opt the other contact out of that in HubSpot, and try again."
            )
        if not refusal and self._refuses_calls(lost) and not self._refuses_calls(kept):
            refusal = self._refuse_calls(survivor.id)
        return refusal and Refusal(f"The merge would lose the duplicate's opt-out. {refusal.why}", refusal.may_pass)

    def keep_through_an_update(self, row: Row, changes: Values) -> Refusal | None:
        """Unsubscribe the new address of a contact who has unsubscribed, or say why an opt-out would be lost."""
        address = changes.get(EMAIL, "").strip().lower()
        if EMAIL not in changes or address == row.stored.get(EMAIL, "").lower():
            return None
        if not self._refuses_mail(row.stored):
            topics = self._topics(row.stored)
            return Refusal(f"With another address, this contact would lose its “{min(topics)}”.") if topics else None
        if not address:
            return Refusal("This contact has unsubscribed, and without the address HubSpot would no longer show that.")
        if (holder := self._holder_of(address)) not in ("", row.id):
            return Refusal(why_taken(holder, self._properties.label(EMAIL)))
        return unsubscribe(self._api, address, [])

    def _refuses_mail(self, values: Values) -> bool:
        # The contact's own box is ticked only a while after its address is unsubscribed.
        return self._is_for_contacts and (
            values.get(UNSUBSCRIBED) == "true" or is_unsubscribed(self._api, values.get(EMAIL, ""))
        )

    def _refuses_calls(self, values: Values) -> bool:
        return any(values.get(box.name) == "true" for box in self._properties.do_not_call)

    def _topics(self, values: Values) -> set[str]:
        """Return the labels of the single subscriptions that a contact has opted out of."""
        names = self._properties.single_subscriptions
        return {self._properties.label(name) for name in names if values.get(name, "") not in ("", "false")}

    def _refuse_mail(self, values: Values, more: Iterable[str]) -> Refusal | None:
        return unsubscribe(self._api, values.get(EMAIL, ""), [*more, *_addresses(values)])

    def _refuse_calls(self, record_id: str) -> Refusal | None:
        ticks = {box.name: "true" for box in self._properties.do_not_call if not box.is_read_only}
        if not ticks:
            return Refusal(
                "HubSpot has nowhere to keep “Do not call”. "
                "Add a contact property of that name, as a single checkbox, and try again."
            )
        return write_properties(self._api, self._properties, {record_id: ticks}).get(record_id)

    def _holder_of(self, address: str) -> str:
        """Return the id of the contact that has an address, or ""."""
        body = {"inputs": [{"id": address}], "idProperty": EMAIL, "properties": [EMAIL], "propertiesWithHistory": []}
        call = Call(f"{CONTACTS.path}/batch/read", CONTACTS.read_scope, body)
        return self._api.read(call, lambda answer: next((str(each["id"]) for each in results_of(answer)), ""))


def _addresses(values: Values) -> list[str]:
    return [values.get(EMAIL, ""), *parts_of(values.get(OTHER_EMAILS, ""))]
