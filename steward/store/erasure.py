"""Deleting a person from every table, by the roles that `tables.py` gives the columns."""

import json
from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from steward.model.actions import ActionType
from steward.model.records import Record
from steward.model.sources import Source
from steward.store.database import settings
from steward.store.database.sql import IN_LIST, as_json, in_types, listed
from steward.store.database.sql_runner import SqlRunner
from steward.store.records.facts import parse_source
from steward.store.records.source_names import SourceNames
from steward.store.tables import ROLES, Role, columns_with, select_cells
from steward.support.wording import ERASED

if TYPE_CHECKING:
    from sqlite_utils.db import ForeignKey

CHORES: tuple[settings.Chore, ...] = ("purge", "scrub")
"""The chores that an erasure leaves."""

_UNUSED_LOCK = "id NOT IN (SELECT id FROM live_locks)"


class OtherRow(NamedTuple):
    """An imported row that may be about someone other than any record: see `Eraser.other_rows`."""

    table: str
    row: int
    record: int
    """The record that it is an old version of, or 0."""
    cells: list[str]


class UndoneRow(NamedTuple):
    """A row that an undone import brought."""

    source: Source
    record: int
    key: str
    cells: list[str]
    is_withdrawn: bool
    """Whether its record went with the import."""
    changed_hands: bool
    """Whether it put another person under a known id."""

    def as_record(self) -> Record:
        """Return the row as a record, with its values read by its source's columns."""
        source, values = self.source, self.source.values(self.cells)
        return Record(
            self.record, source.name, self.key, values, region=source.region, original_source=source.original_name
        )


class Eraser:
    """The queries and writes that make up an erasure. The caller decides who is erased."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def withdrawn_rows(self) -> list[tuple[int, list[str]]]:
        """Return (record, cells) for the records that only undone imports had."""
        rows = self._db.rows("SELECT id, cells FROM other_records WHERE id NOT IN (SELECT id FROM records)")
        return [(record, json.loads(cells)) for record, cells in rows]

    def undone_rows(self) -> list[UndoneRow]:
        """Return the rows that undone imports brought, each with its source as it was then."""
        undone = self._db.rows(
            """SELECT action_id, source_id, name, kind, other_source FROM imports JOIN sources ON sources.id = source_id
            JOIN actions ON actions.id = action_id WHERE undone_by IS NOT NULL ORDER BY imports.id"""
        )
        former = SourceNames(self._db).former()
        sources = {
            (action, source): parse_source(name, kind_name, *json.loads(rest), source, "", former.get(source, ()))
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

    def other_rows(self, records: Collection[int]) -> list[OtherRow]:
        """Return the rows that were set aside, and other versions under an id that passed to another person.

        Versions of `records` are left out, since they are deleted with those records.
        """
        changed_hands = "SELECT id FROM records WHERE replaced_in UNION SELECT id FROM other_records WHERE replaced_in"
        is_stray = f"record = 0 OR (record IN ({changed_hands}) AND record NOT {IN_LIST})"
        return [
            OtherRow(table, row, record, json.loads(cells))
            for table, column in columns_with(Role.CELLS)
            if table != "records"
            for row, record, cells in self._db.rows(
                f"SELECT * FROM ({select_cells(table, column)}) WHERE {is_stray}", listed(records)
            )
        ]

    def delete_other_rows(self, rows: Collection[OtherRow]) -> None:
        """Delete rows that `other_rows` returned in this transaction."""
        for row in rows:
            self._db.run(f"DELETE FROM {row.table} WHERE rowid = ?", row.row)

    def delete_records(self, records: Collection[int]) -> None:
        """Delete records, and take them out of every column of record ids. Entries and derived tables stay."""
        ids, gone = listed(records), set(records)
        self._drop_from_judgements(gone)
        for table, column in columns_with(Role.RECORD_ID):
            self._delete(table, f"{column} {IN_LIST}", ids)
        for table, column in columns_with(Role.RECORD_IDS):
            self._delete(table, _has_any_id(table, column), ids)

        def without_them(record_ids: str) -> str:
            return listed(each for each in json.loads(record_ids) if each not in gone)

        for table, column in columns_with(Role.SHARED_RECORD_IDS):
            self._rewrite(table, column, without_them, _has_any_id(table, column), ids)

    def blank_actions(self, actions: Collection[int]) -> None:
        """Replace the summaries and notes of actions with words that name nobody."""
        self._db.run(
            f"UPDATE actions SET summary = ?, note = '' WHERE id {IN_LIST}", f"About {ERASED}.", listed(actions)
        )

    def locks_touching(self, records: Collection[int]) -> list[int]:
        """Return the ids of the lock changes, in force or not, that hold any of the records."""
        return self._db.column(f"SELECT DISTINCT lock_id FROM held_records WHERE record_id {IN_LIST}", listed(records))

    def blank_unused_locks(self, values: Collection[str], locks: Collection[int]) -> None:
        """Blank those of the locks that have one of the values and are no longer in force.

        Such a value may have been picked from the erased person while they were merged with someone else.
        """
        self._db.run(
            f"UPDATE lock_changes SET value = ? WHERE id {IN_LIST} AND value {IN_LIST} AND {_UNUSED_LOCK}",
            *(ERASED, listed(locks), listed(values)),
        )

    def retire_empty_actions(self, actions: Collection[int]) -> None:
        """Mark as erased those of the actions that no longer decide anything, so they cannot be undone."""
        self._db.run(
            f"""UPDATE actions SET type = ? WHERE id {IN_LIST}
            AND type NOT {in_types(ActionType.UNDO, ActionType.REDO)} AND id NOT IN (
            SELECT action_id FROM judgements WHERE groups != '[]' UNION SELECT action_id FROM lock_changes
            UNION SELECT action_id FROM entries UNION SELECT action_id FROM entry_repeats
            UNION SELECT action_id FROM entry_removals UNION SELECT action_id FROM meanings
            UNION SELECT action_id FROM link_decisions UNION SELECT action_id FROM comments)""",
            ActionType.ERASED,
            listed(actions),
        )

    def rewrite_text(self, without_them: Callable[[str], str]) -> None:
        """Pass all free text through a function: labels, paths, import reports, and locks no longer in force."""

        def in_report(text: str) -> str:
            report = json.loads(text)
            return as_json(
                report | {"file": without_them(report["file"]), "notes": list(map(without_them, report["notes"]))}
            )

        self._rewrite_all(without_them, Role.TEXT, Role.LABEL, Role.EXPORT_PATH)
        self._rewrite_all(in_report, Role.IMPORT_REPORT)
        self._rewrite("lock_changes", "value", without_them, _UNUSED_LOCK)

    def rewrite_labels(self, without_them: Callable[[str], str]) -> None:
        """Pass the text that only people read, and the names of exported files, through a function."""

        def in_file_name(path: str) -> str:
            return path.removesuffix(Path(path).name) + without_them(Path(path).name)

        self._rewrite_all(without_them, Role.LABEL)
        self._rewrite_all(in_file_name, Role.EXPORT_PATH)

    def rewrite_rules(self, without_them: Callable[[str], str]) -> None:
        """Pass every stored version of the rules, as TOML, through a function."""
        self._rewrite_all(without_them, Role.RULES)

    def is_due(self, chore: settings.Chore) -> bool:
        """Return whether a chore is still to be done."""
        return settings.is_set(self._db, chore)

    def set_due(self, chore: settings.Chore, due: bool) -> None:
        """Note that a chore is to be done, or that it has been."""
        if due:
            settings.put(self._db, chore)
        else:
            settings.delete(self._db, chore)

    def _delete(self, table: str, where: str, *parameters: object) -> None:
        """Delete rows, and first the rows of other tables that refer to them."""
        for link in self._foreign_keys:
            if link.other_table == table != link.table:
                referring = f"({', '.join(link.columns)}) IN (SELECT {', '.join(link.other_columns)} FROM {table}"
                self._delete(link.table, f"{referring} WHERE {where})", *parameters)
        self._db.run(f"DELETE FROM {table} WHERE {where}", *parameters)

    @cached_property
    def _foreign_keys(self) -> list["ForeignKey"]:
        with self._db.utils() as file:
            return [link for table in ROLES for link in file.table(table).foreign_keys]

    def _rewrite_all(self, change: Callable[[str], str], *roles: Role) -> None:
        for table, column in columns_with(*roles):
            self._rewrite(table, column, change)

    def _rewrite(
        self, table: str, column: str, change: Callable[[str], str], where: str = "1", *parameters: object
    ) -> None:
        with self._db.utils() as file:
            keys = file.table(table).pks
        sql = f"SELECT {column}, {', '.join(keys)} FROM {table} WHERE {column} IS NOT NULL AND {where}"
        changed = [(new, *key) for old, *key in self._db.rows(sql, *parameters) if (new := change(old)) != old]
        by_key = " AND ".join(f"{key} = ?" for key in keys)
        self._db.run_many(f"UPDATE {table} SET {column} = ? WHERE {by_key}", changed)

    def _drop_from_judgements(self, gone: set[int]) -> None:
        """Take records out of their groups. A group that loses any also loses its approved digests."""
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


def _has_any_id(table: str, column: str) -> str:
    """Return SQL for whether a JSON list has any of the ids in one `listed` parameter."""
    return f"EXISTS (SELECT 1 FROM json_each({table}.{column}) AS each WHERE each.value {IN_LIST})"
