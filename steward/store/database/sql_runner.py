"""Running statements and transactions on an open SQLite file, with its failures put in plain words."""

import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from steward.support.errors import DamagedError, StewardError

if TYPE_CHECKING:
    import sqlite_utils

_PLAIN_WORDS = {
    "SQLITE_BUSY": "is busy: another window or command is changing it. Try again when that has finished.",
    "SQLITE_FULL": "could not be saved because the disk is full. Nothing was changed.",
    "SQLITE_READONLY": "cannot be changed because it or its folder is read-only.",
    "SQLITE_CANTOPEN": "cannot be opened. Check that you may write to it and its folder, and no other program has it.",
    "SQLITE_IOERR": "could not be read or saved. Check the disk and its free space.",
    "SQLITE_CORRUPT": "is damaged. Restore it from a backup.",
    "SQLITE_NOTADB": "is not a Steward workspace, or is damaged.",
}
_FOR_LACK_OF_MEMORY = ("SQLITE_IOERR_NOMEM", "SQLITE_IOERR_SHMMAP")


def plain_error(path: Path, code: str) -> StewardError:
    """Return the error that tells a user what one of SQLite's result codes means for a file."""
    error_type = DamagedError if code in ("SQLITE_CORRUPT", "SQLITE_NOTADB") else StewardError
    return error_type(f"{path.name} {_PLAIN_WORDS[code]}")


@contextmanager
def plain_errors(path: Path) -> Iterator[None]:
    """Raise `StewardError` in place of SQLite's errors about the file or the disk. Faults in the SQL pass through."""
    try:
        yield
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        if name in _FOR_LACK_OF_MEMORY:
            raise MemoryError from error
        code = "_".join(name.split("_")[:2])
        if code not in _PLAIN_WORDS:
            raise
        raise plain_error(path, code) from error


class _DryRunEndedError(Exception):
    pass


class SqlRunner:
    """Runs SQL on one open file, for the thread that opened it.

    Any call raises `DamagedError` if it meets damage, and `StewardError` if the file is busy or the disk fails.
    """

    def __init__(self, path: Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self.before_query: Callable[[], object] = lambda: None
        """Called before each query. It may raise, to stop a long read."""
        self.until_saved = ExitStack()
        """Closed when the transaction commits, or with the error as soon as the current write is rolled back."""
        self.after_rollback: Callable[[], object] = lambda: None
        """Called after each rollback, to clear what was cached from writes that no longer exist."""
        self.after_saving: Callable[[], object] = lambda: None
        """Called after each write has been committed. What it cannot do must not pass for a failure to save."""
        self._db = connection
        self._db.isolation_level = None  # only `writing` and `reading` begin a transaction
        self.run("PRAGMA recursive_triggers = ON")
        self._real_path, self._stat_when_opened = path.resolve(), path.stat()
        self._has_begun = False

    @property
    def in_transaction(self) -> bool:
        """Return whether SQLite has a transaction open."""
        return self._db.in_transaction

    @property
    def is_displaced(self) -> bool:
        """Return whether the file has been moved, deleted or replaced since it was opened."""
        try:
            return not os.path.samestat(self._stat_when_opened, self._real_path.stat())
        except OSError:
            return True

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Save all of the block's writes or none, even inside another write. Raise `StewardError` if displaced.

        The write lock is taken first, so what the block reads cannot go stale.
        """
        with self._savepoint() if self._has_begun else self._transaction("BEGIN IMMEDIATE"):
            if self.is_displaced:
                raise StewardError(f"{self.path.name} was moved, replaced or deleted, so nothing was saved.")
            yield
        if not self._has_begun:
            with suppress(StewardError):
                self.after_saving()

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Let the block's reads see one state, whatever another window saves meanwhile."""
        with nullcontext() if self._has_begun else self._transaction("BEGIN"):
            yield

    @contextmanager
    def dry_run(self) -> Iterator[None]:
        """Let the block write, then roll back all that it wrote."""
        with suppress(_DryRunEndedError), self.writing():
            yield
            raise _DryRunEndedError

    @contextmanager
    def utils(self) -> Iterator["sqlite_utils.Database"]:
        """Yield the file as sqlite-utils sees it, to inspect or alter its tables."""
        import sqlite_utils  # here, since it loads pandas, which would double the time that a command takes to start

        with plain_errors(self.path):
            yield sqlite_utils.Database(self._db, execute_plugins=False)

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        """Return all the rows of a query."""
        self.before_query()
        with plain_errors(self.path):
            return self._db.execute(sql, parameters).fetchall()

    def each_row(self, sql: str, *parameters: object) -> Iterator[Any]:
        """Yield the rows of a query as they are read."""
        with plain_errors(self.path):
            yield from self._db.execute(sql, parameters)

    def column(self, sql: str, *parameters: object) -> list[Any]:
        """Return the first value of each row."""
        return [row[0] for row in self.rows(sql, *parameters)]

    def ids(self, sql: str, *parameters: object) -> list[int]:
        """Return a query's `id` column. It is fetched as one text, which is quicker than `column` for many rows."""
        ids: list[int] = json.loads(self.value(f"SELECT json_group_array(id) FROM ({sql})", *parameters))
        return ids

    def value(self, sql: str, *parameters: object) -> Any:
        """Return the first value of the first row, or None if there is no row."""
        return next(iter(self.column(sql, *parameters)), None)

    def run(self, sql: str, *parameters: object) -> int:
        """Run one statement. After an INSERT, return the new row's id."""
        with plain_errors(self.path):
            return self._db.execute(sql, parameters).lastrowid or 0

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """Run one statement for each row of parameters."""
        with plain_errors(self.path):
            self._db.executemany(sql, rows)

    def run_script(self, script: str) -> None:
        """Run statements as one transaction. Call it outside any other, which it would commit."""
        with plain_errors(self.path):
            self._db.executescript(f"BEGIN;\n{script}\nCOMMIT;")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        self.run(begin)
        with self.until_saved:
            self._has_begun = True
            try:
                yield
                self._check_not_rolled_back()
                self.run("COMMIT")
            except BaseException:
                self._db.rollback()
                self.after_rollback()
                raise
            finally:
                self._has_begun = False

    @contextmanager
    def _savepoint(self) -> Iterator[None]:
        self._check_not_rolled_back()
        self.run("SAVEPOINT part")
        outer = self.until_saved
        with ExitStack() as self.until_saved:
            try:
                yield
                self._check_not_rolled_back()
                self.run("RELEASE part")
                outer.push(self.until_saved.pop_all())
            except BaseException:
                if self.in_transaction:
                    self.run("ROLLBACK TO part")
                    self.run("RELEASE part")
                self.after_rollback()
                raise
            finally:
                self.until_saved = outer

    def _check_not_rolled_back(self) -> None:
        """Refuse to go on if SQLite has rolled back the whole transaction, as it does when the disk is full."""
        if not self.in_transaction:
            raise StewardError(f"An earlier step could not be saved in {self.path.name}, so nothing was changed.")
