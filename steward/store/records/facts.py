"""Sources and records."""

import json
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from steward.model.entities import RecordState
from steward.model.entries import CONSENT_OF_REASON
from steward.model.kinds import load_kind
from steward.model.memberships import Numbers
from steward.model.packed_records import PackedCells, PackedRecords, PackedRows, PackedSource
from steward.model.records import Record
from steward.model.sources import Source, SourceColumn, consent_as_listed
from steward.store.database import settings
from steward.store.database.batches import packed_rows, whole_numbers
from steward.store.database.sql import IN_LIST, THIS_ACTION, as_json, listed, where_in
from steward.store.database.sql_runner import SqlRunner
from steward.store.records.source_names import SourceNames
from steward.store.scope import Scope

_BATCH = 2000
_ROWS_OF_CELLS = "'[' || group_concat(cells) || ']'"
_LINK_PATTERN = """coalesce((SELECT pattern FROM source_links JOIN actions ON actions.id = action_id
    WHERE source_id = sources.id AND undone_by IS NULL ORDER BY action_id DESC LIMIT 1), '')"""
_LAST_MATCH = "coalesce((SELECT CAST(value AS INTEGER) FROM settings WHERE key = 'matched_in'), 0)"
"""The last match's action. Records are compared with it, not flagged, so that a match need not rewrite them all."""


class StoredRow(NamedTuple):
    """One version of a record, with its cells as written."""

    id: int
    key: str
    cells: list[str]
    retired: bool
    as_of: str


def parse_source(name: str, kind: str, columns: str, *rest: Any) -> Source:
    """Return a source from its stored values, given in the order of `Source`'s fields."""
    return Source(name, load_kind(kind), [SourceColumn(*column) for column in json.loads(columns)], *rest)


class Facts:
    """The sources, and their records with each earlier version."""

    def __init__(self, db: SqlRunner, scope: Scope) -> None:
        self._db, self._scope = db, scope

    def sources(self, withdrawn_too: bool = False) -> list[Source]:
        """Return the sources of every kind, oldest first.

        One whose first import is undone is withdrawn, and has no columns.
        """
        where = "" if withdrawn_too else "WHERE columns != '[]'"
        sql = f"SELECT name, kind, columns, id_column, region, date_order, id, {_LINK_PATTERN} FROM sources"
        found = (parse_source(*row) for row in self._db.rows(f"{sql} {where} ORDER BY id"))
        former = SourceNames(self._db).former()
        return [replace(each, former_names=former[each.id]) if each.id in former else each for each in found]

    def set_link_pattern(self, action: int, source: Source, pattern: str) -> None:
        """Store the web address of a source's records, or with "" that they have none."""
        self._db.run("INSERT INTO source_links VALUES (?, ?, ?)", action, source.id, pattern)

    def save_source(self, source: Source) -> Source:
        """Add a source, or update the one of that name, and return it with its id and former names."""
        source_id = self._db.value(
            """INSERT INTO sources (name, kind, columns, id_column, region, date_order) VALUES (?1, ?2, ?3, ?4, ?5, ?6)
            ON CONFLICT (name) DO UPDATE SET kind = ?2, columns = ?3, id_column = ?4, region = ?5, date_order = ?6
            RETURNING id""",
            *(source.name, source.kind.name, as_json(source.columns)),
            *(source.id_column, source.region, source.date_order),
        )
        return replace(source, id=source_id, former_names=SourceNames(self._db).former().get(source_id, ()))

    def records(self, ids: Collection[int] | None = None, with_earlier: bool = False) -> dict[int, Record]:
        """Return the records with these ids, or all, by id. Their consent values are what their entries say."""
        where, parameters = self._scope.where("id", ids)
        rows = self._db.rows(
            f"SELECT id, source_id, key, cells, as_of, imported_in, seen_in, retired FROM records {where} ORDER BY id",
            *parameters,
        )
        batches = (rows[start : start + _BATCH] for start in range(0, len(rows), _BATCH))
        records = {record.id: record for batch in batches for record in self._as_records(batch)}
        where, parameters = self._scope.where("record_id", ids)
        for record, field, is_lifted in self._consent(where or "WHERE record_id > 0", *parameters):
            if record in records and (cell := consent_as_listed(records[record].values.get(field, ""), is_lifted)):
                records[record].values[field] = cell
        if with_earlier:
            rows = self._db.rows(
                f"""SELECT records.id, source_id, key, old.cells, old.as_of, old.imported_in, old.seen_in, retired
                FROM earlier_versions AS old JOIN records ON records.id = record_id
                JOIN actions ON actions.id = superseded_in AND undone_by IS NULL {where} ORDER BY old.rowid""",
                *parameters,
            )
            for version in self._as_records(rows):
                records[version.id].earlier = [*records[version.id].earlier, version]
        return records

    def packed_cells(self, touched_after: int = 0, below: int | None = None) -> Iterator[PackedCells]:
        """Yield, in batches, the cells of the records that changed after an action, or of all, with ids `below` one."""
        sources, ids = {source.id: source for source in self.sources()}, self.touched_after(touched_after)
        ids = [each for each in ids if each < below] if below else ids
        sql = f"""SELECT source_id, json_group_array(id), {_ROWS_OF_CELLS}
            FROM records WHERE id {IN_LIST} GROUP BY source_id"""
        for start in range(0, len(ids), _BATCH):
            for source, *columns in self._db.rows(sql, listed(ids[start : start + _BATCH])):
                yield PackedCells(sources[source], *columns)

    def packed(self, ids: Collection[int]) -> PackedRecords:
        """Return records in the form that is handed to the helper process."""
        sources, wanted = {source.id: source for source in self.sources()}, listed(ids)
        about = ", ".join(f"json_group_array({each})" for each in ("id", "key", "as_of", "imported_in", "retired"))
        sql = f"SELECT source_id, {about}, {_ROWS_OF_CELLS} FROM records WHERE id {IN_LIST} GROUP BY source_id"
        return PackedRecords(
            [PackedSource(sources[source], *columns) for source, *columns in self._db.rows(sql, wanted)],
            self._consent(f"WHERE record_id {IN_LIST}", wanted),
        )

    def touched_after(self, action: int) -> list[int]:
        """Return the records whose values, or how they are read, changed after an action."""
        return self._db.ids(f"SELECT id FROM records WHERE touched_in > ? AND {self._scope.has('id')}", action)

    def count(self, touched_after: int = 0) -> int:
        """Return the number of records that changed after an action, or of all."""
        where = self._scope.where("id", None)[0]
        where = f"{where} {'AND' if where else 'WHERE'} touched_in > ?" if touched_after else where
        return int(self._db.value(f"SELECT count(*) FROM records {where}", *filter(None, [touched_after])))

    def states(self, ids: Collection[int] | None = None) -> list[RecordState]:
        """Return what the resolver needs to know of these records, or of all, in order of id."""
        return list(map(RecordState._make, self.packed_states(ids).unpacked()))

    def packed_states(self, ids: Collection[int] | None) -> PackedRows:
        """Return what `states` does, packed."""
        where, parameters = self._scope.where("records.id", ids)
        columns = ("records.id", "name", f"entered_in <= {_LAST_MATCH}", "replaced_in")
        tables = f"records CROSS JOIN sources ON sources.id = source_id {where} ORDER BY records.id"
        return packed_rows(self._db, columns, tables, *parameters)

    def cells(self, ids: Collection[int]) -> dict[int, list[str]]:
        """Return the cells of records, by id."""
        rows = self._db.rows(f"SELECT id, cells FROM records WHERE id {IN_LIST}", listed(ids))
        return {record: json.loads(cells) for record, cells in rows}

    def stored_rows(self, source: Source, ranges: Collection[tuple[str, str]] | None = None) -> list[StoredRow]:
        """Return a source's records: all, or those whose key is at least a range's start and less than its end."""
        in_ranges = """id IN (SELECT records.id FROM json_each(?2) CROSS JOIN records ON source_id = ?1
            AND records.key >= json_extract(value, '$[0]') AND records.key < json_extract(value, '$[1]'))"""
        where, parameters = ("source_id = ?1", []) if ranges is None else (in_ranges, [as_json(list(ranges))])
        rows = self._db.rows(
            f"SELECT id, key, cells, retired, as_of FROM records WHERE {where} ORDER BY id", source.id, *parameters
        )
        return [
            StoredRow(id_, key, json.loads(cells), bool(retired), as_of) for id_, key, cells, retired, as_of in rows
        ]

    def sample_rows(self, source: Source, most: int) -> list[list[str]]:
        """Return the cells of at most `most` records, spread over the source."""
        step = self._db.value("SELECT count(*) FROM records WHERE source_id = ?", source.id) // most + 1
        ids = self._db.ids("SELECT id FROM records WHERE source_id = ? AND id % ? = 0", source.id, step)
        return list(self.cells(ids).values())

    def first_records(self, source: Source, most: int) -> list[int]:
        """Return the first few of a source's records that are in use, in order of key."""
        sql = "SELECT id FROM records WHERE source_id = ? AND NOT retired ORDER BY key LIMIT ?"
        return self._db.column(sql, source.id, most)

    def with_earlier_versions(self, touched_after: int) -> list[int]:
        """Return the records that changed after an action and have an earlier version."""
        sql = "SELECT id FROM records WHERE touched_in > ? AND id IN (SELECT record_id FROM earlier_versions)"
        return self._db.ids(f"{sql} AND {self._scope.has('id')}", touched_after)

    def find(self, source: str, key: str) -> int | None:
        """Return the id of the record with a key in a source, or None."""
        found: int | None = self._db.value(
            "SELECT records.id FROM records JOIN sources ON sources.id = source_id WHERE name = ? AND key = ?",
            source,
            key,
        )
        return found

    def successor(self, record: int) -> int | None:
        """Return the record that a withdrawn record's id leads to, or None."""
        found: int | None = self._db.value("SELECT successor FROM successors WHERE record_id = ?", record)
        return found

    def last_id(self) -> int:
        """Return the highest record id ever given, or 0."""
        return int(self._db.value("SELECT seq FROM sqlite_sequence WHERE name = 'records'") or 0)

    def ids(self) -> Numbers:
        """Return every record's id, in order."""
        where = self._scope.where("id", None)[0]
        return np.sort(whole_numbers(self._db, ["id"], f"records INDEXED BY records_by_touch {where}")[0])

    def never_matched(self) -> Numbers:
        """Return the records that arrived after the last match."""
        is_new = f"touched_in > {_LAST_MATCH} AND entered_in > {_LAST_MATCH}"
        return whole_numbers(self._db, ["id"], f"records WHERE {is_new} AND {self._scope.has('id')}")[0]

    def replaced(self) -> list[int]:
        """Return the records whose key has passed to another person."""
        return self._db.column(f"SELECT id FROM records WHERE replaced_in AND {self._scope.has('id')}")

    def awaiting_match(self) -> list[int]:
        """Return the records that arrived or changed after the last match."""
        return self._db.ids(f"SELECT id FROM records WHERE touched_in > {_LAST_MATCH} AND {self._scope.has('id')}")

    def any_await_match(self, among: Collection[int] | None = None) -> bool:
        """Return whether any of these records, or any of any kind, arrived or changed after the last match."""
        where, parameters = where_in("id", among)
        sql = f"SELECT 1 FROM (SELECT touched_in FROM records {where}) WHERE touched_in > {_LAST_MATCH} LIMIT 1"
        return bool(self._db.value(sql, *parameters))

    def mark_all_matched(self) -> None:
        """Note that the current action has matched every record of every kind."""
        settings.put(self._db, "matched_in", self._db.value(f"SELECT {THIS_ACTION}"))

    def counts_by_source(self) -> dict[int, int]:
        """Return the number of records, by source id."""
        return dict(self._db.rows("SELECT source_id, count(*) FROM records GROUP BY source_id"))

    def _consent(self, where: str, *parameters: object) -> list[tuple[int, str, bool]]:
        """Return (record, field, whether lifted). Lifted entries come first, so that one in force has the last word."""
        sql = f"SELECT record_id, reason, min(removed_in IS NOT NULL) FROM listed_entries {where}"
        return [
            (record, CONSENT_OF_REASON[reason], bool(is_lifted))
            for record, reason, is_lifted in self._db.rows(f"{sql} GROUP BY 1, 2 ORDER BY 3 DESC", *parameters)
            if reason in CONSENT_OF_REASON
        ]

    def _as_records(self, rows: list[Any]) -> list[Record]:
        sources = {source.id: source for source in self.sources()} if rows else {}
        actions = listed({action for row in rows for action in row[5:7]})
        day_of = dict(self._db.rows(f"SELECT id, date(at, 'localtime') FROM actions WHERE id {IN_LIST}", actions))
        records = []
        every_row = json.loads(f"[{','.join(row[3] for row in rows)}]")
        for (record, source_id, key, _, as_of, imported_in, seen_in, retired), cells in zip(
            rows, every_row, strict=True
        ):
            source = sources[source_id]
            origin = (record, source.name, key, source.values(cells), as_of, imported_in, retired == 1, source.region)
            dates = (source.date_order or "mdy", day_of[imported_in], day_of[seen_in])
            records.append(Record(*origin, *dates, (), cells, (), source.original_name))
        return records
