"""Bringing the lists into line when a mapping or a meaning has changed."""

from collections.abc import Collection
from dataclasses import replace

from steward.consent.reading import ConsentReaders
from steward.consent.repeats import divide_copies
from steward.model.entries import NO_CALLS, NOT_NOW, PERMANENT, Entry, usual_list
from steward.store import Store
from steward.support.notes import Note, Setting
from steward.support.wording import counted
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.lists.row_opt_outs import RowOptOuts


def follow_new_reading(store: Store, action: int, before: ConsentReaders) -> int:
    """List what cells refuse now and did not `before`, and end the holds that are answered. Nothing else is lifted.

    Return the number of new entries.
    """
    readers, added = consent_readers(store), 0
    for name, reader in readers.items():
        if name in before:
            added += RowOptOuts(store, reader, action).of_new_reading(before[name])
    answered, replacements = [], []
    for hold in store.lists.holds():
        today = {cell: readers.reason_today(cell, hold.is_about_calls) for cell in hold.cells}
        if today and {None, hold.reason}.isdisjoint(today.values()):
            answered.append(hold.id)
        for reason in sorted({*PERMANENT, NOT_NOW, NO_CALLS} & {*today.values()} - {hold.reason}, key=str):
            cells = tuple(cell for cell in today if today[cell] == reason)
            replacements.append(replace(hold, reason=str(reason), list=usual_list(str(reason)), cells=cells, author=""))
    store.lists.remove(action, answered)
    listed = (each for each in store.lists.naming([each.key for each in replacements], ()) if not each.removed_on)
    new = divide_copies(replacements, listed).new
    store.lists.add(action, new)
    return added + len(new)


def misread_entries(store: Store, columns: Collection[tuple[str, str]] | None = None) -> list[Entry]:
    """Return the permanent entries that rest only on cells which no longer give their reason.

    With `columns`, as (source, header), return only those that were read from one of them.
    """
    readers = consent_readers(store)

    def is_misread(entry: Entry) -> bool:
        today = {readers.reason_today(cell, entry.is_about_calls) for cell in entry.cells}
        return entry.is_permanent and today.isdisjoint((None, entry.reason))

    def is_wanted(entry: Entry) -> bool:
        named = ((cell, readers.column_of(cell)) for cell in entry.cells)
        return columns is None or any(
            (cell.source, each.header if each else cell.column) in columns for cell, each in named
        )

    return [each for each in store.lists.read_from_cells() if is_misread(each) and is_wanted(each)]


def lift_or_mention(store: Store, action: int, columns: Collection[tuple[str, str]], reason: str) -> Note:
    """Lift what a misreading of these columns alone created, if there is a reason. Return what to tell the steward."""
    misread = misread_entries(store, columns) if columns else []
    what = counted(len(misread), "entry", "entries")
    if reason:
        store.lists.remove(action, [each.id for each in misread])
        return Note(f"Lifted {what} that the earlier reading alone had made.")
    return Note(f"Not lifted: {what} that the earlier reading alone made.", Setting("lift")) if misread else Note("")
