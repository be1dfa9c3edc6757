"""The contact details of someone to be checked against the lists: an entity, or a row of an outside file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from steward.fields.company import clean_company
from steward.fields.domain import clean_domain, host_forms
from steward.fields.email import addresses_in, mailbox_forms, mailbox_key
from steward.fields.meant_addresses import addresses_meant
from steward.fields.name import clean_family, clean_given
from steward.fields.phone import clean_phones, last_digits, numbers_in
from steward.fields.profile import clean_profile
from steward.model.records import Record

INDEXED_FIELDS = ("email", "phone", "company")


@dataclass(frozen=True, slots=True)
class TypedValue:
    """A value that a steward has locked on an entity, now or in the past."""

    field: str
    value: str
    is_locked: bool
    """Whether it still is."""


@dataclass(slots=True)
class ContactDetails:
    """Everything by which an entry could name one person or company, in standardised form."""

    id: int
    records: Sequence[int]
    first_name: str = ""
    last_name: str = ""
    company: str = ""
    emails: dict[str, set[str]] = field(default_factory=dict)
    """Every address that it has or had: by each form of its key, the spellings."""
    phones: set[str] = field(default_factory=set)
    profiles: set[str] = field(default_factory=set)
    hosts: set[str] = field(default_factory=set)
    """The domains of its emails and websites, less those that belong to a job it has left."""
    regions: set[str] = field(default_factory=set)
    """Where its phones are dialled from."""
    has_a_yes: bool = False

    @property
    def index_keys(self) -> set[str]:
        """Return the keys under which the contact index has others with one of these addresses or numbers."""
        return {*self.emails, *map(last_digits, self.phones)}


def contact_details(
    person_id: int,
    records: Sequence[Record],
    typed: Iterable[TypedValue] = (),
    company: str = "",
    with_phones: bool = True,
    with_hosts: bool = True,
) -> ContactDetails:
    """Return the details in every version of someone's records, and in the values typed for them.

    `company` is where they work now. Reading phones and hosts is slow, so turn each off if no entry could name one.
    """
    given = (clean_given(record.values["first_name"]).main for record in records if "first_name" in record.values)
    family = (clean_family(record.values["last_name"]).main for record in records if "last_name" in record.values)
    names = (max(each, key=len, default="").replace(" ", "") for each in (given, family))
    found = ContactDetails(
        person_id, [record.id for record in records], next(names), next(names), clean_company(company)
    )
    rows = [(version.values, version, version is record) for record in records for version in record.versions]
    rows += [({each.field: each.value}, records[0], each.is_locked) for each in typed]
    for values, context, is_current in rows:
        addresses = _addresses_of(values.get("email", ""))
        for address in addresses:
            for key in mailbox_forms(mailbox_key(address)):
                found.emails.setdefault(key, set()).add(address)
        if with_phones:
            found.regions.add(region := context.phone_region)
            found.phones.update(clean_phones(values["phone"], region) if "phone" in values else ())
        if "linkedin_url" in values:
            found.profiles.add(clean_profile(values["linkedin_url"]))
        if with_hosts and is_current and clean_company(values.get("company", "")) in ("", found.company):
            found.hosts.update(_hosts_in(values, addresses))
    found.hosts.discard("")
    found.profiles.discard("")
    return found


def hosts_of(records: Iterable[Record], typed: Iterable[TypedValue]) -> set[str]:
    """Return the domains of someone's emails and websites, whichever job they belong to."""
    rows = [*(record.values for record in records), *({each.field: each.value} for each in typed)]
    return {host for values in rows for host in _hosts_in(values, _addresses_of(values.get("email", "")))}


def _addresses_of(cell: str) -> list[str]:
    """Return a cell's addresses as written and as meant, so that a stray comma or an added word loses no opt-out."""
    meant = addresses_meant(cell)
    return meant if meant == [cell] else list(dict.fromkeys([*addresses_in(cell), *meant]))


def _hosts_in(values: Mapping[str, str], addresses: Iterable[str]) -> list[str]:
    hosts = [address.lower().rpartition("@")[2] for address in addresses]
    hosts += [clean_domain(values["domain"], subdomains_apart=True)] if "domain" in values else []
    return [form for host in hosts for form in host_forms(host)]


def index_keys_in(name: str, cell: str) -> Iterator[str]:
    """Yield the keys under which a cell of one of `INDEXED_FIELDS` is indexed."""
    if name == "email":
        yield from (key for address in _addresses_of(cell) for key in mailbox_forms(mailbox_key(address)))
    elif name == "phone":
        yield from map(last_digits, numbers_in(cell))
    elif name == "company" and (company := clean_company(cell)):
        yield company_key(company)


def company_key(company: str) -> str:
    """Return the key of a cleaned company name, which is comparable with the first label of a domain."""
    return company.replace(" ", "")
