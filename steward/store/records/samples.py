"""A few of a source's records, to see what its columns hold without reading them all."""

from steward.store.database.sql_runner import SqlRunner

_EACH_END = 200


def sample_of_source(db: SqlRunner, source_id: int) -> list[int]:
    """Return the records with a source's lowest and highest ids, so that each type of object is among them."""
    end = "SELECT * FROM (SELECT id FROM records WHERE source_id = ?1 ORDER BY key {} LIMIT ?2)"
    return db.column(f"{end.format('ASC')} UNION {end.format('DESC')}", source_id, _EACH_END)
