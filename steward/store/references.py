"""Reading, for a whole source at once, its records' keys and the cells that refer to other records."""

from collections.abc import Iterator

from steward.model.sources import Source
from steward.store.database.batches import rows_at_once
from steward.store.database.sql_runner import SqlRunner


class ReferenceCells:
    """The keys and referring cells of the records, retired ones included."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def keys(self, source: Source) -> Iterator[tuple[int, str]]:
        """Return (record, key) for each of a source's records."""
        return rows_at_once(self._db, ("id", "key"), "records WHERE source_id = ?", source.id)

    def cells(self, source: Source, position: int) -> Iterator[tuple[int, str]]:
        """Return (record, cell) for each of a source's records that has something in a column."""
        cell = f"json_extract(cells, '$[{position:d}]')"
        return rows_at_once(self._db, ("id", cell), f"records WHERE source_id = ? AND {cell} != ''", source.id)
