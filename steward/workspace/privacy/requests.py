"""Keeping a request to erase someone until a steward confirms or declines it."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from steward.consent.details import contact_details
from steward.consent.passing import by_address, on_record
from steward.model.entries import NOT_NOW, Entry, usual_list
from steward.model.records import Record
from steward.store import Store


def keep_request(store: Store, action: int, at: str, records: Sequence[Record], hashes: Iterable[str]) -> None:
    """Store a request as an action's, and keep its records off send lists while it stands."""
    store.erasure_requests.add(action, [each.id for each in records], hashes)
    store.lists.add(action, [replace(on_record(_hold(at), each.id), value=each.ref) for each in records])


def carry_requests(newer: Store, backup: Store, diverged: Collection[int]) -> None:
    """Add to a backup the unanswered requests that it lacks. `diverged` records are someone else's there.

    Someone whose records the backup lacks is held by their addresses, in case they are imported again.
    """
    theirs, ours = newer.erasure_requests, backup.erasure_requests
    in_force, waiting = theirs.in_force(), theirs.waiting()
    holds = newer.lists.holds() if in_force else []
    for number, ids in in_force.items():
        request, held = newer.log.action(number), [each for each in holds if each.action == number]
        shared = set(ids).difference(diverged)
        if not request or not (held or number in waiting) or ours.has((request.author, request.at), shared):
            continue
        action, present = ours.log_again(request), backup.facts.records(shared)
        keep_request(backup, action, request.at, list(present.values()), theirs.hashes_of(number))
        ours.add(action, shared - present.keys(), ())
        absent = list(newer.facts.records(set(ids) - present.keys(), with_earlier=True).values())
        backup.lists.add(action, by_address(_hold(request.at), contact_details(0, absent)))
        backup.lists.add(action, [each for each in held if each.type != "entity"])


def _hold(at: str) -> Entry:
    return Entry("entity", "", "", NOT_NOW, usual_list(NOT_NOW), "a request to be erased", at[:10])
