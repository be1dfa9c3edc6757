"""Addresses and numbers that a cleaning rule puts in place of others. Whatever blocks the old one blocks the new."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from steward.consent.details import ContactDetails
from steward.fields.email import addresses_in, mailbox_forms, mailbox_key
from steward.fields.phone import clean_phones, last_digits, numbers_in


class ReplacedContacts:
    """Finds what an address or number stands in for. It is false if nothing is replaced."""

    def __init__(self, replacements: Mapping[str, Mapping[str, str]]) -> None:
        """Index the replacements, given by field as the new value for each old one."""
        self._addresses = [
            (was, now)
            for old, new in replacements.get("email", {}).items()
            for was in addresses_in(old)
            for now in addresses_in(new)
        ]
        self._numbers = [(was, now) for was, new in replacements.get("phone", {}).items() for now in numbers_in(new)]
        self._old_addresses, self._old_numbers = defaultdict(list), defaultdict(list)
        for was, now in self._addresses:
            self._old_addresses[mailbox_key(now)].append(was)
        for was, now in self._numbers:
            self._old_numbers[last_digits(now)].append((was, now))

    def __bool__(self) -> bool:
        return bool(self._addresses or self._numbers)

    def addresses_behind(self, address: str) -> Sequence[str]:
        """Return the addresses that are replaced with this one."""
        return self._old_addresses.get(mailbox_key(address), ()) if self._addresses else ()

    def numbers_behind(self, key: str, region: str) -> list[str]:
        """Return the keys of the numbers that are replaced with this one, as dialled from a country."""
        alike = self._old_numbers.get(last_digits(key), ()) if self._numbers else ()
        return [old for was, now in alike if key in clean_phones(now, region) for old in clean_phones(was, region)]

    def linked_to(self, person: ContactDetails) -> ContactDetails:
        """Return what someone's addresses and numbers are replaced with, and all else that those stand in for."""
        linked = ContactDetails(person.id, ())
        new = [now for was, now in self._addresses if mailbox_key(was) in person.emails]
        for address in (*new, *(was for each in (*new, *person.emails) for was in self.addresses_behind(each))):
            for key in mailbox_forms(mailbox_key(address)):
                linked.emails.setdefault(key, set()).add(address)
        endings = set(map(last_digits, person.phones))
        endings.update([last_digits(now) for was, now in self._numbers if last_digits(was) in endings])
        numbers = [each for ending in endings for pair in self._old_numbers.get(ending, ()) for each in pair]
        linked.phones = {key for each in numbers for region in person.regions for key in clean_phones(each, region)}
        return linked


NONE_REPLACED = ReplacedContacts({})
