"""Unsubscribing from all email. HubSpot keeps this by address, not by contact. Nothing here can subscribe anyone."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from steward.model.crm import CrmRecord, Refusal
from steward.remote.crm.http import path_segment
from steward.remote.crm.hubspot.api import Api, Call, Json, error_in
from steward.remote.crm.hubspot.errors import is_about_a_bad_address, quoted
from steward.remote.crm.hubspot.objects import API_VERSION, OTHER_EMAILS, OTHER_UNSUBSCRIBED, UNSUBSCRIBED, parts_of
from steward.remote.crm.hubspot.records import results_of
from steward.support.progress import Progress, reporting


def is_unsubscribed(api: Api, address: str) -> bool:
    """Return whether an address is unsubscribed from all of the portal's email."""
    if "@" not in address:
        return False
    call = _call(address, "subscriptions-status-read")
    return api.read(call, lambda answer: any(map(_covers_the_portal, results_of(answer))), if_absent=False)


def with_other_addresses(api: Api, contacts: Sequence[CrmRecord], progress: Progress) -> list[CrmRecord]:
    """Return contacts, with `OTHER_UNSUBSCRIBED` ticked in those who have unsubscribed only at an additional address.

    It takes a call for each additional address, since only the dearest edition can ask about many at once.
    """
    asked = [each for each in contacts if each.values.get(OTHER_EMAILS) and each.values.get(UNSUBSCRIBED) != "true"]
    refusing = {
        each.id
        for each in reporting(asked, "Checking additional addresses for opt-outs", progress, every=1)
        if any(is_unsubscribed(api, address) for address in parts_of(each.values[OTHER_EMAILS]))
    }
    return [
        replace(each, values={**each.values, OTHER_UNSUBSCRIBED: "true"}) if each.id in refusing else each
        for each in contacts
    ]


def unsubscribe(api: Api, own: str, others: Iterable[str]) -> Refusal | None:
    """Unsubscribe a contact's other addresses, and then its own, which therefore shows that all were done.

    An address that HubSpot does not take as one cannot be mailed from there, so it is passed over.
    """
    own = own.strip().lower()
    addresses = [each for each in dict.fromkeys(other.strip().lower() for other in others) if each != own] + [own]
    refusal, done = None, 0
    for address in (each for each in addresses if "@" in each):
        answer = api.write(_call(address, "subscriptions-status-write"))
        error = error_in(answer)
        if answer.status < 400 and not error.get("errors"):
            done += 1
        elif address != own and is_about_a_bad_address(error):
            continue
        elif not is_about_a_bad_address(error) and is_unsubscribed(api, address):
            done += 1
        else:
            refusal = refusal or Refusal(f"HubSpot did not unsubscribe an address of this contact. {quoted(error)}")
    if not done and not refusal:
        return Refusal("HubSpot keeps an opt-out under an email address, and this contact has none that it takes.")
    return refusal


def _call(address: str, scope: str) -> Call:
    path = f"/communication-preferences/{API_VERSION}/statuses/{path_segment(address.strip().lower())}/unsubscribe-all"
    return Call(path, scope, query={"channel": "EMAIL"})


def _covers_the_portal(status: Json) -> bool:
    """Return whether a status is an opt-out from more than one extra brand."""
    is_wide = status.get("wideStatusType") == "PORTAL_WIDE" or not status.get("businessUnitId")
    return status["status"] == "UNSUBSCRIBED" and is_wide
