"""Unsubscribing from all email. HubSpot keeps this by address, not by contact. Nothing here can subscribe anyone."""

from collections.abc import Iterable

from steward.model.crm import Refusal
from steward.remote.crm.http import path_segment
from steward.remote.crm.hubspot.api import Api, Call, Json, error_in
from steward.remote.crm.hubspot.errors import is_about_a_bad_address, quoted
from steward.remote.crm.hubspot.objects import API_VERSION
from steward.remote.crm.hubspot.records import results_of


def is_unsubscribed(api: Api, address: str) -> bool:
    """Return whether an address is unsubscribed from all of the portal's email."""
    if "@" not in address:
        return False
    call = _call(address, "subscriptions-status-read")
    return api.read(call, lambda answer: any(map(_covers_the_portal, results_of(answer))), if_absent=False)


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
