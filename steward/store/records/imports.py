"""What each import did, and undoing and redoing it."""

import json
from collections.abc import Iterable
from typing import Any

from steward.model.sources import Source
from steward.model.taken_files import Reading
from steward.store.connectors.taken_files import stored_reading
from steward.store.database.sql import IN_LIST, THIS_ACTION, as_json, listed
from steward.store.database.sql_runner import SqlRunner

_SOURCE_ROW = "json_array(columns, id_column, region, date_order)"
_NO_SOURCE = as_json(["[]", None, "US", None])
_LIVE = "imports JOIN actions ON actions.id = action_id AND undone_by IS NULL"


class Imports:
    """Each imported file's report and set-aside rows, and what is needed to undo or redo its import."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def source_settings(self, name: str) -> str:
        """Return a source's present settings as JSON, which `add` keeps so that an undo can put them back."""
        return str(self._db.value(f"SELECT {_SOURCE_ROW} FROM sources WHERE name = ?", name) or _NO_SOURCE)

    def add(
        self,
        action: int,
        source: Source,
        before: str,
        path: str,
        report: dict[str, Any],
        set_aside: Iterable[tuple[int, str, list[str]]],
        reading: Reading | None,
    ) -> None:
        """Store one imported file. `before` is from `source_settings`, and `set_aside` has (line, reason, cells)."""
        follows = f"SELECT coalesce(max(action_id), 0) FROM {_LIVE} WHERE source_id = ?2 AND action_id < ?1"
        import_id = self._db.run(
            f"""INSERT INTO imports (action_id, source_id, follows, path, report, other_source, reading)
            VALUES (?1, ?2, ({follows}), ?3, ?4, ?5, ?6)""",
            *(action, source.id, path, as_json(report), before, stored_reading(reading)),
        )
        self._db.run_many(
            "INSERT INTO set_aside_rows VALUES (?, ?, ?, ?)",
            ((import_id, line, reason, as_json(cells)) for line, reason, cells in set_aside),
        )

    def latest(self) -> dict[int, tuple[str, dict[str, Any]]]:
        """Return the time and report of each source's last import in force, by source id."""
        rows = self._db.rows(f"SELECT source_id, at, report FROM {_LIVE} ORDER BY imports.id")
        return {source: (at, json.loads(report)) for source, at, report in rows}

    def columns_before(self, action: int) -> set[tuple[int, str]]:
        """Return (source id, header) for every column that was imported before an action."""
        sql = f"SELECT source_id, header.key FROM {_LIVE}, json_each(report, '$.mapping') AS header WHERE action_id < ?"
        return set(self._db.rows(sql, action))

    def set_aside_rows(self) -> list[tuple[str, int, str, list[str]]]:
        """Return (source, line, reason, cells) for the rows that each source's last import set aside."""
        rows = self._db.rows(
            f"""SELECT name, line, reason, cells FROM set_aside_rows JOIN imports AS own ON own.id = import_id
            JOIN sources ON sources.id = own.source_id
            WHERE own.action_id = (SELECT max(action_id) FROM {_LIVE} WHERE imports.source_id = sources.id)"""
        )
        return [(name, line, reason, json.loads(cells)) for name, line, reason, cells in rows]

    def paths(self) -> list[str]:
        """Return the path of every file that was imported, or noted by `add_loaded_file`."""
        return self._db.column("SELECT path FROM imports UNION SELECT path FROM list_files")

    def add_loaded_file(self, action: int, path: str, reading: Reading | None = None, list_name: str = "") -> None:
        """Note a file of entries or pairs that was loaded, so that no export is written over it."""
        self._db.run("INSERT INTO list_files VALUES (?, ?, ?, ?)", action, path, stored_reading(reading), list_name)

    def successors(self) -> dict[int, int]:
        """Return the record that each withdrawn id leads to."""
        return dict(self._db.rows("SELECT record_id, successor FROM successors"))

    def built_on(self, action: int) -> list[int]:
        """Return the later imports of the same sources that are in force."""
        sources = "SELECT source_id FROM imports WHERE action_id = ?1"
        sql = f"SELECT DISTINCT action_id FROM {_LIVE} WHERE action_id > ?1 AND source_id IN ({sources}) ORDER BY 1"
        return self._db.column(sql, action)

    def cannot_be_redone(self, action: int) -> bool:
        """Return whether an undone import cannot be redone, because its sources are not as it found them."""
        last = f"SELECT coalesce(max(action_id), 0) FROM {_LIVE} WHERE source_id = own.source_id"
        sql = f"SELECT count(*) FROM imports AS own WHERE action_id = ? AND follows != ({last})"
        return bool(self._db.value(sql, action))

    def records_created(self, action: int) -> list[int]:
        """Return the records that an import created, or none if it is undone."""
        return self._db.column("SELECT id FROM records WHERE created_in = ?", action)

    def records_kept(self, action: int) -> list[int]:
        """Return the records that undoing an import would change back, or redoing it would change or add."""
        return self._db.column("SELECT id FROM other_records WHERE action_id = ?", action)

    def switch(self, action: int, undoing: bool) -> None:
        """Undo or redo an import, by swapping its records and sources with their stored other states."""
        ids = listed({*self.records_created(action), *self.records_kept(action)})
        # A negative action keeps the outgoing rows apart from the incoming ones until the swap is done.
        self._db.run(f"INSERT INTO other_records SELECT -?, * FROM records WHERE id {IN_LIST}", action, ids)
        self._db.run(f"DELETE FROM records WHERE id {IN_LIST}", ids)
        self._db.run(
            f"""INSERT INTO records SELECT id, source_id, key, cells, as_of, imported_in, created_in, seen_in, retired,
            replaced_in, iif(created_in = ?1, {THIS_ACTION}, entered_in), {THIS_ACTION}
            FROM other_records WHERE action_id = ?1""",
            action,
        )
        self._db.run("DELETE FROM other_records WHERE action_id = ?", action)
        self._db.run("UPDATE other_records SET action_id = ?1 WHERE action_id = -?1", action)
        files = self._db.rows("SELECT id, source_id, other_source FROM imports WHERE action_id = ? ORDER BY id", action)
        for file, source, other in reversed(files) if undoing else files:
            self._db.run(
                f"UPDATE imports SET other_source = (SELECT {_SOURCE_ROW} FROM sources WHERE id = ?) WHERE id = ?",
                source,
                file,
            )
            self._db.run(
                "UPDATE sources SET columns = ?, id_column = ?, region = ?, date_order = ? WHERE id = ?",
                *json.loads(other),
                source,
            )

    def set_successors(self, successors: dict[int, int]) -> None:
        """Store the record that each withdrawn id leads to."""
        self._db.run_many("INSERT OR REPLACE INTO successors VALUES (?, ?)", successors.items())
