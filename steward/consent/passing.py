"""Passing an entry that covers a person on to their addresses or records, so that it outlasts what it came from."""

from collections.abc import Iterable
from dataclasses import replace

from steward.consent.coverage import Coverage
from steward.consent.details import ContactDetails
from steward.consent.verdict import reasons_in
from steward.fields.email import mailbox_key
from steward.model.entries import Entry, EntryType
from steward.model.records import entity_id


def by_address(entry: Entry, details: ContactDetails) -> list[Entry]:
    """Return a person's entry as one for each of their emails; failing those their profiles, or else their phones.

    An entry about calls goes to their phones alone.
    """
    if entry.is_about_calls or not (details.emails or details.profiles):
        return [_naming(entry, "phone", key) for key in sorted(details.phones)]
    if not details.emails:
        return [_naming(entry, "linkedin", key) for key in sorted(details.profiles)]
    written = dict.fromkeys(map(min, details.emails.values()))
    return [replace(entry, type="email", value=each, key=mailbox_key(each)) for each in written]


def by_unblocked_address(entry: Entry, details: ContactDetails, coverage: Coverage, has_records: bool) -> list[Entry]:
    """Return the entry as one for each of a person's addresses, numbers and profiles that `coverage` leaves open.

    Someone with no records there, and nothing but a phone, can only be known again by it, so it takes any entry.
    """
    unattached, found = replace(entry, record=None), list[Entry]()

    def is_open(blocking: Iterable[Entry]) -> bool:
        return entry.reason not in reasons_in(blocking)

    if entry.is_about_calls or not (has_records or details.emails or details.profiles):
        found += [_naming(unattached, "phone", key) for key in details.phones if is_open(coverage.on_phone(key))]
    if not entry.is_about_calls:
        emails = (each for each in details.emails.items() if is_open(coverage.on_email(*each)))
        found += [replace(unattached, type="email", value=min(written), key=key) for key, written in emails]
    return found + [
        _naming(unattached, "linkedin", key) for key in details.profiles if is_open(coverage.on_profile(key))
    ]


def by_blocked_key(coverage: Coverage, details: ContactDetails) -> list[tuple[str, Entry]]:
    """Return each entry that reaches a person, with the key of the address or number that it blocks, or with ""."""
    found = [(key, each) for key, written in details.emails.items() for each in coverage.on_email(key, written)]
    found += [(key, each) for key in details.phones for each in coverage.on_phone(key)]
    return found + [("", each) for each in coverage.on_person(details.id)]


def on_record(entry: Entry, record: int) -> Entry:
    """Return an entry like this one that covers a record's entity, whatever addresses it has."""
    return replace(entry, type="entity", value=entity_id(record), key=str(record), record=record)


def one_for_each_reason(entries: Iterable[Entry]) -> list[Entry]:
    """Return the last entry of each reason, with the cells of all of them, or with none if any of them has none."""
    found: dict[str, Entry] = {}
    for entry in entries:
        earlier = found.get(entry.reason, entry)
        cells = tuple(dict.fromkeys(earlier.cells + entry.cells)) if earlier.cells and entry.cells else ()
        found[entry.reason] = replace(entry, cells=cells)
    return list(found.values())


def _naming(entry: Entry, entry_type: EntryType, key: str) -> Entry:
    return replace(entry, type=entry_type, value=key, key=key)
