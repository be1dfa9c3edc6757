"""Whom the entries reach, worked out from today's entities.

An entry reaches a person or only an address. A person's reach goes one step further, to every address that they have
or had, and stops there: someone else who uses such an address loses that address and keeps their own.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from steward.consent.details import ContactDetails
from steward.consent.values import email_spellings, hashes_of, phone_spellings, with_parents
from steward.entries import OPT_OUTS, Entry
from steward.fields.domain import is_shared_host, registrable
from steward.fields.email import is_team_inbox
from steward.fields.name import may_be_one_name
from steward.fields.phone import without_extension

_ADDRESS_ONLY = ("bounce", "do-not-call")
_LOCAL_DIGITS = 7


def could_hold_a_phone(entries: Iterable[Entry]) -> bool:
    return any(entry.type in ("phone", "hash", "erased") or entry.reason == "do-not-call" for entry in entries)


class Coverage:
    def __init__(
        self, entries: Iterable[Entry], subjects: Sequence[ContactDetails], keyed_hash: Callable[[str], str]
    ) -> None:
        self._subjects, self._keyed_hash = subjects, keyed_hash
        self._by_number = {subject.id: subject for subject in subjects}
        self._by_key: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
        self._by_record: dict[int, list[Entry]] = defaultdict(list)
        for entry in entries:
            key = _phone_ending(entry.key) if entry.type == "phone" else entry.key
            self._by_key[entry.type][key].append(entry)
            if entry.record is not None and entry.reason != "bounce":
                self._by_record[entry.record].append(entry)
        self.is_empty = not self._by_key
        self._people = {subject.id: found for subject in subjects if (found := self._find(subject))}
        self._through_people: dict[str, list[Entry]] = defaultdict(list)
        self._numbers_of_people: dict[str, list[tuple[str, Entry]]] = defaultdict(list)
        for subject in subjects:
            for entry in self._people.get(subject.id, ()):
                for key in subject.phones if entry.reason == "do-not-call" else ():
                    self._numbers_of_people[_phone_ending(key)].append((key, entry))
                for key in subject.emails:
                    # A team inbox is lost to one user's opt-out, but not because one of its users is a customer.
                    if entry.reason in OPT_OUTS or not self._is_shared(key):
                        self._through_people[key].append(entry)

    def on_person(self, subject: int) -> list[Entry]:
        """The entries that cover one of the workspace's entities as a whole; a do-not-call, all its phones."""
        return self._people.get(subject, [])

    def touches(self, number: int) -> bool:
        """Whether any entry covers one of the workspace's entities, or blocks an address or number of it."""
        subject = self._by_number.get(number)
        return subject is not None and bool(
            self.on_person(number)
            or any(self.on_email(*address) for address in subject.emails.items())
            or any(map(self.on_phone, subject.phones))
        )

    @cached_property
    def blocks_phones(self) -> bool:
        return bool(self._numbers_of_people) or any(self._by_key.get(name) for name in ("phone", "hash", "erased"))

    def addresses_of(self, number: int) -> Iterable[str]:
        return self._by_number[number].emails

    def on_outsider(self, subject: ContactDetails) -> list[Entry]:
        return self._find(subject)

    def on_email(self, key: str, spellings: Iterable[str]) -> list[Entry]:
        """The entries that block one address."""
        by_domain = self._on_host(key.rpartition("@")[2])
        found = [*self._naming_email(key, spellings), *by_domain, *self._through_people.get(key, ())]
        return [entry for entry in found if entry.reason != "do-not-call"]

    def on_phone(self, key: str) -> list[Entry]:
        alike = self._numbers_of_people.get(_phone_ending(key), ())
        return [*self._naming_phone(key), *(entry for other, entry in alike if _is_one_number(key, other))]

    def _find(self, subject: ContactDetails) -> list[Entry]:
        found = [entry for record in subject.records for entry in self._by_record.get(record, ())]
        for key, spellings in subject.emails.items():
            if (named := self._naming_email(key, spellings)) and self._is_own(key, subject):
                found += [entry for entry in named if entry.reason != "bounce"]
        for key in subject.phones:
            if (named := self._naming_phone(key)) and not self._is_shared(key):
                found += [entry for entry in named if entry.reason not in _ADDRESS_ONLY]
        for key in subject.profiles:
            found += [*self._by_key["linkedin"].get(key, ()), *self._naming_hashes(key, ())]
        if "domain" in self._by_key:
            found += [entry for entry in self._by_employer(subject) if entry.reason != "bounce"]
        return list({entry.id: entry for entry in found}.values())

    def _naming_email(self, key: str, spellings: Iterable[str]) -> list[Entry]:
        hashed = (each for written in spellings for each in email_spellings(written))
        return [*self._by_key["email"].get(key, ()), *self._naming_hashes(key, hashed)]

    def _naming_phone(self, key: str) -> list[Entry]:
        named = [entry for entry in self._by_key["phone"].get(_phone_ending(key), ()) if _is_one_number(key, entry.key)]
        return [*named, *self._naming_hashes(key, phone_spellings(key))]

    def _naming_hashes(self, key: str, spellings: Iterable[str]) -> Iterator[Entry]:
        if "erased" in self._by_key:
            yield from self._by_key["erased"].get(self._keyed_hash(key), ())
        if "hash" in self._by_key:
            for each in sorted(hashes_of(*spellings)):
                yield from self._by_key["hash"].get(each, ())

    def _on_host(self, host: str) -> list[Entry]:
        if "domain" not in self._by_key:
            return []
        return [entry for parent in with_parents(host) for entry in self._by_key["domain"].get(parent, ())]

    def _by_employer(self, subject: ContactDetails) -> list[Entry]:
        hosts = subject.hosts | self._domains_of_companies.get(subject.company, set())
        found = [entry for host in sorted(hosts) if not is_shared_host(host) for entry in self._on_host(host)]
        return found + self._domains_by_name.get(subject.company.replace(" ", ""), [])

    @cached_property
    def _domains_of_companies(self) -> dict[str, set[str]]:
        """The domains that most of a company's people have. One consultant's address does not speak for the firm."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for subject in self._subjects:
            if subject.company:
                counts[subject.company].update(host for host in subject.hosts if not is_shared_host(host))
        return {
            company: {host for host, count in hosts.items() if 2 * count > max(hosts.values())}
            for company, hosts in counts.items()
        }

    @cached_property
    def _domains_by_name(self) -> dict[str, list[Entry]]:
        """For a company whose people show no work domain at all: acme.example is taken to be Acme's."""
        known = {company.replace(" ", "") for company, hosts in self._domains_of_companies.items() if hosts}
        found: dict[str, list[Entry]] = defaultdict(list)
        for key, entries in self._by_key["domain"].items():
            name = key.partition(".")[0].replace("-", "")
            if key == registrable(key) and name not in known and not is_shared_host(key):
                found[name] += entries
        return found

    def _is_own(self, address: str, subject: ContactDetails) -> bool:
        """An address that spells someone's name is theirs, whoever else has been given it."""
        if not self._is_shared(address):
            return True
        box = address.partition("@")[0]
        has_namesake = any(
            each is not subject and each.last_name == subject.last_name for each in self._holders[address]
        )
        names = (subject.first_name, "" if has_namesake else subject.last_name)
        return not is_team_inbox(address) and any(len(name) > 2 and name in box for name in names)

    def _is_shared(self, key: str) -> bool:
        names = [each.first_name for each in self._holders.get(key, ())]
        return ("@" in key and is_team_inbox(key)) or any(not may_be_one_name(names[0], name) for name in names[1:])

    @cached_property
    def _holders(self) -> dict[str, list[ContactDetails]]:
        """By address or phone, the entities with a first name that have it."""
        holders = defaultdict(list)
        for subject in self._subjects:
            for key in (*subject.emails, *subject.phones) if subject.first_name else ():
                holders[key].append(subject)
        return holders


def _phone_ending(key: str) -> str:
    return without_extension(key)[-_LOCAL_DIGITS:]


def _is_one_number(key: str, other_key: str) -> bool:
    """Either may lack its country code, area code or extension."""
    (one, _, extension), (other, _, other_extension) = (each.lstrip("+").partition("x") for each in (key, other_key))
    are_two_lines = bool(extension and other_extension) and extension != other_extension
    return (one.endswith(other) or other.endswith(one)) and not are_two_lines
