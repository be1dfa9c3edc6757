"""Telling new entries from those that are already listed.

What counts as the same entry depends on where it comes from, so each origin has its function here.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from steward.model.entries import Entry

BY_HAND = "added by hand"
"""The origin of an entry that a steward typed or picked."""


class Sorted(NamedTuple):
    """Entries, sorted by whether they are listed already."""

    new: list[Entry]
    repeats: list[tuple[Entry, Entry]]
    """Each stored entry that was named again, with its repeat."""


def sort_copies(entries: Iterable[Entry], listed: Iterable[Entry]) -> Sorted:
    """Sort copies of other entries, such as a restore or an answered hold makes. Of equal ones, the last counts."""

    def identity(entry: Entry) -> Hashable:
        return entry.type, entry.key, entry.reason, entry.record

    new, repeats = _sort_by(identity, entries, listed)
    return Sorted(list({identity(each): each for each in new}.values()), repeats)


def sort_from_rows(entries: Iterable[Entry], listed: Iterable[Entry]) -> Sorted:
    """Sort the entries that imported rows make: one for each record and reason, and for each address that bounced.

    Equal ones become one, which rests on all their cells.
    """

    def identity(entry: Entry) -> Hashable:
        return entry.reason, entry.record, entry.key if entry.reason == "bounce" or not entry.record else ""

    new, repeats = _sort_by(identity, entries, listed)
    joined: dict[Hashable, Entry] = {}
    for entry in new:
        first = joined.get(identity(entry), entry)
        joined[identity(entry)] = replace(first, cells=tuple(dict.fromkeys(first.cells + entry.cells)))
    return Sorted(list(joined.values()), repeats)


def sort_passed_on(entries: Iterable[Entry], listed: Iterable[Entry]) -> Sorted:
    """Sort the entries that take over from a withdrawn record. One for the same address and reason will do."""
    return _sort_by(lambda entry: (entry.key, entry.reason), entries, listed)


def sort_for_a_list(entries: Sequence[Entry], stored: Iterable[Entry]) -> Sorted:
    """Sort the entries that a steward adds to a list. `stored` includes those that were removed.

    One that was removed comes back only if it may be news: dated later, or an undated opt-out or hold.
    """
    today, known = date.today().isoformat(), defaultdict(list)
    for each in stored:
        known[each.type, each.key, each.reason, each.list, each.owner].append(each)
    new, repeats = [], list[tuple[Entry, Entry]]()
    for entry in entries:
        same = known[entry.type, entry.key, entry.reason, entry.list, entry.owner]
        if entry.reason == "contacted":
            # Each day's contact is an entry of its own.
            same = [each for each in same if each.date == (entry.date or today)]
        # A hold waits on its own value, so another value is another hold.
        same = [each for each in same if not entry.cells or each.cells == entry.cells]
        in_force = [each for each in same if not each.removed_on and (each.expires or "9") >= (entry.expires or "9")]
        repeats += [(each, entry) for each in in_force]
        may_be_news = entry.origin == BY_HAND or entry.cells or (entry.is_permanent and not entry.date)
        if not in_force and all(may_be_news or entry.date >= each.removed_on for each in same):
            new.append(entry)
            known[entry.type, entry.key, entry.reason, entry.list, entry.owner].append(
                replace(entry, date=entry.date or today)
            )
    return Sorted(new, repeats)


def _sort_by(identity: Callable[[Entry], Hashable], entries: Iterable[Entry], listed: Iterable[Entry]) -> Sorted:
    known, found = {identity(each): each for each in listed}, Sorted([], [])
    for entry in entries:
        if stored := known.get(identity(entry)):
            found.repeats.append((stored, entry))
        else:
            found.new.append(entry)
    return found
