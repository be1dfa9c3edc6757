"""The workspace as a file: creating, recognising, opening, checking, copying and closing it."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Literal

from steward.store.database import schema
from steward.store.database.sql import quoted
from steward.store.database.sql_runner import SqlRunner, plain_error, plain_errors
from steward.support.atomic_files import cause_of, draft_beside, publish
from steward.support.busy_files import delete, discard
from steward.support.errors import DamagedError, StewardError
from steward.support.paths import is_on_a_share

IMMUTABLE = "immutable=1"
"""Access that takes no lock, writes nothing, and does not see the journal."""

_WAIT_FOR_WRITER_SECONDS = 10
_READ_WHOLE = 8_000_000
"""The size, in bytes, up to which every page of a file is checked when it is opened."""
_PAGES_AT_ONCE = 2000
_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",
    "fullfsync = ON",  # on macOS, a plain flush leaves the data in the drive's cache
    "foreign_keys = ON",
    "secure_delete = ON",
    "cache_size = -256000",
)
# The last connection to close removes the side files. Of two that close at once, neither would know itself last.
_CLOSING = threading.Lock()


class Connection(SqlRunner):
    """An open workspace or backup file. The constructor checks nothing in the file: use `open` for a workspace."""

    def __init__(self, path: Path, access: str = "mode=rw") -> None:
        check_is_local(path)
        with plain_errors(path):
            address = f"{path.resolve().as_uri()}?{access}"
            super().__init__(path, sqlite3.connect(address, timeout=_WAIT_FOR_WRITER_SECONDS, uri=True))

    @classmethod
    def blank(cls, path: Path) -> "Connection":
        """Create an empty file that only its owner can read, and open it. Raise `OSError` if that fails."""
        check_is_local(path)
        # SQLite gives the side files the same mode.
        os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        return cls(path)

    @classmethod
    def create(cls, path: Path, settings: dict[str, str]) -> "Connection":
        """Create a workspace with these settings, and open it. Raise `StewardError` if it exists or cannot be made."""
        try:
            with draft_beside(path, private=True) as draft:
                if os.path.lexists(path):
                    raise StewardError(f"{path} could not be created: it already exists.")
                with closing(cls.blank(draft)) as connection:
                    schema.create_tables(connection)
                    with connection.writing():
                        connection.run_many("INSERT INTO settings VALUES (?, ?)", settings.items())
                    connection._configure()
                # The journal of a deleted workspace would be played into this one.
                for side in side_files(path):
                    delete(side)
                publish(draft, path)
        except OSError as error:
            raise StewardError(f"{path} could not be created: {cause_of(error)}.") from error
        try:
            return cls.open(path)
        except StewardError:
            # The disk may have had room for the file, but none for its journal.
            for each in (path, *side_files(path)):
                discard(each)
            raise

    @classmethod
    def open(cls, path: Path) -> "Connection":
        """Open a workspace without upgrading it. Raise `StewardError` unless it is a sound one that may be written.

        A file that is refused stays as it was, byte for byte, and gains no side files.
        """
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises in a folder that may not be read)
            raise StewardError(f"There is no workspace at {path}.")
        if application_id_of(path) == schema.BACKUP_ID:
            raise StewardError(f"{path.name} is a backup, and may lack later opt-outs. Restore it to work with it.")
        if not (os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)):
            raise StewardError(f"{path.name} or its folder is read-only. Copy it to a folder that you may write to.")
        # On closing, a writer moves the journal into the file, and a mere reader leaves new side files behind.
        with closing(cls(path, "mode=ro" if side_files(path)[0].exists() else "mode=rw")) as trial:
            trial._check_can_be_used()
        connection = cls(path)
        try:
            connection._configure()
        except BaseException:
            connection.close()
            raise
        return connection

    def close(self) -> None:
        """Close the file, with all that was saved in it, even if it has been moved."""
        if self.is_displaced:
            # The journal stayed behind under the old name, and SQLite would leave the last decisions in it.
            with suppress(sqlite3.Error):
                self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with _CLOSING:
            self._db.close()

    @contextmanager
    def filling(self) -> Iterator[None]:
        """Do as `writing` does, but more quickly for a nearly empty file, and with readers kept out meanwhile.

        The usual journal takes every new page, and hands it on afterwards. This one keeps only the few old pages.
        """
        self.rows("PRAGMA journal_mode = TRUNCATE")
        try:
            with self.writing():
                yield
        finally:
            with suppress(StewardError, MemoryError):  # the work may be saved, and opening the file does this too
                self._configure()

    def verify(self, check: Literal["quick_check", "integrity_check"] = "quick_check") -> None:
        """Read every page, and raise `DamagedError` if SQLite finds a fault."""
        if self.value(f"PRAGMA {check}(1)") != "ok":
            raise plain_error(self.path, "SQLITE_CORRUPT")

    def allow_truncated(self) -> None:
        """Read on though the file is shorter than its header says, as when it is cut off or still being written."""
        self.run("PRAGMA writable_schema = ON")

    def copy_into(self, target: "Connection", copied: Callable[[float], None]) -> None:
        """Replace all that `target` holds with this file's content, in one transaction.

        `copied` gets the share done, and may raise to stop. It is called at least once while `target` is locked and
        nothing is saved yet.
        """

        def step(status: int, remaining: int, total: int) -> None:
            if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
                raise plain_error(target.path, "SQLITE_BUSY")
            if remaining:
                copied(1 - remaining / total)

        with self.reading():
            pages = min(_PAGES_AT_ONCE, self.value("PRAGMA page_count") // 2)
            with plain_errors(target.path):
                self._db.backup(target._db, pages=pages, progress=step)

    def scrub(self) -> bool:
        """Rewrite the file and empty its journal, so that nothing deleted lingers. Return what `empty_journal` does."""
        self.run("VACUUM")
        return self.empty_journal()

    def empty_journal(self) -> bool:
        """Move the journal's changes into the file and truncate it. Return False if a reader was in the way."""
        return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")

    def _check_can_be_used(self) -> None:
        """Refuse a newer, damaged or altered file. To keep opening quick, a large one is only sampled."""
        schema.check_not_newer(self)
        with self.reading():
            if self.value("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size") <= _READ_WHOLE:
                self.verify()
            for table in self.column(schema.STORED_TABLES):
                self.value(f"SELECT 1 FROM {quoted(table)} NOT INDEXED LIMIT 1")
            if schema.format_of(self) == schema.FORMAT:
                schema.check_complete(self)

    def _configure(self) -> None:
        for pragma in _PRAGMAS:
            self.rows(f"PRAGMA {pragma}")


def application_id_of(path: Path) -> int:
    """Return whether a file's header marks a workspace or a backup. Raise `StewardError` if it marks neither."""
    # Python's open() must not be used: closing that handle would drop every lock that SQLite holds on the file.
    found = 0
    with suppress(DamagedError), closing(Connection(path, IMMUTABLE)) as header:
        header.allow_truncated()
        found = header.value("PRAGMA application_id")
        if found not in (schema.APPLICATION_ID, schema.BACKUP_ID) and path.stat().st_size:
            raise StewardError(f"{path.name} is not a Steward workspace.")
    if found:
        return found
    # Only its name and its backups can tell a ruined workspace from a file that a restore must not replace.
    if path.suffix.lower() == ".steward" or backup_folder(path).is_dir():
        raise DamagedError(f"{path.name} is not a Steward workspace, or is damaged. Restore it from a backup.")
    raise StewardError(f"{path.name} is not a Steward workspace.")


def is_being_written(path: Path) -> bool:
    """Return whether another connection holds a file's write lock."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=rw", timeout=0, uri=True)) as db:
            db.execute("BEGIN IMMEDIATE")
    except sqlite3.Error as error:
        return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
    return False


def check_is_local(path: Path) -> None:
    """Raise `StewardError` for a network share: SQLite's journal needs memory that all the file's users share."""
    if is_on_a_share(path):
        raise StewardError(
            f"{path.name} is on a network share, where it could be damaged. Use a folder on this computer, and copy "
            "backups to or from the share."
        )


def side_files(path: Path) -> list[Path]:
    """Return the paths of SQLite's journal and its index, which exist while a workspace is open and after a crash.

    The last is the journal of `Connection.filling`.
    """
    real = path.resolve()
    return [real.with_name(real.name + suffix) for suffix in ("-wal", "-shm", "-journal")]


def backup_folder(path: Path) -> Path:
    """Return the folder, beside a workspace, for its automatic backups."""
    real = path.resolve()
    return real.with_name(f"{real.name.removesuffix('.steward')}-backups")
