"""Turning a hand-out's suppression entries into the main workspace's."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from steward.consent.details import contact_details
from steward.consent.passing import by_address, on_record
from steward.consent.repeats import BY_HAND, divide_for_a_list
from steward.fields.email import clean_emails
from steward.model.entries import OUTSIDE, THROUGH_ANOTHER, Entry, EntryType, as_erased
from steward.store import Store
from steward.store.team.carried_rows import LockRow
from steward.workspace.core.erased import hide_erased
from steward.workspace.exchange.recognising import Counterparts
from steward.workspace.exchange.returned import Returned


class EntryCarrier:
    """Restates a hand-out's entries so that they cover the same people here, whatever has become of their records."""

    def __init__(self, store: Store, returned: Returned, counterparts: Counterparts) -> None:
        self._store, self._returned, self._counterparts = store, returned, counterparts
        locks = (row for rows in returned.rows.values() for row in rows if isinstance(row, LockRow))
        self._typed = [
            (key, each.record) for each in locks if each.field == "email" for key in clean_emails(each.value or "")
        ]
        self._unhashed: dict[str, tuple[EntryType, str]] = {}
        for record in counterparts.erased_there([each for found in returned.erasures.values() for each in found]):
            details = contact_details(record.id, [record])
            sorts: dict[EntryType, Iterable[str]] = {
                "email": details.emails,
                "phone": details.phones,
                "linkedin": details.profiles,
            }
            self._unhashed |= {returned.keyed.of(key): (sort, key) for sort, keys in sorts.items() for key in keys}
        self._unhashed |= {returned.keyed.of(key): ("email", key) for key, _ in self._typed}

    def restated(self, entries: Iterable[Entry]) -> list[Entry]:
        """Return entries for the records and addresses here. An erased person's address becomes a keyed hash."""
        scrub = self._counterparts.without_the_erased
        found = [
            replace(each, id=0, note=scrub(each.note), origin=scrub(each.origin), list=scrub(each.list), cells=cells)
            for entry in entries
            for each in self._for_here(entry)
            for cells in [
                tuple(cell._replace(value=scrub(cell.value)) for cell in each.cells if cell.source == OUTSIDE)
            ]
        ]
        return hide_erased(self._store, found) if found else []

    def add(self, action: int, entries: list[Entry]) -> None:
        """Store those that are not in force here, even if they were once lifted."""
        lists = self._store.lists
        in_force = [each for each in lists.naming([each.key for each in entries], ()) if not each.removed_on]
        new, repeats = divide_for_a_list(entries, in_force)
        lists.repeat(action, repeats)
        lists.add(action, new)

    def _for_here(self, entry: Entry) -> Iterator[Entry]:
        known = self._counterparts
        if entry.origin == THROUGH_ANOTHER or entry.tie:
            entry = replace(entry, origin=BY_HAND, tie="")  # the steward listed that again
        if entry.type == "erased":
            if found := self._unhashed.get(entry.key):
                yield replace(entry, type=found[0], value=found[1], key=found[1], record=None, origin="a hand-out")
            else:
                yield replace(entry, record=None)  # this workspace knows the hand-out's hashes too
            return
        ours = known.here.get(entry.record or 0)
        if entry.type != "entity":
            yield from self._hidden_if_erased([replace(entry, record=ours)], entry.record)
        elif ours:
            yield replace(on_record(entry, ours), value=known.ours[ours].ref)
        theirs = self._returned.records.get(entry.record or 0)
        if entry.is_lasting and theirs and (ours is None or ours in known.changed):
            # Its record is gone, or may now be someone else's.
            details = contact_details(0, [theirs])
            yield from self._hidden_if_erased(by_address(replace(entry, record=None), details), entry.record)
        for key, record in self._typed if entry.is_lasting and entry.reason != "bounce" else ():
            # The lock that gave them this address may be suspended or undone here.
            if entry.type == "email" and key == entry.key and record in known.here:
                yield on_record(entry, known.here[record])
            elif record == entry.record and not entry.is_about_calls:
                typed = replace(entry, type="email", value=key, key=key, record=None)
                yield from self._hidden_if_erased([typed], record) if record not in known.here else ()

    def _hidden_if_erased(self, entries: list[Entry], record: int | None) -> Iterator[Entry]:
        known = self._counterparts
        for each in entries:
            is_theirs = record in known.erased or (
                each.type != "domain" and known.is_of_the_erased(each.value, known.here)
            )
            yield as_erased(each, self._store.hashes.of(each.key)) if is_theirs else each
