"""Telling new entries from those that are already listed.

What counts as the same entry depends on where it comes from, so each origin has its function here.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from datetime import date
from operator import attrgetter
from typing import NamedTuple

from steward.model.entries import Entry

BY_HAND = "added by hand"
"""The origin of an entry that a steward typed or picked."""


class NewAndRepeated(NamedTuple):
    """Entries, divided by whether they are listed already."""

    new: list[Entry]
    repeats: list[tuple[Entry, Entry]]
    """Each stored entry that was named again, with its repeat."""


def divide_copies(entries: Iterable[Entry], listed: Iterable[Entry]) -> NewAndRepeated:
    """Divide copies of entries, as a restore makes them, into new and repeated. Of equal new ones, keep the last."""
    identity = attrgetter("type", "key", "reason", "record")
    new, repeats = _divide_by(identity, entries, listed)
    return NewAndRepeated(list({identity(each): each for each in new}.values()), repeats)


def divide_from_rows(entries: Iterable[Entry], listed: Iterable[Entry]) -> NewAndRepeated:
    """Divide the entries that imported rows make into new and repeated.

    There is one for each record and reason, and for each address that bounced. Equal new ones become one, which rests
    on all their cells.
    """

    def identity(entry: Entry) -> Hashable:
        return entry.reason, entry.record, entry.key if entry.reason == "bounce" or not entry.record else ""

    new, repeats = _divide_by(identity, entries, listed)
    joined: dict[Hashable, Entry] = {}
    for entry in new:
        first = joined.get(identity(entry), entry)
        joined[identity(entry)] = replace(first, cells=tuple(dict.fromkeys(first.cells + entry.cells)))
    return NewAndRepeated(list(joined.values()), repeats)


def divide_passed_on(entries: Iterable[Entry], listed: Iterable[Entry]) -> NewAndRepeated:
    """Divide the entries that take over from a withdrawn record into new and repeated, by address and reason."""
    return _divide_by(attrgetter("key", "reason"), entries, listed)


def divide_for_a_list(entries: Sequence[Entry], stored: Iterable[Entry]) -> NewAndRepeated:
    """Divide the entries that a steward adds into new and repeated. `stored` includes those that were removed.

    One that was removed comes back only if it may be news: added by hand, a hold, an undated opt-out, or dated no
    earlier than the removal. Otherwise it is in neither part.
    """
    identity = attrgetter("type", "key", "reason", "list", "owner")
    today, known = date.today().isoformat(), defaultdict(list)
    for each in stored:
        known[identity(each)].append(each)
    new, repeats = [], list[tuple[Entry, Entry]]()
    for entry in entries:
        same = known[identity(entry)]
        if entry.reason == "contacted":
            # Each day's contact is an entry of its own.
            same = [each for each in same if each.date == (entry.date or today)]
        # A hold waits on its own value, so another value is another hold.
        same = [each for each in same if not entry.cells or each.cells == entry.cells]
        # "9" sorts after every date, so it stands for never.
        in_force = [each for each in same if not each.removed_on and (each.expires or "9") >= (entry.expires or "9")]
        repeats += [(each, entry) for each in in_force]
        may_be_news = entry.origin == BY_HAND or entry.cells or (entry.is_permanent and not entry.date)
        if not in_force and all(may_be_news or entry.date >= each.removed_on for each in same):
            new.append(entry)
            known[identity(entry)].append(replace(entry, date=entry.date or today))
    return NewAndRepeated(new, repeats)


def _divide_by(
    identity: Callable[[Entry], Hashable], entries: Iterable[Entry], listed: Iterable[Entry]
) -> NewAndRepeated:
    known, found = {identity(each): each for each in listed}, NewAndRepeated([], [])
    for entry in entries:
        if stored := known.get(identity(entry)):
            found.repeats.append((stored, entry))
        else:
            found.new.append(entry)
    return found
