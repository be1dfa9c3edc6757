"""Sources, imports and records."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from steward.entities import RecordState
from steward.kinds import Kind
from steward.records import Record
from steward.sources import Source, SourceColumn
from steward.store.connection import IN_LIST, Connection, listed, where_in

_as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class StoredRow(NamedTuple):
    id: int
    key: str
    cells: list[str]
    retired: bool
    as_of: str


class Facts:
    def __init__(self, db: Connection, kind: Kind) -> None:
        self._db, self._kind = db, kind

    def sources(self) -> list[Source]:
        rows = self._db.rows("SELECT name, columns, id_column, region, date_order, id FROM sources ORDER BY id")
        return [
            Source(name, self._kind, [SourceColumn(*column) for column in json.loads(columns)], *rest)
            for name, columns, *rest in rows
        ]

    def save_source(self, source: Source) -> Source:
        source_id = self._db.value(
            """INSERT INTO sources (name, columns, id_column, region, date_order) VALUES (?1, ?2, ?3, ?4, ?5)
            ON CONFLICT (name) DO UPDATE SET columns = ?2, id_column = ?3, region = ?4, date_order = ?5 RETURNING id""",
            *(source.name, _as_json(source.columns), source.id_column, source.region, source.date_order),
        )
        return replace(source, id=source_id)

    def records(self, ids: Collection[int] | None = None) -> dict[int, Record]:
        where, parameters = where_in("id", ids)
        rows = self._db.rows(
            f"SELECT id, source_id, key, cells, as_of, imported_in, retired FROM records {where} ORDER BY id",
            *parameters,
        )
        records = {record.id: record for record in self._as_records(rows)}
        where, parameters = where_in("record_id", ids)
        for record, field, cell in self._db.rows(f"SELECT record_id, field, cell FROM opt_outs {where}", *parameters):
            records[record].values[field] = cell
        return records

    def earlier_versions(self, ids: Collection[int]) -> list[Record]:
        rows = self._db.rows(
            f"""SELECT id, source_id, key, old.cells, old.as_of, old.imported_in, retired
            FROM earlier_versions AS old JOIN records ON id = record_id WHERE id {IN_LIST} ORDER BY old.rowid""",
            listed(ids),
        )
        return self._as_records(rows)

    def states(self, ids: Collection[int] | None = None) -> list[RecordState]:
        where, parameters = where_in("records.id", ids)
        rows = self._db.rows(
            f"""SELECT records.id, name, ever_matched, replaced_in FROM records JOIN sources ON sources.id = source_id
            {where} ORDER BY records.id""",
            *parameters,
        )
        return list(map(RecordState._make, rows))

    def stored_rows(self, source: Source) -> list[StoredRow]:
        rows = self._db.rows(
            "SELECT id, key, cells, retired, as_of FROM records WHERE source_id = ? ORDER BY id", source.id
        )
        return [
            StoredRow(id_, key, json.loads(cells), bool(retired), as_of) for id_, key, cells, retired, as_of in rows
        ]

    def find(self, source: str, key: str) -> int | None:
        found: int | None = self._db.value(
            "SELECT records.id FROM records JOIN sources ON sources.id = source_id WHERE name = ? AND key = ?",
            source,
            key,
        )
        return found

    def add(self, source: Source, action: int, rows: Sequence[tuple[str, list[str], str]]) -> list[int]:
        """Add rows of (key, cells, date), and return their record ids."""
        first = (self._db.value("SELECT seq FROM sqlite_sequence WHERE name = 'records'") or 0) + 1
        self._db.run_many(
            "INSERT INTO records (id, source_id, key, cells, as_of, imported_in) VALUES (?, ?, ?, ?, ?, ?)",
            ((first + n, source.id, key, _as_json(cells), as_of, action) for n, (key, cells, as_of) in enumerate(rows)),
        )
        return list(range(first, first + len(rows)))

    def add_versions(self, action: int, rows: Sequence[tuple[int, list[str], str]]) -> None:
        """Give records new (id, cells, date), keeping what they had."""
        self._db.run(
            f"INSERT INTO earlier_versions SELECT id, cells, as_of, imported_in FROM records WHERE id {IN_LIST}",
            listed(row[0] for row in rows),
        )
        self._db.run_many(
            "UPDATE records SET cells = ?, as_of = ?, imported_in = ?, awaits_match = 1 WHERE id = ?",
            ((_as_json(cells), as_of, action, record) for record, cells, as_of in rows),
        )

    def reread(self, dates: Iterable[tuple[str, int]]) -> None:
        """Note that records are now read another way, with their new (date, id)."""
        self._db.run_many("UPDATE records SET as_of = ?, awaits_match = 1 WHERE id = ?", dates)

    def set_retired(self, ids: Collection[int], retired: bool) -> None:
        self._db.run(f"UPDATE records SET retired = ? WHERE id {IN_LIST}", retired, listed(ids))

    def mark_replaced(self, ids: Collection[int], action: int) -> None:
        self._db.run(f"UPDATE records SET replaced_in = ? WHERE id {IN_LIST}", action, listed(ids))

    def add_opt_outs(self, action: int, refusals: Iterable[tuple[int, str, str]]) -> None:
        self._db.run_many("INSERT OR IGNORE INTO opt_outs VALUES (?, ?, ?, ?)", ((*each, action) for each in refusals))

    def opted_out(self, field: str) -> list[int]:
        return self._db.column("SELECT record_id FROM opt_outs WHERE field = ?", field)

    def refused_fields(self) -> list[str]:
        return self._db.column("SELECT DISTINCT field FROM opt_outs")

    def awaiting_match(self) -> list[int]:
        return self._db.column("SELECT id FROM records WHERE awaits_match")

    def mark_all_matched(self) -> None:
        self._db.run("UPDATE records SET awaits_match = 0, ever_matched = 1 WHERE awaits_match")

    def counts_by_source(self) -> dict[int, int]:
        return dict(self._db.rows("SELECT source_id, count(*) FROM records GROUP BY source_id"))

    def log_import(
        self,
        action: int,
        source: Source,
        path: str,
        report: dict[str, Any],
        set_aside: Iterable[tuple[int, str, list[str]]],
    ) -> None:
        import_id = self._db.run(
            "INSERT INTO imports (action_id, source_id, path, report) VALUES (?, ?, ?, ?)",
            *(action, source.id, path, _as_json(report)),
        )
        self._db.run_many(
            "INSERT INTO set_aside_rows VALUES (?, ?, ?, ?)",
            ((import_id, line, reason, _as_json(cells)) for line, reason, cells in set_aside),
        )

    def last_imports(self) -> dict[int, tuple[str, dict[str, Any]]]:
        """By source, when it was last imported, and that import's report."""
        rows = self._db.rows(
            """SELECT source_id, at, report FROM imports JOIN actions ON actions.id = action_id
            WHERE imports.id IN (SELECT max(id) FROM imports GROUP BY source_id)"""
        )
        return {source: (at, json.loads(report)) for source, at, report in rows}

    def set_aside_rows(self) -> list[tuple[str, int, str, list[str]]]:
        """(source, line, reason, cells) of the rows that each source's last import set aside."""
        rows = self._db.rows(
            """SELECT name, line, reason, cells FROM set_aside_rows JOIN imports ON imports.id = import_id
            JOIN sources ON sources.id = source_id
            WHERE action_id = (SELECT max(action_id) FROM imports AS last WHERE last.source_id = sources.id)"""
        )
        return [(name, line, reason, json.loads(cells)) for name, line, reason, cells in rows]

    def imported_paths(self) -> list[str]:
        return self._db.column("SELECT DISTINCT path FROM imports")

    def _as_records(self, rows: list[Any]) -> list[Record]:
        sources = {source.id: source for source in self.sources()}
        records = []
        for record_id, source_id, key, cells, as_of, imported_in, retired in rows:
            source = sources[source_id]
            values = source.values(json.loads(cells))
            records.append(
                Record(
                    record_id,
                    source.name,
                    key,
                    values,
                    as_of,
                    imported_in,
                    bool(retired),
                    source.region,
                    source.date_order or "mdy",
                )
            )
        return records
