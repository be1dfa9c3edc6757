"""The keys under which to look up the stored entries that `Coverage` could apply to someone."""

from collections.abc import Callable, Iterable, Sequence

from steward.consent.details import ContactDetails
from steward.consent.values import email_spellings, hashes_of, key_forms, phone_spellings, with_parents
from steward.fields.domain import host_forms

KeyedHashes = Callable[[str], Iterable[str]]


def keys_naming(
    people: Sequence[ContactDetails], hosts: Iterable[str], keyed_hashes: KeyedHashes, with_hashes: bool = True
) -> set[str]:
    """Return the keys of the entries that could name these people's details, or these hosts. Hashing is slow."""
    keys = set[str]()
    for person in people:
        keys.update(person.profiles, *map(keyed_hashes, person.profiles))
        for key in (*person.emails, *person.phones):
            keys.update(keys_like(key, person.emails.get(key, ()), keyed_hashes) if with_hashes else key_forms(key))
    every_host = {*hosts, *(key.rpartition("@")[2] for person in people for key in person.emails)}
    return keys.union(parent for host in every_host for form in host_forms(host) for parent in with_parents(form))


def keys_like(key: str, spellings: Iterable[str], keyed_hashes: KeyedHashes) -> set[str]:
    """Return the keys of the entries that could name an address or number: its own forms, and their hashes."""
    hashed = (
        [each for written in spellings for each in email_spellings(written)] if "@" in key else phone_spellings(key)
    )
    return {*key_forms(key), *hashes_of(*hashed)}.union(*map(keyed_hashes, key_forms(key)))
