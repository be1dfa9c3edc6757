"""The entries that go into a hand-out, restated so that they name only its own people."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from steward.consent.check import ConsentCheck
from steward.consent.details import ContactDetails, contact_details
from steward.consent.passing import on_record
from steward.model.entries import MAY_WORK_THERE, THROUGH_AN_ACCOUNT, THROUGH_ANOTHER, Entry, EntryType
from steward.model.records import Record
from steward.store import Store
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.lists.checks import ConsentChecks

_ORIGIN = "the main workspace"


def covering_entries(
    store: Store,
    checks: ConsentChecks,
    entities: Sequence[GoldenEntity],
    records: dict[int, Record],
    asked: Collection[int],
) -> list[Entry]:
    """Return entries that cover some entities as the main workspace's do, and the lifted ones of their `records`.

    An entry that reaches them through someone else, or by a hash, becomes one on their own record or address.
    `asked` are the entities whose links are asked about.
    """
    check, found = checks.around(entities), list[Entry]()
    for entity in entities:
        members = entity.entity.members
        own = contact_details(members[0], [records[each] for each in members], [e for e in entity.typed if e.is_locked])
        found += _restated(check, own, records if entity.entity.id in asked else ())
        # Without these, a cell that says "opted out" would count again.
        lifted = (each for each in store.lists.naming((), members) if each.removed_on)
        found += [_about(own, each) for each in lifted]
    identity = attrgetter("type", "key", "reason", "list", "record", "owner", "origin", "removed_on")
    bare = (replace(each, note="", cells=each.cells if each.record in records else ()) for each in found)
    return list({identity(each): each for each in bare}.values())


def _restated(check: ConsentCheck, own: ContactDetails, offered: Collection[int]) -> Iterator[Entry]:
    as_a_whole = check.on_people(own.records)
    for each in as_a_whole:
        # The hand-out finds these by itself: in the same cell, or among the accounts that a question offers.
        is_found = (not each.id and each.record in own.records) or (
            each.reason == MAY_WORK_THERE and each.record in offered
        )
        yield from [] if is_found else [_about(own, each)]
    seen, blocked = set(map(id, as_a_whole)), list[tuple[Entry, EntryType, str, str]]()
    for key, written in own.emails.items():
        blocked += [(each, "email", min(written), key) for each in check.on_emails(min(written), own.records)]
    for key in own.phones if check.coverage.blocks_phones else ():
        blocked += [(each, "phone", key, key) for each in check.coverage.on_phone(key)]
    for entry, entry_type, value, key in blocked:
        if id(entry) not in seen and (entry.id or entry.record not in own.records):
            origin = _ORIGIN if entry.reason == "bounce" or entry.is_about_calls else THROUGH_ANOTHER
            yield replace(entry, type=entry_type, value=value, key=key, record=None, origin=origin)


def _about(own: ContactDetails, entry: Entry) -> Entry:
    """Return an entry that covers someone as a whole, as one that names only their own details or records."""
    record = entry.record if entry.record in own.records else None
    origin = THROUGH_AN_ACCOUNT + entry.tie if entry.tie else _ORIGIN
    entry = replace(entry, origin=origin, cells=entry.cells if record else ())
    is_their_own = _names_only(entry, own) and not entry.tie
    return replace(entry, record=record) if is_their_own else on_record(entry, record or own.id)


def _names_only(entry: Entry, own: ContactDetails) -> bool:
    """Return whether an entry is about one of these details or records, and so says nothing of anyone else."""
    if entry.type == "entity":
        return entry.record in own.records
    return any(entry.key in keys for keys in (own.emails, own.phones, own.profiles, own.hosts))
