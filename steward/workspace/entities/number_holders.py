"""Finding who else has a person's phone number. A small firm's switchboard is too rare for the matcher to list."""

from collections.abc import Collection, Iterable

from steward.fields.name import clean_family, clean_given, may_be_one_name
from steward.fields.phone import clean_phones, numbers_in
from steward.golden.contacts import SharedContacts
from steward.model.records import Record
from steward.store import Store

_DIGITS_SEARCHED = 7
"""The search text has this ending of every number."""
_ENOUGH = 50


def possible_holders(store: Store, key: str, limit: int = _ENOUGH) -> list[int]:
    """Return records that have or had a number with the same ending. An extension is one person's own."""
    return [] if "x" in key else store.search.records_with_word(key[-_DIGITS_SEARCHED:], limit)


def note_other_holders(store: Store, records: Iterable[Record], shared: SharedContacts | None) -> None:
    """Fill in each record's `other_holders`, for the numbers that are not already known to be shared or trusted."""
    if shared is None:
        return
    asked = [(record, key) for record in records for key in _numbers_of(record) - shared.phones - shared.trusted_phones]
    found = {key: ids for key in {key for _, key in asked} if len(ids := possible_holders(store, key)) > 1}
    holders = store.facts.records({each for ids in found.values() for each in ids}) if found else {}
    for record, key in asked:
        others = (holders[each] for each in found.get(key, ()) if each in holders and each != record.id)
        if ids := [each.id for each in others if key in _numbers_of(each) and _are_two_people(record, each)]:
            record.other_holders = (*record.other_holders, *((key, each) for each in ids))


def others_with_their_numbers(store: Store, records: Collection[int], shared: SharedContacts | None) -> set[int]:
    """Return the records whose `other_holders` may have changed with some records' cells."""
    if shared is None:
        return set()
    versions = (each for record in store.facts.records(records, with_earlier=True).values() for each in record.versions)
    keys = set[str]().union(*map(_numbers_of, versions)) - shared.phones - shared.trusted_phones
    return {holder for key in keys for holder in possible_holders(store, key, limit=-1)}


def _numbers_of(record: Record) -> set[str]:
    return set(clean_phones(record.values["phone"], record.phone_region)) if "phone" in record.values else set()


def may_have_several_numbers(records: Collection[Record]) -> bool:
    """Return False if there is surely no choice of numbers. It reads no number, and so is quick."""
    cells = {record.values["phone"] for record in records if "phone" in record.values}
    return len(cells) > 1 or any(len(numbers_in(cell)) > 1 for cell in cells)


def _are_two_people(one: Record, other: Record) -> bool:
    """Return whether no part of the two names is alike, so that a duplicate that is not merged yet does not count."""
    ours, theirs = (
        (clean_given(each.values.get("first_name", "")).main, clean_family(each.values.get("last_name", "")).main)
        for each in (one, other)
    )
    return all((*ours, *theirs)) and not any(may_be_one_name(part, each) for part in ours for each in theirs)
