"""Opening the workspace file, and transactions on it."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sqlite_utils

from steward.errors import StewardError

APPLICATION_ID = 0x53545744  # "STWD"
FORMAT = 1
_WAIT_FOR_WRITER_SECONDS = 10

IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Takes a `listed` parameter, so that a list can be of any length."""

_PLAIN_ERRORS = {
    "SQLITE_BUSY": "is busy: another window or command is changing it. Try again when that has finished.",
    "SQLITE_FULL": "could not be saved because the disk is full. Nothing was changed.",
    "SQLITE_READONLY": "cannot be changed because it or its folder is read-only.",
    "SQLITE_CANTOPEN": "cannot be opened. Check that you may write to it and to its folder.",
    "SQLITE_IOERR": "could not be read or saved. Check the disk and its free space.",
    "SQLITE_CORRUPT": "is damaged. Restore it from a copy.",
    "SQLITE_NOTADB": "is not a Steward workspace.",
}


as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def where_in(column: str, ids: Collection[int] | None) -> tuple[str, list[str]]:
    """A WHERE clause and its parameters. None stands for every row."""
    return ("", []) if ids is None else (f"WHERE {column} {IN_LIST}", [listed(ids)])


class Connection:
    """Belongs to the thread that opened it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._plain_errors():
            raw = sqlite3.connect(path, timeout=_WAIT_FOR_WRITER_SECONDS)
            self._db = sqlite_utils.Database(raw, execute_plugins=False)

    @classmethod
    def create(cls, path: Path, settings: dict[str, str]) -> "Connection":
        try:
            # Contact lists are personal data, so only the owner may read the file.
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        except OSError as error:
            raise StewardError(f"{path} could not be created: {error.strerror}.") from error
        connection = cls(path)
        try:
            with connection.writing():
                connection._db.executescript(Path(__file__).with_name("schema.sql").read_text("utf-8"))
                connection.run(f"PRAGMA application_id = {APPLICATION_ID}")
                connection.run(f"PRAGMA user_version = {FORMAT}")
                connection.run_many("INSERT INTO settings VALUES (?, ?)", settings.items())
            return connection._configured()
        except BaseException:
            connection.close()
            path.unlink()
            raise

    @classmethod
    def open(cls, path: Path) -> "Connection":
        if not path.is_file():
            raise StewardError(f"There is no workspace at {path}.")
        connection = cls(path)
        try:
            if connection.value("PRAGMA application_id") != APPLICATION_ID:
                raise StewardError(f"{path.name} is not a Steward workspace.")
            if connection.value("PRAGMA user_version") > FORMAT:
                raise StewardError(f"{path.name} was saved by a newer Steward. Update Steward to open it.")
            return connection._configured()
        except BaseException:
            connection.close()
            raise

    @property
    def in_transaction(self) -> bool:
        return self._db.conn.in_transaction

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All or nothing. The write lock is taken first, so what is read inside cannot go stale."""
        with self._transaction("BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Several reads that see one state, whatever another window saves meanwhile."""
        with self._transaction("BEGIN"):
            yield

    @contextmanager
    def rehearsing(self) -> Iterator[None]:
        """Whatever is written inside is rolled back."""
        with self.writing():
            self.run("SAVEPOINT rehearsal")
            try:
                yield
            finally:
                # Some failures, such as a full disk, have rolled everything back already.
                if self.in_transaction:
                    self.run("ROLLBACK TO rehearsal")
                    self.run("RELEASE rehearsal")

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        with self._plain_errors():
            return self._db.execute(sql, parameters).fetchall()

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.rows(sql, *parameters)]

    def ids(self, sql: str, *parameters: object) -> list[int]:
        """Like `column` for a query of `id`, but much quicker for many rows, as they cross into Python in one piece."""
        ids: list[int] = json.loads(self.value(f"SELECT json_group_array(id) FROM ({sql})", *parameters))
        return ids

    def value(self, sql: str, *parameters: object) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    def run(self, sql: str, *parameters: object) -> int:
        """Returns the id of the row that was inserted, if any."""
        with self._plain_errors():
            return self._db.execute(sql, parameters).lastrowid or 0

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._plain_errors():
            self._db.conn.executemany(sql, rows)

    def scrub(self) -> bool:
        """Rewrite the file and empty its journal, so that nothing deleted lingers. False if a reader was in the way."""
        self.run("VACUUM")
        return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")

    def _configured(self) -> "Connection":
        for pragma in (
            "journal_mode = WAL",
            "synchronous = FULL",
            "foreign_keys = ON",
            "secure_delete = ON",
            "cache_size = -64000",
        ):
            self.rows(f"PRAGMA {pragma}")
        return self

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        if self.in_transaction:
            yield
            return
        self.run(begin)
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            self._db.rollback()
            raise

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            name = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            if name not in _PLAIN_ERRORS:
                raise
            raise StewardError(f"{self.path.name} {_PLAIN_ERRORS[name]}") from error
