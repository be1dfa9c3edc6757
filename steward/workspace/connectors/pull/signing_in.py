"""Signing in to a CRM, and finding out whose it is."""

import itertools
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from steward.model.crm import Crm, CrmAddress, CrmObject, Organisation
from steward.model.crm_feeds import Feed
from steward.remote.crm.catalogue import crm_named, identify, open_client
from steward.remote.crm.client import SignInError
from steward.remote.crm.salesforce import sign_in_with_browser, sign_in_with_tool
from steward.remote.crm.tokens import Credential, Tokens
from steward.remote.crm.waiting import Waiting
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress
from steward.support.wording import joined


@dataclass(frozen=True)
class SignIn:
    """A CRM that has taken a token."""

    address: CrmAddress
    organisation: Organisation
    given: Credential | None = None
    """None if the token is in the environment or the keyring."""

    @property
    def crm(self) -> Crm:
        """Return which CRM it is."""
        return crm_named(self.address.crm)

    def keep(self) -> str:
        """Put a given token in the keyring. Return why it could not be, or ""."""
        try:
            if self.given:
                Tokens(self.address).save(self.given)
        except SignInError as error:
            return f"The sign-in was used, but not kept. {error}"
        return ""


def sign_in(
    feeds: Sequence[Feed], crm: str, url: str, name: str, given: Credential | None, progress: Progress
) -> SignIn:
    """Sign in to a CRM that is to be added beside `feeds`. Raise `StewardError` if another has its name."""
    vendor, name = crm_named(crm), name.strip()
    progress(f"Signing in to {vendor.title}", 0)
    wanted = CrmAddress(name or crm, crm, url)
    namesake = next((each for each in feeds if each.address.variable == wanted.variable), None)
    if namesake and namesake.address.crm == crm and not given and url in ("", namesake.address.url):
        return sign_in_again(namesake, None, progress)
    address, organisation = identify(wanted.name, crm, url, given, Waiting(progress))
    same = next((each.address for each in feeds if is_of(each, address)), None)
    if same and (given or same.variable == address.variable):
        return SignIn(replace(address, name=same.name), organisation, given)
    if namesake and (name or not given):
        raise StewardError(
            f"That sign-in is for {organisation.name} ({organisation.id}), but “{namesake.address.name}” came from "
            f"another organisation ({namesake.organisation.id}). To add a second one, give it a name of its own.",
            Setting("name"),
        )
    taken = {each.address.variable for each in feeds}
    others = (replace(address, name=f"{crm}_{number}") for number in itertools.count(2))
    return SignIn(next(n for n in itertools.chain([address], others) if n.variable not in taken), organisation, given)


def sign_in_again(feed: Feed, given: Credential | None, progress: Progress) -> SignIn:
    """Sign in to a feed's CRM. Raise `SignInError` for another organisation's token."""
    progress(f"Signing in to {crm_named(feed.address.crm).title}", 0)
    with closing(open_client(feed.address, Waiting(progress), given)):
        return SignIn(feed.address, feed.organisation, given)


def browser_sign_in(
    url: str, client_id: str, open_browser: Callable[[str], object], progress: Progress
) -> tuple[str, Credential]:
    """Wait for a sign-in to Salesforce in the browser, and return the organisation's address and the token."""
    return sign_in_with_browser(url or crm_named("salesforce").default_url, client_id, open_browser, Waiting(progress))


def remembered_app(address: CrmAddress | None) -> str:
    """Return the consumer key of the last sign-in in the browser. Raise `StewardError` if there is none."""
    with suppress(SignInError):
        if address and (key := Tokens(address).find().client_id):
            return key
    raise StewardError("Give the consumer key. This computer has none from before.")


def tool_sign_in(org: str, progress: Progress) -> tuple[str, Credential]:
    """Return the address and token that Salesforce's `sf` tool has for an alias or user, or with "" its default."""
    return sign_in_with_tool(org, Waiting(progress))


def is_of(feed: Feed, address: CrmAddress) -> bool:
    """Return whether a feed is from the organisation at an address."""
    return (feed.address.crm, feed.address.organisation) == (address.crm, address.organisation)


def objects_named(crm: str, names: Sequence[str]) -> list[CrmObject]:
    """Return types of object by their names, in any case and singular or plural. Raise `StewardError` for another."""
    vendor = crm_named(crm)

    def stem(name: str) -> str:
        return name.strip().casefold().replace("ies", "y").removesuffix("s")

    if unknown := next((name for name in names if stem(name) not in (stem(n.name) for n in vendor.objects)), None):
        known = joined([each.plural.lower() for each in vendor.objects])
        raise StewardError(f"Steward cannot pull “{unknown}” from {vendor.title}. It can pull {known}.")
    return [each for each in vendor.objects if stem(each.name) in map(stem, names)]
