"""The rows that a restore carries from a later state of the workspace into a backup. No derived table is among them."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from steward.model.actions import ActionType, Trait
from steward.model.entries import Entry
from steward.store.sql import IN_LIST, listed
from steward.store.sql_runner import SqlRunner
from steward.store.tables import Role, columns_with, select_cells
from steward.support.errors import StewardError

_ACTION = "id, at, author, type, summary, note, uid"
_ENTRY = "type, value, key, reason, list, origin, date, expires, record_id, owner, note, author, id"


class LoggedAction(NamedTuple):
    id: int
    at: str
    author: str
    type: str
    summary: str
    note: str
    uid: str

    @property
    def stamp(self) -> str:
        """What tells it from the action of the same number in a copy that was worked on separately."""
        return self.uid


class RestoreTransfer:
    def __init__(self, db: SqlRunner) -> None:
        self._db = db

    def actions(self) -> Iterator[LoggedAction]:
        rows = self._db.each_row(f"SELECT {_ACTION} FROM actions ORDER BY id")
        return map(LoggedAction._make, rows)

    def add_later_action(self, action: LoggedAction) -> None:
        """Its words are dropped: an erasure could no longer tell whom they are about."""
        if Trait.SURVIVES_RESTORE not in ActionType(action.type).traits:
            action = action._replace(
                type=ActionType.TAKEN_BACK, summary=f"Taken back by a restore: {action.type}.", note=""
            )
        self._db.run(f"INSERT INTO actions ({_ACTION}) VALUES (?, ?, ?, ?, ?, ?, ?)", *action)

    def reword(self, action: LoggedAction) -> None:
        self._db.run("UPDATE actions SET summary = ?, note = ? WHERE id = ?", action.summary, action.note, action.id)

    def sequences(self) -> dict[str, int]:
        """By table, the highest id ever given."""
        return dict(self._db.rows("SELECT name, seq FROM sqlite_sequence WHERE name != 'actions'"))

    def reserve_ids(self, table: str, up_to: int) -> None:
        highest = max(up_to, self.sequences().get(table, 0))
        self._db.run("DELETE FROM sqlite_sequence WHERE name = ?", table)
        self._db.run("INSERT INTO sqlite_sequence VALUES (?, ?)", table, highest)

    def take_exports(self, later: "RestoreTransfer", actions: Collection[int]) -> None:
        """The files are still out there, so an erasure must go on naming them."""
        have = set(self._db.column("SELECT action_id FROM exports"))
        for row in later._db.each_row("SELECT * FROM exports"):
            if row[0] in actions and row[0] not in have:
                self._db.run(f"INSERT INTO exports VALUES ({', '.join('?' * len(row))})", *row)

    def take_backup_places(self, later: "RestoreTransfer") -> None:
        """By time, since an erasure may have taken a name out of a path."""
        for path, at, is_folder in later._db.each_row("SELECT path, at, is_folder FROM backups"):
            self._db.run("DELETE FROM backups WHERE at = ?", at)
            self._db.run("INSERT INTO backups VALUES (?, ?, ?)", path, at, is_folder)

    def records_created_in(self, actions: Collection[int]) -> set[int]:
        both = "SELECT id, created_in FROM records UNION ALL SELECT id, created_in FROM other_records"
        return set(self._db.column(f"SELECT id FROM ({both}) WHERE created_in {IN_LIST}", listed(actions)))

    def all_rows(self) -> Iterator[tuple[int, str]]:
        """(record or 0, cells as JSON) of every imported row that is held, in use or not."""
        every_table = " UNION ALL ".join(select_cells(*each) for each in columns_with(Role.CELLS))
        return self._db.each_row(f"SELECT record, cells FROM ({every_table})")

    def readable_entries(self) -> Iterator[Entry]:
        """From a damaged file, one at a time so that a bad page costs only its own. Lifted ones are among them."""
        highest = 0
        for sql in ("SELECT max(id) FROM entries", "SELECT seq FROM sqlite_sequence WHERE name = 'entries'"):
            highest = max([highest, *(row[0] or 0 for row in self._readable(sql, [()]))])
        ids = ((each,) for each in range(1, highest + 1))
        return (Entry(*row) for row in self._readable(f"SELECT {_ENTRY} FROM entries WHERE id = ?", ids))

    def readable_erasures(self) -> set[str]:
        starts = ((f"{each:03x}",) for each in range(16**3))
        return {row[0] for row in self._readable("SELECT hash FROM erased WHERE hash BETWEEN ?1 AND ?1 || 'g'", starts)}

    def _readable(self, sql: str, each_with: Iterable[tuple[object, ...]]) -> Iterator[Any]:
        for parameters in each_with:
            with suppress(StewardError):
                yield from self._db.rows(sql, *parameters)
