"""Searching every version that a source's records have had."""

import json
from collections.abc import Callable, Iterator, Sequence

from steward.model.sources import Source
from steward.store.database.sql import IN_LIST, listed
from steward.store.database.sql_runner import SqlRunner
from steward.store.records.facts import Facts, StoredRow

_SCANNED_AT_ONCE = 10_000
_MOST_PASSED_OVER = 200
_EVERY_VERSION_MARKED = """SELECT id, key, cells, retired, as_of, NOT retired AS is_now
    FROM records WHERE source_id = ?1
    UNION ALL SELECT records.id, key, old.cells, retired, old.as_of, 0 FROM earlier_versions AS old
    JOIN records ON records.id = record_id JOIN actions ON actions.id = superseded_in AND undone_by IS NULL
    WHERE source_id = ?1"""
_EVERY_VERSION = f"SELECT id, key, cells, retired, as_of FROM ({_EVERY_VERSION_MARKED})"
_EARLIER = """SELECT records.id, old.cells FROM earlier_versions AS old CROSS JOIN records ON records.id = record_id
    JOIN actions ON actions.id = superseded_in AND undone_by IS NULL WHERE source_id = ?"""


class Versions:
    """The records as they are now and as they were, since an opt-out in an earlier version still counts."""

    def __init__(self, db: SqlRunner, facts: Facts) -> None:
        self._db, self._facts = db, facts

    def every_version(self, source: Source) -> Iterator[StoredRow]:
        """Yield each record of a source, and each of its earlier versions."""
        for id_, key, cells, retired, as_of in self._db.each_row(_EVERY_VERSION, source.id):
            yield StoredRow(id_, key, json.loads(cells), bool(retired), as_of)

    def records_whose(
        self, source: Source, positions: Sequence[int], is_wanted: Callable[[list[str]], bool]
    ) -> Iterator[int]:
        """Yield a source's records of which any version has wanted cells in some columns, perhaps more than once."""
        # Given several paths, SQLite returns the cells as JSON, and so does not cut one short at a null character.
        paths = ", ".join(f"'$[{each}]'" for each in (*positions, positions[0]))
        grouped = f"""SELECT json_extract(cells, {paths}) AS said, json_group_array(id) FROM ({{}})
            WHERE said NOT {IN_LIST} GROUP BY said"""
        current = "SELECT id, cells FROM records WHERE +source_id = ? AND id BETWEEN ? AND ?"
        starts = range(0, self._facts.last_id() + 1, _SCANNED_AT_ONCE)
        parts = [(current, start, start + _SCANNED_AT_ONCE - 1) for start in starts]
        unwanted: list[str] = []  # most rows have one of a few values, which SQLite can then pass over
        for rows, *bounds in (*parts, (_EARLIER,)):
            for said, ids in self._db.each_row(grouped.format(rows), source.id, *bounds, listed(unwanted)):
                if is_wanted([cell or "" for cell in json.loads(said)[:-1]]):
                    yield from json.loads(ids)
                elif len(unwanted) < _MOST_PASSED_OVER:
                    unwanted.append(said)

    def count_values(self, source: Source, position: int) -> list[tuple[str, int]]:
        """Return each cell that a column has or had, with the number of records in use that have it now."""
        cell = "coalesce(json_extract(cells, '$[' || ?2 || ']'), '')"
        return self._db.rows(
            f"SELECT {cell}, sum(is_now) FROM ({_EVERY_VERSION_MARKED}) GROUP BY 1 ORDER BY 2 DESC", source.id, position
        )
