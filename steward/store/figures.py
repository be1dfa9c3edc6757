"""Counts over the whole workspace, and the entities behind them."""

import json
from typing import Any

from steward.store.database.sql import IN_LIST, as_json, listed
from steward.store.database.sql_runner import SqlRunner

_ENTITY_SOURCES = "members JOIN records ON records.id = record_id JOIN sources ON sources.id = source_id"


class Figures:
    """The queries behind the overview, and the last match's report."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def source_mixes(self) -> list[tuple[set[str], int]]:
        """Return sets of source names, each with a number of entities made from just those. A set may repeat."""
        rows = self._db.rows(
            f"""SELECT names, count(*) FROM (
            SELECT json_group_array(DISTINCT name) AS names FROM {_ENTITY_SOURCES} GROUP BY entity_id) GROUP BY names"""
        )
        return [(set(json.loads(names)), entities) for names, entities in rows]

    def entities_in_both(self, one: str, other: str) -> list[int]:
        """Return the entities that have a record from each of two sources."""
        having = f"SELECT entity_id FROM {_ENTITY_SOURCES} WHERE name = ?"
        return self._db.column(f"{having} INTERSECT {having}", one, other)

    def entities_only_in(self, source: str) -> list[int]:
        """Return the entities whose records all come from one source."""
        return self._db.column(f"SELECT entity_id FROM {_ENTITY_SOURCES} GROUP BY 1 HAVING min(name = ?)", source)

    def merged_entities(self) -> list[int]:
        """Return the entities that have more than one record."""
        return self._db.column("SELECT id FROM entities WHERE records > 1")

    def entity_of_records(self) -> dict[int, int]:
        """Return every record's entity, by record."""
        return dict(self._db.rows("SELECT record_id, entity_id FROM members"))

    def entities_holding(self, records: list[int]) -> list[int]:
        """Return the ids of the entities that hold any of the records."""
        return self._db.column(f"SELECT DISTINCT entity_id FROM members WHERE record_id {IN_LIST}", listed(records))

    def last_match(self) -> dict[str, Any] | None:
        """Return the last match's report, or None if there has been no match."""
        saved = self._db.value("SELECT report FROM last_match")
        return json.loads(saved) if saved else None

    def save_last_match(self, report: dict[str, Any]) -> None:
        """Replace the last match's report. It may hold only counts and ids, since an erasure leaves it alone."""
        self._db.run("INSERT OR REPLACE INTO last_match (rowid, report) VALUES (1, ?)", as_json(report))
