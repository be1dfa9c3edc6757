"""The cells that refer to other records, the keys that they name, and the pairs that they prove to be one."""

from collections.abc import Iterable, Iterator, Sequence

from steward.model.pairs import FROM_POINTER
from steward.model.sources import Source
from steward.store.database.batches import rows_at_once
from steward.store.database.sql import IN_LIST, listed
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


class PointerPairs:
    """Those of the matcher's pairs that a CRM's own pointers prove."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def among(self, sources: Sequence[Source]) -> Iterator[tuple[int, int]]:
        """Return the pairs between records of some sources."""
        tables = f"pairs CROSS JOIN records ON records.id = left WHERE step = ? AND source_id {IN_LIST}"
        return rows_at_once(self._db, ("left", "right"), tables, FROM_POINTER, listed([each.id for each in sources]))

    def remove(self, pairs: Iterable[tuple[int, int]]) -> None:
        """Delete pairs, and leave those that a matching step made of the same records."""
        self._db.run_many(f"DELETE FROM pairs WHERE left = ? AND right = ? AND step = {FROM_POINTER}", pairs)
