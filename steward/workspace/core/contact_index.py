"""Finding the records that share an address, a number or an employer, without reading the whole workspace."""

from collections.abc import Collection, Iterator
from functools import cache

from steward.consent.details import INDEXED_FIELDS, index_keys_in
from steward.consent.reading import ConsentReaders
from steward.store import Store


def consent_readers(store: Store) -> ConsentReaders:
    """Return the readers of every source's consent columns, under the answers in force."""
    return ConsentReaders(store.facts.sources(), store.answers.in_force())


def update_index(store: Store) -> None:
    """Index the contact details that have changed, unless there is no entry or consent column to check against."""
    if store.lists.has_any() or consent_readers(store).read_anything:
        store.contact_keys.add(_unindexed(store), store.log.length())


def records_sharing(store: Store, keys: Collection[str]) -> set[int]:
    """Return the records that have or had one of the keys, and perhaps a few others."""
    return {*store.contact_keys.records_with(keys), *(record for key, record in _unindexed(store) if key in keys)}


def _unindexed(store: Store) -> Iterator[tuple[str, int]]:
    """Yield (key, record) for what has changed since the index last caught up."""
    as_of, facts = store.contact_keys.as_of(), store.facts
    for packed in facts.packed_cells(as_of):
        batch, keys_in = packed.unpacked(INDEXED_FIELDS), cache(lambda name, cell: list(index_keys_in(name, cell)))
        for name, cells in batch.cells.items():
            filled = ((record, cell) for record, cell in zip(batch.ids, cells, strict=True) if cell)
            yield from ((key, record) for record, cell in filled for key in keys_in(name, cell))
    changed = facts.records(facts.with_earlier_versions(as_of), with_earlier=True) if facts.count(as_of) else {}
    versions = (each for record in changed.values() for each in record.earlier)
    earlier = ((each.id, *cell) for each in versions for cell in each.values.items())
    for record, name, cell in (*earlier, *store.log.values_locked_after(as_of)):
        yield from ((key, record) for key in index_keys_in(name, cell))
