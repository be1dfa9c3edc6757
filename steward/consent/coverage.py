"""Whom the entries reach, worked out from today's entities.

An entry reaches a person or only an address. A person's reach goes one step further, to every address that they have
or had, and stops there: someone else who uses such an address loses that address and keeps their own.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress, filterfalse, product

from steward.consent.accounts import NO_COVER, AccountCover
from steward.consent.details import ContactDetails, company_key
from steward.consent.values import algorithms_of, email_spellings, hashes_of, key_forms, phone_spellings, with_parents
from steward.fields.domain import host_forms, is_shared_host, registrable
from steward.fields.email import host_of, is_team_inbox, mailbox_forms, mailbox_key
from steward.fields.name import may_be_one_name
from steward.fields.phone import phone_forms, without_extension
from steward.model.entries import NO_OPT_IN, NOT_NOW, OPT_OUTS, THROUGH_ANOTHER, UNKNOWN, Entry
from steward.support.caching import cached_method

_ON_SHARED_ADDRESSES_TOO = (*OPT_OUTS, UNKNOWN, NOT_NOW)
"""A team inbox is lost to one user's opt-out, but not because one of its users is a customer."""
_LOCAL_DIGITS = 7


def could_hold_a_phone(entries: Iterable[Entry]) -> bool:
    """Return whether any of the entries could block a phone number."""
    return any(entry.type in ("phone", "hash", "erased") or entry.is_about_calls for entry in entries)


class Coverage:
    """An index of some entries, which says whom of `people` they cover, and which addresses and numbers they block."""

    def __init__(
        self,
        entries: Iterable[Entry],
        people: Sequence[ContactDetails],
        keyed_hashes: Callable[[str], Iterable[str]],
        accounts: AccountCover = NO_COVER,
    ) -> None:
        """Index the entries. Those whom `accounts` cover need not be among `people`."""
        self._accounts = accounts
        self._keyed_hashes, self.people = keyed_hashes, {person.id: person for person in people}
        self._by_key: dict[str, dict[str, list[Entry]]] = defaultdict(lambda: defaultdict(list))
        self._by_record: dict[int, list[Entry]] = defaultdict(list)
        for entry in entries:
            for key in _keys_of(entry):
                self._by_key[entry.type][key].append(entry)
            if entry.record is not None and entry.reason != "bounce":
                self._by_record[entry.record].append(entry)
        has_entries, self._algorithms = bool(self._by_key), algorithms_of(self._by_key.get("hash", ()))
        self.is_empty = not (has_entries or accounts.by_entity)
        # A whole firm may share one number, and half of them have an entry for it.
        self._is_shared = cached_method(self._has_several_users)
        self._naming_phone = cached_method(self._entries_naming_phone)
        self.on_phone = cached_method(self._entries_on_phone)
        self._by_person = {
            person.id: found for person in people if has_entries and (found := self._entries_covering(person))
        }
        self._emails_of_people: dict[str, list[Entry]] = defaultdict(list)
        self._numbers_of_people: dict[str, list[tuple[str, Entry]]] = defaultdict(list)
        for person_id, covering in self._by_person.items():
            for entry in covering:
                for key in self.people[person_id].phones if entry.is_about_calls else ():
                    self._numbers_of_people[_phone_ending(key)].append((key, entry))
                for key in self.people[person_id].emails:
                    if entry.reason in _ON_SHARED_ADDRESSES_TOO or not self._is_shared(key):
                        self._emails_of_people[key].append(entry)

    def on_person(self, person_id: int) -> list[Entry]:
        """Return the entries that cover someone as a whole. One about calls covers all their phones."""
        own, passed = self._by_person.get(person_id, []), self._accounts.by_entity.get(person_id)
        return own + passed if passed else own

    def on_anything_of(self, person_id: int) -> list[Entry]:
        """Return the entries that cover one of `people`, or block an address or number that they have or had."""
        if self.is_empty or (person := self.people.get(person_id)) is None:
            return self.on_person(person_id)
        on_emails = (entry for address in person.emails.items() for entry in self.on_email(*address))
        return once_each([*self.on_person(person_id), *on_emails, *chain(*map(self.on_phone, sorted(person.phones)))])

    @cached_property
    def blocks_phones(self) -> bool:
        """Return whether any number could be blocked. If none could, there is no need to clean any."""
        return bool(self._numbers_of_people) or any(self._by_key.get(name) for name in ("phone", "hash", "erased"))

    def on_outsider(self, outsider: ContactDetails) -> list[Entry]:
        """Return the entries that cover someone who is not among `people`, or the person here whom they plainly are."""
        same = self.same_as(outsider)
        passed = chain(*map(self.on_person, same)) if same else self._accounts.on_stranger(outsider)
        return once_each([*self._entries_covering(outsider), *passed])

    def same_as(self, outsider: ContactDetails) -> set[int]:
        """Return those of `people` with an outsider's profile, or with their first name and a detail of their own."""
        same = {each.id for key in outsider.profiles for each in self._holders.get(key, ())}
        for key in filterfalse(self._is_shared, (*outsider.emails, *outsider.phones)):
            for each in self._holders.get(key, ()):
                # Without names, a number that two different addresses have may be a switchboard.
                is_telling = "@" in key or not outsider.emails or (each.first_name and outsider.first_name)
                if is_telling and may_be_one_name(each.first_name, outsider.first_name):
                    same.add(each.id)
        return same

    def on_email(self, key: str, spellings: Iterable[str]) -> list[Entry]:
        """Return the entries that block one address, given as its key and the ways in which it was written."""
        by_domain = self._on_host(key.rpartition("@")[2])
        found = [*self._naming_email(key, spellings), *by_domain, *self._emails_of_people.get(key, ())]
        return [
            entry
            for entry in found
            if not entry.is_about_calls and not (entry.reason == NO_OPT_IN and self.has_a_yes(key))
        ]

    def may_block(self, addresses: Collection[str]) -> list[str]:
        """Return those of many addresses, as written, for which `on_email` may find something."""
        keys = list(map(mailbox_key, addresses))
        if "hash" in self._by_key or "erased" in self._by_key:
            return [each for each, key in zip(addresses, keys, strict=True) if self.on_email(key, [each])]
        found = self._blocked_mailboxes.intersection(keys)
        if "domain" in self._by_key:
            found.update(key for key in keys if self._on_host(host_of(key)))
        return list(compress(addresses, map(found.__contains__, keys)))

    @cached_property
    def _blocked_mailboxes(self) -> set[str]:
        return {*self._by_key.get("email", ()), *self._emails_of_people}

    def on_profile(self, key: str) -> list[Entry]:
        """Return the entries that cover any of `people` who has a LinkedIn profile."""
        return [entry for each in self._holders.get(key, ()) for entry in self.on_person(each.id)]

    def has_a_yes(self, address: str) -> bool:
        """Return whether anyone with this email key has given consent."""
        return any(each.has_a_yes for each in self._holders.get(address, ()))

    def _entries_on_phone(self, key: str) -> list[Entry]:
        alike = self._numbers_of_people.get(_phone_ending(key), ())
        return once_each([*self._naming_phone(key), *(entry for other, entry in alike if _is_one_number(key, other))])

    def _entries_covering(self, person: ContactDetails) -> list[Entry]:
        found = [entry for record in person.records for entry in self._by_record.get(record, ())]
        for key, spellings in person.emails.items():
            if (named := self._naming_email(key, spellings)) and self._is_own(key, person):
                found += [entry for entry in named if entry.reason != "bounce"]
        for key in person.phones:
            if (named := self._naming_phone(key)) and not self._is_shared(key):
                found += [entry for entry in named if entry.reason != "bounce" and not entry.is_about_calls]
        for key in person.profiles:
            found += [*self._by_key["linkedin"].get(key, ()), *self._naming_hashes([key], ())]
        if "domain" in self._by_key:
            found += [entry for entry in self._by_employer(person) if entry.reason != "bounce"]
        found = [entry for entry in found if entry.origin != THROUGH_ANOTHER]
        return once_each(entry for entry in found if not (entry.reason == NO_OPT_IN and person.has_a_yes))

    def _naming_email(self, key: str, spellings: Iterable[str]) -> list[Entry]:
        hashed = (each for written in spellings for each in email_spellings(written))
        return [*self._by_key["email"].get(key, ()), *self._naming_hashes(key_forms(key), hashed)]

    def _entries_naming_phone(self, key: str) -> list[Entry]:
        named = [entry for entry in self._by_key["phone"].get(_phone_ending(key), ()) if _is_one_number(key, entry.key)]
        return [*named, *self._naming_hashes(key_forms(key), phone_spellings(key))]

    def _naming_hashes(self, keys: Iterable[str], spellings: Iterable[str]) -> Iterator[Entry]:
        for key in keys if "erased" in self._by_key else ():
            for hashed in self._keyed_hashes(key):
                yield from self._by_key["erased"].get(hashed, ())
        if "hash" in self._by_key:
            for each in sorted(hashes_of(*spellings, algorithms=self._algorithms)):
                yield from self._by_key["hash"].get(each, ())

    def _on_host(self, host: str) -> list[Entry]:
        if "domain" not in self._by_key:
            return []
        return [entry for parent in with_parents(host) for entry in self._by_key["domain"].get(parent, ())]

    def _by_employer(self, person: ContactDetails) -> list[Entry]:
        hosts = person.hosts | self._domains_of_companies.get(person.company, set())
        found = [entry for host in sorted(hosts) for entry in self._on_host(host) if not is_shared_host(host)]
        return found + self._domains_by_name.get(company_key(person.company), [])

    @cached_property
    def _domains_of_companies(self) -> dict[str, set[str]]:
        """Return, by company, its people's commonest domains, so that one consultant's address does not count."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for person in self.people.values():
            if person.company:
                counts[person.company].update(host for host in person.hosts if not is_shared_host(host))
        return {
            company: {host for host, count in hosts.items() if 2 * count > max(hosts.values())}
            for company, hosts in counts.items()
        }

    @cached_property
    def _domains_by_name(self) -> dict[str, list[Entry]]:
        """Return domain entries by company name. acme.example counts as Acme's if Acme's people show no domain."""
        known = {company_key(company) for company, hosts in self._domains_of_companies.items() if hosts}
        found: dict[str, list[Entry]] = defaultdict(list)
        for key, entries in self._by_key["domain"].items():
            name = key.partition(".")[0].replace("-", "")
            if key == registrable(key) and name not in known and not is_shared_host(key):
                found[name] += entries
        return found

    def _is_own(self, address: str, person: ContactDetails) -> bool:
        """Return whether an address is this person's own. One that spells their name is, whoever else has it."""
        if not self._is_shared(address):
            return True
        box = address.partition("@")[0]
        has_namesake = any(
            each is not person and each.first_name and each.last_name == person.last_name
            for each in self._holders[address]
        )
        names = (person.first_name, "" if has_namesake else person.last_name)
        return not is_team_inbox(address) and any(len(name) > 2 and name in box for name in names)

    def _has_several_users(self, key: str) -> bool:
        names = [each.first_name for each in self._holders.get(key, ()) if each.first_name]
        return ("@" in key and is_team_inbox(key)) or any(not may_be_one_name(names[0], name) for name in names[1:])

    @cached_property
    def _holders(self) -> dict[str, list[ContactDetails]]:
        """Return, by address, phone or profile, the people who have it, oldest first."""
        holders = defaultdict(list)
        for _, person in sorted(self.people.items()):
            for key in (*person.emails, *person.phones, *person.profiles):
                holders[key].append(person)
        return holders


def once_each(entries: Iterable[Entry]) -> list[Entry]:
    """Return the entries in order, without repeats of the same object."""
    return list({id(entry): entry for entry in entries}.values())


def _keys_of(entry: Entry) -> Iterable[str]:
    if entry.type == "phone":
        return [_phone_ending(entry.key)]
    return {"email": mailbox_forms, "domain": host_forms}.get(entry.type, lambda key: {key})(entry.key)


def _phone_ending(key: str) -> str:
    return without_extension(key)[-_LOCAL_DIGITS:]


def _is_one_number(key: str, other_key: str) -> bool:
    """Return whether two keys may be one number. Either may lack its country or area code, prefix or extension."""
    return any(_may_be_one(*two) for two in product(phone_forms(key), phone_forms(other_key)))


def _may_be_one(key: str, other_key: str) -> bool:
    (one, _, extension), (other, _, other_extension) = (each.lstrip("+").partition("x") for each in (key, other_key))
    are_two_lines = bool(extension and other_extension) and extension != other_extension
    return (one.endswith(other) or other.endswith(one)) and not are_two_lines
