"""The rows that a restore copies from a newer state of the workspace into the backup."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from steward.model.actions import ActionType, Trait
from steward.model.entries import Entry
from steward.store.database.sql import IN_LIST, listed
from steward.store.database.sql_runner import SqlRunner
from steward.store.lists import ENTRY_COLUMNS
from steward.store.tables import Role, columns_with, select_cells
from steward.support.errors import StewardError

_ACTION = "id, at, author, type, summary, note, uid"


class LoggedAction(NamedTuple):
    """A row of the history, as a restore copies it."""

    id: int
    at: str
    author: str
    type: str
    summary: str
    note: str
    uid: str


class RestoreTransfer:
    """Reads from a newer workspace what a restore must keep, and writes it into the unpacked backup."""

    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def actions(self) -> Iterator[LoggedAction]:
        """Yield the whole history, oldest first."""
        rows = self._db.each_row(f"SELECT {_ACTION} FROM actions ORDER BY id")
        return map(LoggedAction._make, rows)

    def add_later_action(self, action: LoggedAction) -> None:
        """Add an action from after the backup, as taken back unless its type survives a restore.

        One that is taken back loses its words, since an erasure could no longer tell whom they are about.
        """
        if Trait.SURVIVES_RESTORE not in ActionType(action.type).traits:
            action = action._replace(
                type=ActionType.TAKEN_BACK, summary=f"Taken back by a restore: {action.type}.", note=""
            )
        self._db.run(f"INSERT INTO actions ({_ACTION}) VALUES (?, ?, ?, ?, ?, ?, ?)", *action)

    def reword(self, action: LoggedAction) -> None:
        """Replace an action's summary and note with those given."""
        self._db.run("UPDATE actions SET summary = ?, note = ? WHERE id = ?", action.summary, action.note, action.id)

    def sequences(self) -> dict[str, int]:
        """Return the highest id ever given, by table, for all but the history."""
        return dict(self._db.rows("SELECT name, seq FROM sqlite_sequence WHERE name != 'actions'"))

    def reserve_ids(self, table: str, up_to: int) -> None:
        """Make sure that a table never gives out an id up to this one."""
        highest = max(up_to, self.sequences().get(table, 0))
        self._db.run("DELETE FROM sqlite_sequence WHERE name = ?", table)
        self._db.run("INSERT INTO sqlite_sequence VALUES (?, ?)", table, highest)

    def carry_exports(self, later: "RestoreTransfer", actions: Collection[int]) -> None:
        """Copy the notes of the exports that these actions made, so that an erasure goes on naming the files."""
        have = set(self._db.column("SELECT action_id FROM exports"))
        for row in later._db.each_row("SELECT * FROM exports"):
            if row[0] in actions and row[0] not in have:
                self._db.run(f"INSERT INTO exports VALUES ({', '.join('?' * len(row))})", *row)

    def carry_hand_outs(self, later: "RestoreTransfer", actions: Collection[int], records: Collection[int]) -> None:
        """Copy the notes of the hand-outs that these actions made, as far as they are about some records."""
        have, among = set(self._db.column("SELECT action_id FROM hand_outs")), set(records)
        for row in later._db.rows("SELECT * FROM hand_outs"):
            if row[0] in actions and row[0] not in have:
                self._db.run("INSERT INTO hand_outs VALUES (?, ?, ?, ?, ?)", *row)
                given = later._db.rows("SELECT * FROM handed_records WHERE hand_out = ?", row[0])
                self._db.run_many("INSERT INTO handed_records VALUES (?, ?, ?, ?)", [e for e in given if e[1] in among])
                held = later._db.rows(
                    "SELECT hand_out, item_id, is_question FROM held_items WHERE hand_out = ?", row[0]
                )
                self._db.run_many("INSERT INTO held_items VALUES (?, ?, ?, NULL, NULL)", held)

    def carry_backup_locations(self, later: "RestoreTransfer") -> None:
        """Copy the notes of where backups are. They are matched by time, as an erasure may reword a path."""
        for path, at, is_folder in later._db.each_row("SELECT path, at, is_folder FROM backups"):
            self._db.run("DELETE FROM backups WHERE at = ?", at)
            self._db.run("INSERT INTO backups VALUES (?, ?, ?)", path, at, is_folder)

    def records_created_in(self, actions: Collection[int]) -> set[int]:
        """Return the records that these actions created, whether undone or not."""
        both = "SELECT id, created_in FROM records UNION ALL SELECT id, created_in FROM other_records"
        return set(self._db.column(f"SELECT id FROM ({both}) WHERE created_in {IN_LIST}", listed(actions)))

    def all_rows(self) -> Iterator[tuple[int, str]]:
        """Yield (record or 0, cells as JSON) for every imported row that is held, in use or not."""
        every_table = " UNION ALL ".join(select_cells(*each) for each in columns_with(Role.CELLS))
        return self._db.each_row(f"SELECT record, cells FROM ({every_table})")

    def readable_entries(self) -> Iterator[Entry]:
        """Yield the entries that a damaged file can still give, lifted ones included.

        They are read one at a time, so that a bad page loses only the entries on it.
        """
        highest = 0
        for sql in ("SELECT max(id) FROM entries", "SELECT seq FROM sqlite_sequence WHERE name = 'entries'"):
            highest = max([highest, *(row[0] or 0 for row in self._readable(sql, [()]))])
        ids = ((each,) for each in range(1, highest + 1))
        return (Entry(*row) for row in self._readable(f"SELECT {ENTRY_COLUMNS}, id FROM entries WHERE id = ?", ids))

    def readable_erasures(self) -> set[str]:
        """Return the hashes of erased people that a damaged file can still give, read in small ranges."""
        starts = ((f"{each:03x}",) for each in range(16**3))
        return {row[0] for row in self._readable("SELECT hash FROM erased WHERE hash BETWEEN ?1 AND ?1 || 'g'", starts)}

    def _readable(self, sql: str, each_with: Iterable[tuple[object, ...]]) -> Iterator[Any]:
        for parameters in each_with:
            with suppress(StewardError):
                yield from self._db.rows(sql, *parameters)
