"""Someone to be checked against the lists: an entity, or a row of an outside file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from steward.decisions import Lock
from steward.entries import Entry
from steward.fields.company import clean_company
from steward.fields.domain import clean_domain
from steward.fields.email import addresses_in, mailbox_key
from steward.fields.name import clean_family, clean_given
from steward.fields.phone import clean_phones
from steward.fields.profile import clean_profile
from steward.fields.values import phone_region
from steward.records import Record

_DETAILS = ("email", "phone", "linkedin_url", "domain", "company")


@dataclass(slots=True)
class ContactDetails:
    id: int
    records: Sequence[int]
    first_name: str = ""
    last_name: str = ""
    company: str = ""
    emails: dict[str, set[str]] = field(default_factory=dict)
    """Every address that it has or had: by key, the spellings."""
    phones: set[str] = field(default_factory=set)
    profiles: set[str] = field(default_factory=set)
    hosts: set[str] = field(default_factory=set)
    """The domains of its emails and websites, less those that belong to a job it has left."""


def contact_details(
    number: int, records: Sequence[Record], locks: Iterable[Lock], company: str, with_phones: bool
) -> ContactDetails:
    """`company` is where it works now. Cleaning phones is slow, so it is done only if a list could hold one."""
    given = (clean_given(record.values["first_name"]).main for record in records if "first_name" in record.values)
    family = (clean_family(record.values["last_name"]).main for record in records if "last_name" in record.values)
    names = (max(each, key=len, default="").replace(" ", "") for each in (given, family))
    subject = ContactDetails(
        number, [record.id for record in records], next(names), next(names), clean_company(company)
    )
    typed = {lock.field: lock.value for lock in locks if lock.field in _DETAILS}
    rows = [(version.values, version, version is record) for record in records for version in record.versions]
    for values, context, is_current in [*rows, *([(typed, records[0], True)] if typed else [])]:
        addresses = addresses_in(values.get("email", ""))
        for address in addresses:
            subject.emails.setdefault(mailbox_key(address), set()).add(address)
        if with_phones and "phone" in values:
            subject.phones.update(clean_phones(values["phone"], phone_region(context)))
        if "linkedin_url" in values:
            subject.profiles.add(clean_profile(values["linkedin_url"]))
        if is_current and clean_company(values.get("company", "")) in ("", subject.company):
            subject.hosts.update(address.lower().rpartition("@")[2] for address in addresses)
            subject.hosts.add(clean_domain(values.get("domain", ""), subdomains_apart=True))
    subject.hosts.discard("")
    subject.profiles.discard("")
    return subject


def by_address(entry: Entry, subject: ContactDetails) -> list[Entry]:
    """An entry that reaches a person, as one for each of their emails or, if it is a do-not-call, their phones."""
    if entry.reason == "do-not-call":
        return [replace(entry, type="phone", value=key, key=key) for key in sorted(subject.phones)]
    return [replace(entry, type="email", value=min(written), key=key) for key, written in subject.emails.items()]
