"""Reading a source's stored records anew, when a file changes what its columns mean."""

from collections.abc import Callable

from steward.fields.dates import DateOrder
from steward.model.row_keys import Cells
from steward.model.sources import Source
from steward.store import Store
from steward.workspace.entities.indexing import index


def reread_if_mapped_anew(
    store: Store, action: int, earlier: Source, source: Source, dates: DateOrder | None, date_of: Callable[[Cells], str]
) -> None:
    """Mark a source's records as changed if a file changes how their cells are read."""
    if (
        (source.field_names[: len(earlier.columns)], source.region) != (earlier.field_names, earlier.region)
        or any(now.target != then.target for now, then in zip(source.columns, earlier.columns, strict=False))
        or dates not in (None, earlier.date_order)
    ):
        rows = [(row.id, row.key, row.cells) for row in store.facts.stored_rows(source)]
        store.record_changes.reread(action, {record: date_of(cells) for record, _, cells in rows})
        index(store, source, rows)
    elif "date_of_birth" in earlier.field_names and (earlier.date_order == "dmy") != (source.date_order == "dmy"):
        # This file has shown how the birth dates in the earlier ones are to be read.
        store.record_changes.reread(action, {row.id: row.as_of for row in store.facts.stored_rows(source)})
