"""Opening the workspace file, and transactions on it."""

import json
import os
import sqlite3
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

import sqlite_utils

from steward.support.atomic_files import cause_of, draft_beside, publish
from steward.support.errors import DamagedError, StewardError

APPLICATION_ID = 0x53545744  # "STWD"
BACKUP_ID = 0x53545742  # "STWB"
FORMAT = 2
UNTOUCHED = "immutable=1"
"""Access that takes no lock, writes nothing, and does not see the journal."""

_WAIT_FOR_WRITER_SECONDS = 10
_READ_WHOLE = 8_000_000
_PAGES_AT_ONCE = 2000
# The last connection to close removes the side files. Of two that close at once, neither would know itself last.
_CLOSING = threading.Lock()
_COLUMNS = """SELECT tables.name, columns.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND rootpage"""

IN_LIST = "IN (SELECT value FROM json_each(?))"
"""Takes a `listed` parameter, so that a list can be of any length."""

_PLAIN_ERRORS = {
    "SQLITE_BUSY": "is busy: another window or command is changing it. Try again when that has finished.",
    "SQLITE_FULL": "could not be saved because the disk is full. Nothing was changed.",
    "SQLITE_READONLY": "cannot be changed because it or its folder is read-only.",
    "SQLITE_CANTOPEN": "cannot be opened. Check that you may write to it and to its folder.",
    "SQLITE_IOERR": "could not be read or saved. Check the disk and its free space.",
    "SQLITE_CORRUPT": "is damaged. Restore it from a backup.",
    "SQLITE_NOTADB": "is not a Steward workspace, or is damaged.",
}


as_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def listed(values: Iterable[object]) -> str:
    return json.dumps(list(values))


def at_most(limit: int | None) -> int:
    """The parameter of a LIMIT. None sets none."""
    return -1 if limit is None else limit


def where_in(column: str, ids: Collection[int] | None) -> tuple[str, list[str]]:
    """A WHERE clause and its parameters. None stands for every row."""
    return ("", []) if ids is None else (f"WHERE {column} {IN_LIST}", [listed(ids)])


def side_files(path: Path) -> list[Path]:
    """SQLite's journal and its index, which are there while a workspace is open, and after a crash."""
    real = path.resolve()
    return [real.with_name(real.name + suffix) for suffix in ("-wal", "-shm")]


def backup_folder(path: Path) -> Path:
    real = path.resolve()
    return real.with_name(f"{real.name.removesuffix('.steward')}-backups")


@cache
def _needed_columns() -> set[tuple[str, str]]:
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(script("schema") + script("consent"))
        return set(db.execute(_COLUMNS))


def check_is_local(path: Path) -> None:
    """Refuse a network share: SQLite's journal needs memory that all the file's users share."""
    if urlsplit(path.resolve().as_uri()).netloc:
        raise StewardError(
            f"{path.name} is on a network share, where it could be damaged. Use a folder on this computer, and copy "
            "backups to or from the share."
        )


def script(name: str) -> str:
    """Return the text of one of the .sql files that make up the schema."""
    return Path(__file__).with_name(f"{name}.sql").read_text("utf-8")


class _RehearsedError(Exception):
    pass


class Connection:
    """Belongs to the thread that opened it."""

    def __init__(self, path: Path, access: str = "mode=rw") -> None:
        check_is_local(path)
        self.path, self._place = path, path.resolve()
        with self._plain_errors():
            raw = sqlite3.connect(f"{self._place.as_uri()}?{access}", timeout=_WAIT_FOR_WRITER_SECONDS, uri=True)
            self._db = sqlite_utils.Database(raw, execute_plugins=False)
        self._file = path.stat()
        self.before_query: Callable[[], object] = lambda: None
        """May raise, to stop a long read between two of its queries."""
        self.until_saved = ExitStack()
        """Closed when the transaction ends, or with its error as soon as the write in hand is rolled back."""
        self.after_rollback: Callable[[], object] = lambda: None
        """For forgetting what was cached from writes that no longer exist."""
        self._is_inside = False

    @classmethod
    def blank(cls, path: Path) -> "Connection":
        check_is_local(path)
        # Contact lists are personal data, so only the owner may read the file. SQLite gives side files its mode.
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        return cls(path)

    @classmethod
    def create(cls, path: Path, settings: dict[str, str]) -> "Connection":
        try:
            with draft_beside(path) as draft:
                if os.path.lexists(path):
                    raise StewardError(f"{path} could not be created: it already exists.")
                with closing(cls.blank(draft)) as connection:
                    with connection.writing():
                        connection.run_script(script("schema") + script("consent"))
                        connection.run(f"PRAGMA application_id = {APPLICATION_ID}")
                        connection.run(f"PRAGMA user_version = {FORMAT}")
                        connection.run_many("INSERT INTO settings VALUES (?, ?)", settings.items())
                    connection._configured()
                # The journal of a deleted workspace would be played into this one.
                for side in side_files(path):
                    side.unlink(missing_ok=True)
                publish(draft, path)
        except OSError as error:
            raise StewardError(f"{path} could not be created: {cause_of(error)}.") from error
        try:
            return cls.open(path)
        except StewardError:
            # As when the disk had room for the file, but none for its journal.
            for each in (path, *side_files(path)):
                each.unlink(missing_ok=True)
            raise

    @classmethod
    def open(cls, path: Path) -> "Connection":
        """A file that is refused stays as it was, byte for byte, and gains no side files."""
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises in a folder that may not be read)
            raise StewardError(f"There is no workspace at {path}.")
        if cls.identify(path) == BACKUP_ID:
            raise StewardError(f"{path.name} is a backup, and may lack later opt-outs. Restore it to work with it.")
        if not (os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)):
            raise StewardError(f"{path.name} or its folder is read-only. Copy it to a folder that you may write to.")
        # On closing, a writer moves the journal into the file, and a mere reader leaves new side files behind.
        with closing(cls(path, "mode=ro" if side_files(path)[0].exists() else "mode=rw")) as trial:
            trial.check_format()
            trial._probe()
        connection = cls(path)
        try:
            return connection._configured()
        except BaseException:
            connection.close()
            raise

    @classmethod
    def identify(cls, path: Path) -> int:
        """Whether it is a workspace or a backup, from its header alone."""
        # Not with open(): closing any handle of its own would drop every lock that SQLite holds on the file.
        found = 0
        with suppress(DamagedError), closing(cls(path, UNTOUCHED)) as header:
            header.overlook_length()
            found = header.value("PRAGMA application_id")
            if found not in (APPLICATION_ID, BACKUP_ID) and path.stat().st_size:
                raise StewardError(f"{path.name} is not a Steward workspace.")
        if found:
            return found
        # Only its name and its backups can tell a ruined workspace from a file that a restore must not replace.
        if path.suffix == ".steward" or backup_folder(path).is_dir():
            raise DamagedError(f"{path.name} is not a Steward workspace, or is damaged. Restore it from a backup.")
        raise StewardError(f"{path.name} is not a Steward workspace.")

    @staticmethod
    def is_being_written(path: Path) -> bool:
        try:
            with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", timeout=0, uri=True)) as db:
                db.execute("BEGIN IMMEDIATE")
        except sqlite3.Error as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        return False

    @property
    def in_transaction(self) -> bool:
        return self._db.conn.in_transaction

    @property
    def is_displaced(self) -> bool:
        """Whether the file has been moved, deleted or replaced since it was opened."""
        try:
            return not os.path.samestat(self._file, self._place.stat())
        except OSError:
            return True

    def close(self) -> None:
        if self.is_displaced:
            # The journal stayed behind under the old name, and SQLite would leave the last decisions in it.
            with suppress(sqlite3.Error):
                self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with _CLOSING:
            self._db.close()

    def check_format(self) -> None:
        if self.value("PRAGMA user_version") > FORMAT:
            raise StewardError(f"{self.path.name} was saved by a newer Steward. Update Steward to open it.")

    def verify(self, check: Literal["quick_check", "integrity_check"] = "quick_check") -> None:
        """Reads every page."""
        if self.value(f"PRAGMA {check}(1)") != "ok":
            raise DamagedError(f"{self.path.name} {_PLAIN_ERRORS['SQLITE_CORRUPT']}")

    def overlook_length(self) -> None:
        """Read on though the file is shorter than its header says, as when it is cut off or still being written."""
        self.run("PRAGMA writable_schema = ON")

    def copy_into(self, target: "Connection", copied: Callable[[float], None]) -> None:
        """Replace all that `target` holds, in one transaction. `copied` gets the share done, and may raise to stop.

        It is called at least once while `target` is locked and nothing is saved yet.
        """

        def step(status: int, remaining: int, total: int) -> None:
            if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise StewardError(f"{target.path.name} {_PLAIN_ERRORS['SQLITE_BUSY']}")
            if remaining:
                copied(1 - remaining / total)

        with self.reading():
            pages = min(_PAGES_AT_ONCE, self.value("PRAGMA page_count") // 2)
            with target._plain_errors():
                self._db.conn.backup(target._db.conn, pages=pages, progress=step)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """All or nothing, even inside another write. The lock is taken first, so what is read cannot go stale."""
        with self._savepoint() if self._is_inside else self._transaction("BEGIN IMMEDIATE"):
            if self.is_displaced:
                raise StewardError(f"{self.path.name} was moved, replaced or deleted, so nothing was saved.")
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Several reads that see one state, whatever another window saves meanwhile."""
        with nullcontext() if self._is_inside else self._transaction("BEGIN"):
            yield

    @contextmanager
    def dry_run(self) -> Iterator[None]:
        """Whatever is written inside is rolled back."""
        with suppress(_RehearsedError), self.writing():
            yield
            raise _RehearsedError

    def rows(self, sql: str, *parameters: object) -> list[Any]:
        self.before_query()
        with self._plain_errors():
            return self._db.execute(sql, parameters).fetchall()

    def each_row(self, sql: str, *parameters: object) -> Iterator[Any]:
        with self._plain_errors():
            yield from self._db.execute(sql, parameters)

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

    def run_script(self, statements: str) -> None:
        with self._plain_errors():
            self._db.executescript(statements)

    def scrub(self) -> bool:
        """Rewrite the file and empty its journal, so that nothing deleted lingers. False if a reader was in the way."""
        self.run("VACUUM")
        return self.empty_journal()

    def empty_journal(self) -> bool:
        return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")

    def _probe(self) -> None:
        """Reading all of a large file would hold up every command. Its backups and `check` do that."""
        with self.reading():
            if self.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size") <= _READ_WHOLE:
                self.verify()
            for table in self.column("SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage"):
                quoted = table.replace('"', '""')
                self.value(f'SELECT 1 FROM "{quoted}" NOT INDEXED LIMIT 1')
            if self.value("PRAGMA user_version") == FORMAT and _needed_columns() - set(self.rows(_COLUMNS)):
                raise StewardError(
                    f"{self.path} lacks some of Steward's tables or columns. Another program changed it, or a "
                    "development version of Steward saved it."
                )

    def _configured(self) -> "Connection":
        for pragma in (
            "journal_mode = WAL",
            "synchronous = FULL",
            "fullfsync = ON",  # on macOS, a plain flush leaves the data in the drive's cache
            "foreign_keys = ON",
            "secure_delete = ON",
            "cache_size = -256000",
        ):
            self.rows(f"PRAGMA {pragma}")
        return self

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[None]:
        self.run(begin)
        with self.until_saved:
            self._is_inside = True
            try:
                yield
                self._check_not_dropped()
                self.run("COMMIT")
            except BaseException:
                self._db.rollback()
                self.after_rollback()
                raise
            finally:
                self._is_inside = False

    @contextmanager
    def _savepoint(self) -> Iterator[None]:
        self._check_not_dropped()
        self.run("SAVEPOINT inner")
        outer = self.until_saved
        with ExitStack() as self.until_saved:
            try:
                yield
                self._check_not_dropped()
                self.run("RELEASE inner")
                outer.push(self.until_saved.pop_all())
            except BaseException:
                if self.in_transaction:
                    self.run("ROLLBACK TO inner")
                    self.run("RELEASE inner")
                self.after_rollback()
                raise
            finally:
                self.until_saved = outer

    def _check_not_dropped(self) -> None:
        """After some failures, such as a full disk, SQLite has rolled back the whole transaction."""
        if not self.in_transaction:
            raise StewardError(f"An earlier step could not be saved in {self.path.name}, so nothing was changed.")

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            name = "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])
            if name not in _PLAIN_ERRORS:
                raise
            refusal = DamagedError if name in ("SQLITE_CORRUPT", "SQLITE_NOTADB") else StewardError
            raise refusal(f"{self.path.name} {_PLAIN_ERRORS[name]}") from error
