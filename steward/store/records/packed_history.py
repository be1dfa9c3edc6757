"""Reading records' earlier versions in the form that is handed to the helper process."""

from collections.abc import Collection, Iterable

from steward.model.packed_records import PackedHistory, PackedSource
from steward.model.sources import Source
from steward.store.database.sql import IN_LIST, listed
from steward.store.database.sql_runner import SqlRunner

_ARRAYS = ", ".join(f"json_group_array({each})" for each in ("id", "key", "as_of", "imported_in", "retired"))
_EARLIER = f"""SELECT {_ARRAYS}, json_group_array(json(cells)) FROM (
    SELECT records.id, key, old.as_of, old.imported_in, retired, old.cells FROM earlier_versions AS old
    CROSS JOIN records ON records.id = record_id JOIN actions ON actions.id = superseded_in AND undone_by IS NULL
    WHERE record_id {IN_LIST} AND source_id = ? ORDER BY old.rowid)"""
_DAYS = f"""SELECT id, date(at, 'localtime') FROM actions WHERE id IN (SELECT imported_in FROM records
    WHERE id {IN_LIST} UNION SELECT imported_in FROM earlier_versions WHERE record_id {IN_LIST})"""


def packed_history(db: SqlRunner, sources: Iterable[Source], ids: Collection[int]) -> PackedHistory:
    """Return the earlier versions of those of the records that are in `sources`, and the days of their imports."""
    wanted = listed(ids)
    earlier = [PackedSource(source, *db.rows(_EARLIER, wanted, source.id)[0]) for source in sources]
    return PackedHistory(earlier, dict(db.rows(_DAYS, wanted, wanted)))
