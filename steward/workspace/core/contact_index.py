"""Finding the records that share an address, a number or an employer, without reading the whole workspace."""

from collections.abc import Collection, Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from steward.consent.contact_keys import records_in, rows_of_batch, rows_of_cells
from steward.consent.details import INDEXED_FIELDS
from steward.consent.reading import ConsentReaders
from steward.model.memberships import Numbers
from steward.model.records import RecordBatch
from steward.store import Store
from steward.support.helper import Helper


class NewestRecords(NamedTuple):
    """Every record from the id `first` on, as an import still holds them, so that they need not be read back."""

    first: int
    batches: Iterable[RecordBatch]
    """Their cells in `INDEXED_FIELDS`."""


def consent_readers(store: Store) -> ConsentReaders:
    """Return the readers of every source's consent columns, under the answers in force."""
    return ConsentReaders(store.facts.sources(), store.answers.in_force())


def update_index(store: Store, newest: NewestRecords | None = None, helper: Helper | None = None) -> None:
    """Index the contact details that have changed, unless there is no entry or consent column to check against.

    The index then counts as caught up with the current action, which must change no more records.
    """
    if store.lists.has_any() or consent_readers(store).read_anything:
        store.contact_keys.add(_unindexed(store, newest, helper), store.log.length())


def records_sharing(store: Store, keys: Collection[str]) -> set[int]:
    """Return the records that have or had one of the keys, and perhaps a few others."""
    return {*store.contact_keys.records_with(keys), *records_in(_unindexed(store), keys)}


def _unindexed(store: Store, newest: NewestRecords | None = None, helper: Helper | None = None) -> Numbers:
    """Return the index's rows for what has changed since it last caught up."""
    as_of, facts = store.contact_keys.as_of(), store.whole.facts
    stored = (each.unpacked(INDEXED_FIELDS) for each in facts.packed_cells(as_of, newest.first if newest else None))
    current = (helper.map if helper else map)(rows_of_batch, chain(stored, newest.batches if newest else ()))
    changed = facts.records(facts.with_earlier_versions(as_of), with_earlier=True) if facts.count(as_of) else {}
    versions = (each for record in changed.values() for each in record.earlier)
    earlier = ((each.id, *cell) for each in versions for cell in each.values.items())
    return np.concatenate([*current, rows_of_cells(chain(earlier, store.locks.values_locked_after(as_of)))])
