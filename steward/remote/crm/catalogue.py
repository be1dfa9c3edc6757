"""The CRMs that Steward can connect to, and the way to open each."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from urllib.parse import quote

from steward.model.crm import Crm, CrmAddress, CrmObject, Organisation
from steward.remote.crm.client import CrmClient, CrmError, SignInError
from steward.remote.crm.hosts import checked_url
from steward.remote.crm.http import Http
from steward.remote.crm.hubspot import HubSpotClient
from steward.remote.crm.salesforce import SALESFORCE, SalesforceClient
from steward.remote.crm.tokens import Credential, Tokens
from steward.remote.crm.waiting import Waiting
from steward.support.wording import joined

HUBSPOT = Crm(
    "hubspot",
    "HubSpot",
    "https://api.hubapi.com",
    ("api.hubapi.com", "api-eu1.hubapi.com"),
    (
        CrmObject("contacts", "Contacts", "person", "https://app.hubspot.com/contacts/{organisation}/record/0-1/{id}"),
        CrmObject(
            "companies", "Companies", "company", "https://app.hubspot.com/contacts/{organisation}/record/0-2/{id}"
        ),
    ),
)
CRMS = {each.name: each for each in (SALESFORCE, HUBSPOT)}
_ADAPTERS: dict[str, Callable[[Http, Tokens], CrmClient]] = {"salesforce": SalesforceClient, "hubspot": HubSpotClient}


def crm_named(name: str) -> Crm:
    """Return a CRM by its name in `CRMS`."""
    if name not in CRMS:
        raise CrmError(f"Steward cannot connect to “{name}”. It knows {joined(list(CRMS))}.")
    return CRMS[name]


def open_client(address: CrmAddress, waiting: Waiting | None = None, given: Credential | None = None) -> CrmClient:
    """Return a signed-in client, for the caller to close. Raise `SignInError` for another organisation's token."""
    crm = crm_named(address.crm)
    with ExitStack() as on_failure:
        http = on_failure.enter_context(closing(Http(crm, address.url, waiting)))
        client = _ADAPTERS[crm.name](http, Tokens(address, given))
        if address.organisation and (found := client.organisation()).id != address.organisation:
            raise SignInError(
                f"That sign-in is for {found.name} ({found.id}), but “{address.name}” came from another "
                f"{crm.title} organisation ({address.organisation}). Sign in to that one."
            )
        on_failure.pop_all()
    return client


def identify(
    name: str, crm: str, url: str, given: Credential | None = None, waiting: Waiting | None = None
) -> tuple[CrmAddress, Organisation]:
    """Ask whom a token belongs to, and return the address to store. With none given, the environment's is used."""
    vendor = crm_named(crm)
    url = checked_url(vendor, url or vendor.default_url)
    with closing(open_client(CrmAddress(name, crm, url), waiting, given)) as client:
        organisation = client.organisation()
    return CrmAddress(name, crm, url, organisation.id), organisation


def record_page(address: CrmAddress, object_type: str, record_id: str) -> str:
    """Return the address of a record's web page."""
    crm = crm_named(address.crm)
    return crm.object(object_type).page.format(
        url=checked_url(crm, address.url), organisation=quote(address.organisation, ""), id=quote(record_id, "")
    )
