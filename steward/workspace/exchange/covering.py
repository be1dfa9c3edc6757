"""The entries that go into a hand-out, restated so that they name only its own people."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from steward.consent.check import ConsentCheck
from steward.consent.details import ContactDetails, contact_details
from steward.consent.passing import on_record
from steward.model.entries import Entry
from steward.model.records import Record
from steward.store import Store
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.lists.checks import ConsentChecks

_ORIGIN = "the main workspace"


def covering_entries(
    store: Store, checks: ConsentChecks, entities: Sequence[GoldenEntity], records: dict[int, Record]
) -> list[Entry]:
    """Return entries that cover some entities as the main workspace's do, and the lifted ones of their `records`.

    An entry that reaches them through someone else, or by a hash, becomes one on their own record or address.
    """
    check, found = checks.around(entities), list[Entry]()
    for entity in entities:
        members = entity.entity.members
        own = contact_details(members[0], [records[each] for each in members], [e for e in entity.typed if e.is_locked])
        found += _restated(check, own)
        # Without these, a cell that says "opted out" would count again.
        lifted = (each for each in store.lists.naming((), members) if each.removed_on)
        found += [each if _names_only(each, own) else on_record(each, each.record or own.id) for each in lifted]
    once = {
        (each.type, each.key, each.reason, each.list, each.record, each.owner, each.removed_on): each for each in found
    }
    return [
        replace(each, origin=_ORIGIN, note="", cells=each.cells if each.record in records else ())
        for each in once.values()
    ]


def _restated(check: ConsentCheck, own: ContactDetails) -> Iterator[Entry]:
    as_a_whole = check.on_people(own.records)
    for entry in as_a_whole:
        if entry.record in own.records and not entry.id:
            continue  # the hand-out reads it from the same cell
        if _names_only(entry, own):
            yield entry if entry.record in own.records else replace(entry, record=None)
        elif entry.record in own.records:
            yield on_record(entry, entry.record or own.id)
        else:
            yield replace(on_record(entry, own.id), cells=())
    seen = set(map(id, as_a_whole))
    for key, written in own.emails.items():
        for entry in check.on_emails(min(written), own.records):
            if id(entry) not in seen and (entry.id or entry.record not in own.records):
                is_own = entry.type == "domain" and entry.record is None
                yield entry if is_own else replace(entry, type="email", value=min(written), key=key, record=None)
    for key in own.phones if check.coverage.blocks_phones else ():
        for entry in check.coverage.on_phone(key):
            if id(entry) not in seen:
                yield replace(entry, type="phone", value=key, key=key, record=None)


def _names_only(entry: Entry, own: ContactDetails) -> bool:
    """Return whether an entry is about one of these details or records, and so says nothing of anyone else."""
    if entry.type == "entity":
        return entry.record in own.records
    return any(entry.key in keys for keys in (own.emails, own.phones, own.profiles, own.hosts))
