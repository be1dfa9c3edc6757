"""Deleting every trace of some records."""

import json
from collections.abc import Callable, Collection
from pathlib import Path
from typing import NamedTuple

from steward.model.actions import ActionType
from steward.model.kinds import Kind
from steward.model.records import Record
from steward.model.sources import Source
from steward.store import settings
from steward.store.facts import parse_source
from steward.store.sql import IN_LIST, as_json, in_types, listed
from steward.store.sql_runner import SqlRunner
from steward.support.wording import ERASED

CHORES: tuple[settings.Chore, ...] = ("purge", "scrub")

_BY_RECORD = ("earlier_versions", "judged_records", "held_records", "successors")
_FREE_TEXT = {
    "actions": ("summary", "note"),
    "imports": ("path",),
    "connections": ("query",),
    "exports": ("path",),
    "list_files": ("path",),
    "backups": ("path",),
    "snapshots": ("name",),
    "entries": ("note", "origin", "list"),
    "entry_cells": ("value",),
    "meanings": ("value",),
}
_LABELS = (
    ("actions", "summary"),
    ("actions", "note"),
    ("entries", "note"),
    ("snapshots", "name"),
    ("meanings", "value"),
)


class StrayRow(NamedTuple):
    table: str
    row: int
    record: int
    """The record that it is an old version of, or 0."""
    cells: list[str]


class UndoneRow(NamedTuple):
    source: Source
    record: int
    key: str
    cells: list[str]
    is_withdrawn: bool
    """Whether its record went with the import."""
    changed_hands: bool
    """Whether it put another person under a known id."""

    def as_record(self) -> Record:
        return Record(
            self.record, self.source.name, self.key, self.source.values(self.cells), region=self.source.region
        )


class Eraser:
    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def withdrawn_rows(self) -> list[tuple[int, list[str]]]:
        """(record, cells) of the records that only undone imports had."""
        rows = self._db.rows("SELECT id, cells FROM other_records WHERE id NOT IN (SELECT id FROM records)")
        return [(record, json.loads(cells)) for record, cells in rows]

    def undone_rows(self, kind: Kind) -> list[UndoneRow]:
        """What undone imports brought, read by the columns that their sources had then."""
        undone = self._db.rows(
            """SELECT action_id, source_id, name, kind, other_source FROM imports JOIN sources ON sources.id = source_id
            JOIN actions ON actions.id = action_id WHERE undone_by IS NOT NULL ORDER BY imports.id"""
        )
        sources = {
            (action, source): parse_source(name, kind_name, *json.loads(rest))
            for action, source, name, kind_name, rest in undone
        }
        rows = self._db.rows(
            """SELECT action_id, source_id, other.id, key, cells, other.id NOT IN (SELECT id FROM records),
            replaced_in = action_id FROM other_records AS other JOIN actions ON actions.id = action_id
            WHERE undone_by IS NOT NULL ORDER BY other.id, action_id"""
        )
        return [
            UndoneRow(sources[action, source], record, key, json.loads(cells), bool(is_withdrawn), bool(changed_hands))
            for action, source, record, key, cells, is_withdrawn, changed_hands in rows
        ]

    def stray_rows(self, records: Collection[int]) -> list[StrayRow]:
        """Rows outside the records that could be the same person's: set aside, or under an id that changed hands."""
        changed_hands = f"""(SELECT id FROM (SELECT id FROM records WHERE replaced_in
            UNION SELECT id FROM other_records WHERE replaced_in) WHERE id NOT {IN_LIST})"""
        rows = self._db.rows(
            f"""SELECT 'set_aside_rows', rowid, 0, cells FROM set_aside_rows
            UNION ALL SELECT 'earlier_versions', rowid, record_id, cells FROM earlier_versions
                WHERE record_id IN {changed_hands}
            UNION ALL SELECT 'other_records', rowid, id, cells FROM other_records WHERE id IN {changed_hands}""",
            *[listed(records)] * 2,
        )
        return [StrayRow(table, row, record, json.loads(cells)) for table, row, record, cells in rows]

    def delete_strays(self, rows: Collection[StrayRow]) -> None:
        for row in rows:
            self._db.run(f"DELETE FROM {row.table} WHERE rowid = ?", row.row)

    def delete_records(self, records: Collection[int]) -> None:
        ids, gone = listed(records), set(records)
        self._drop_from_judgements(gone)
        self._drop_from_locks(gone)
        for table, column in (
            *((name, "record_id") for name in _BY_RECORD),
            ("records", "id"),
            ("other_records", "id"),
        ):
            self._db.run(f"DELETE FROM {table} WHERE {column} {IN_LIST}", ids)
        for table in ("pairs", "loaded_pairs"):
            self._db.run(f"DELETE FROM {table} WHERE left {IN_LIST} OR right {IN_LIST}", ids, ids)
        for table in ("spot_checks", "snapshot_rows"):
            self._db.run(
                f"DELETE FROM {table} WHERE EXISTS (SELECT 1 FROM json_each(members) WHERE value {IN_LIST})", ids
            )

    def blank_actions(self, actions: Collection[int]) -> None:
        self._db.run(
            f"UPDATE actions SET summary = ?, note = '' WHERE id {IN_LIST}", f"About {ERASED}.", listed(actions)
        )

    def locks_touching(self, records: Collection[int]) -> list[int]:
        return self._db.column(f"SELECT DISTINCT lock_id FROM held_records WHERE record_id {IN_LIST}", listed(records))

    def blank_unused_locks(self, values: Collection[str], locks: Collection[int]) -> None:
        """A value may have been picked from them while they were merged with someone else."""
        self._db.run(
            f"""UPDATE lock_changes SET value = ? WHERE id {IN_LIST} AND value {IN_LIST}
            AND id NOT IN (SELECT id FROM live_locks)""",
            *(ERASED, listed(locks), listed(values)),
        )

    def retire_empty_actions(self, actions: Collection[int]) -> None:
        """A decision with nothing left in it can no longer be undone."""
        self._db.run(
            f"""UPDATE actions SET type = ? WHERE id {IN_LIST}
            AND type NOT {in_types(ActionType.UNDO, ActionType.REDO)} AND id NOT IN (
            SELECT action_id FROM judgements WHERE groups != '[]' UNION SELECT action_id FROM lock_changes
            UNION SELECT action_id FROM entries UNION SELECT action_id FROM entry_repeats
            UNION SELECT action_id FROM entry_removals UNION SELECT action_id FROM meanings)""",
            ActionType.ERASED,
            listed(actions),
        )

    def rewrite_text(self, without_them: Callable[[str], str]) -> None:
        """Pass all free text through a function: the log, paths, import reports, and locks no longer in force."""
        for table, columns in _FREE_TEXT.items():
            for column in columns:
                self._rewrite(table, column, without_them)
        self._rewrite(
            "lock_changes", "value", without_them, "value IS NOT NULL AND id NOT IN (SELECT id FROM live_locks)"
        )

        def in_report(text: str) -> str:
            report = json.loads(text)
            return as_json(
                report | {"file": without_them(report["file"]), "notes": list(map(without_them, report["notes"]))}
            )

        self._rewrite("imports", "report", in_report)

    def rewrite_labels(self, without_them: Callable[[str], str]) -> None:
        """Pass through a function the text that only people read, and the names of exported files."""
        for table, column in _LABELS:
            self._rewrite(table, column, without_them)
        self._rewrite(
            "exports", "path", lambda path: path.removesuffix(Path(path).name) + without_them(Path(path).name)
        )

    def rewrite_rules(self, without_them: Callable[[str], str]) -> None:
        for table in ("rule_changes", "model"):
            self._rewrite(table, "rules", without_them)

    def is_due(self, chore: settings.Chore) -> bool:
        return settings.is_set(self._db, chore)

    def set_due(self, chore: settings.Chore, due: bool) -> None:
        if due:
            settings.put(self._db, chore)
        else:
            settings.delete(self._db, chore)

    def _rewrite(self, table: str, column: str, change: Callable[[str], str], where: str = "1") -> None:
        rows = self._db.rows(f"SELECT rowid, {column} FROM {table} WHERE {where}")
        changed = [(new, row) for row, old in rows if (new := change(old)) != old]
        self._db.run_many(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", changed)

    def _drop_from_judgements(self, gone: set[int]) -> None:
        touching = f"SELECT judgement_id FROM judged_records WHERE record_id {IN_LIST}"
        for judgement, groups, approved in self._db.rows(
            f"SELECT id, groups, approved FROM judgements WHERE id IN ({touching})", listed(gone)
        ):
            sides = {n: group for n, group in enumerate(json.loads(groups)) if not gone.issuperset(group)}
            digests: list[dict[str, str]] = [
                each if gone.isdisjoint(sides[n]) else {} for n, each in enumerate(json.loads(approved)) if n in sides
            ]
            rest = [[record for record in group if record not in gone] for group in sides.values()]
            self._db.run(
                "UPDATE judgements SET groups = ?, approved = ? WHERE id = ?", listed(rest), listed(digests), judgement
            )

    def _drop_from_locks(self, gone: set[int]) -> None:
        touching = f"SELECT lock_id FROM held_records WHERE record_id {IN_LIST}"
        for lock, anchor, holds in self._db.rows(
            f"SELECT id, record_id, holds FROM lock_changes WHERE id IN ({touching})", listed(gone)
        ):
            if anchor in gone:
                self._db.run("DELETE FROM held_records WHERE lock_id = ?", lock)
                self._db.run("DELETE FROM lock_changes WHERE id = ?", lock)
            else:
                rest = listed(record for record in json.loads(holds) if record not in gone)
                self._db.run("UPDATE lock_changes SET holds = ? WHERE id = ?", rest, lock)
