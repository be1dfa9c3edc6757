"""Counts over the whole workspace, and the entities behind them."""

import json
from typing import Any, NamedTuple

from steward.model.actions import ActionType
from steward.model.entries import OPT_OUTS
from steward.store.database.sql import IN_LIST, as_json, in_types, listed
from steward.store.database.sql_runner import SqlRunner
from steward.store.scope import Scope

_ENTITY_SOURCES = "members JOIN records ON records.id = record_id JOIN sources ON sources.id = source_id"
_CHANGE_NO_RESULT = (ActionType.EXPORT, ActionType.SNAPSHOT, ActionType.SCREEN, ActionType.SPOT_CHECK, ActionType.LATER)


class SourceDuplicates(NamedTuple):
    """A source's number of records, and how many of them are merged with another record."""

    name: str
    records: int
    merged: int


class Figures:
    """The queries behind the overview and the report for a manager, and the last match's report."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def source_mixes(self) -> list[tuple[set[str], int]]:
        """Return sets of source names, each with a number of entities made from just those. A set may repeat."""
        rows = self._db.rows(
            f"""SELECT names, count(*) FROM (
            SELECT json_group_array(DISTINCT name) AS names FROM {_ENTITY_SOURCES}
            WHERE {self._scope.has("entity_id")} GROUP BY entity_id) GROUP BY names"""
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
        return self._db.column(f"SELECT id FROM entities WHERE records > 1 AND {self._scope.has('id')}")

    def duplicates_by_source(self) -> list[SourceDuplicates]:
        """Return the counts of each source that has records, oldest first."""
        rows = self._db.rows(
            f"""SELECT name, count(*), sum(entities.records > 1)
            FROM {_ENTITY_SOURCES} JOIN entities ON entities.id = entity_id
            WHERE {self._scope.has("entity_id")} GROUP BY sources.id ORDER BY sources.id"""
        )
        return list(map(SourceDuplicates._make, rows))

    def retired_records(self) -> set[int]:
        """Return the records that are no longer in their sources."""
        return set(self._db.column("SELECT id FROM records WHERE retired"))

    def count_gone(self) -> int:
        """Return the number of entities whose records are all retired."""
        return int(
            self._db.value(
                f"""SELECT count(*) FROM (SELECT 1 FROM records CROSS JOIN members ON record_id = records.id
                CROSS JOIN entities ON entities.id = entity_id
                WHERE retired AND {self._scope.has("entity_id")}
                GROUP BY entity_id HAVING count(*) = entities.records)"""
            )
        )

    def postponed_items(self) -> int:
        """Return the number of review items that were left for later."""
        return int(self._db.value(f"SELECT count(*) FROM items WHERE postponed AND {self._scope.has('id')}"))

    def spot_check_drawn_at(self) -> str:
        """Return when the latest spot check was drawn, or ""."""
        sql = "SELECT at FROM actions WHERE id = (SELECT max(action_id) FROM spot_checks WHERE kind = ?)"
        return str(self._db.value(sql, self._scope.kind) or "")

    def has_opt_out_list(self) -> bool:
        """Return whether opt-outs were loaded from a list file, or several pasted at once, and that was not undone."""
        named = f"""SELECT action_id FROM entries WHERE type != 'entity' AND reason {IN_LIST} UNION ALL
            SELECT entry_repeats.action_id FROM entry_repeats JOIN entries ON id = entry_id WHERE reason {IN_LIST}"""
        sql = f"""SELECT 1 FROM ({named}) JOIN actions ON id = action_id
            WHERE type {in_types(ActionType.SUPPRESS)} AND undone_by IS NULL
            GROUP BY id HAVING count(*) > 1 OR id IN (SELECT action_id FROM list_files) LIMIT 1"""
        return bool(self._db.value(sql, listed(OPT_OUTS), listed(OPT_OUTS)))

    def last_change(self) -> int:
        """Return the latest action that could make an export differ, or 0. Marking rows as contacted is not one."""
        marked = "SELECT action_id FROM entries WHERE reason = 'contacted' AND type = 'entity'"
        sql = f"SELECT id FROM actions WHERE type NOT {in_types(*_CHANGE_NO_RESULT)} AND id NOT IN ({marked})"
        return int(self._db.value(f"{sql} ORDER BY id DESC LIMIT 1") or 0)

    def entities_holding(self, records: list[int]) -> list[int]:
        """Return the ids of the entities that hold any of the records."""
        return self._db.column(f"SELECT DISTINCT entity_id FROM members WHERE record_id {IN_LIST}", listed(records))

    def entities_in_review(self) -> list[int]:
        """Return the entities that are part of a review item."""
        return self._db.column(f"SELECT id FROM entities WHERE item_id IS NOT NULL AND {self._scope.has('id')}")

    def last_match(self) -> dict[str, Any] | None:
        """Return the last match's report, or None if there has been no match."""
        saved = self._db.value("SELECT report FROM last_match WHERE kind = ?", self._scope.kind)
        return json.loads(saved) if saved else None

    def save_last_match(self, report: dict[str, Any]) -> None:
        """Replace the last match's report. It may hold only counts and ids, since an erasure leaves it alone."""
        self._db.run("DELETE FROM last_match WHERE kind = ?", self._scope.kind)
        self._db.run("INSERT INTO last_match VALUES (?, ?)", as_json(report), self._scope.kind)
