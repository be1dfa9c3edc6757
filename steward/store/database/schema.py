"""The current format of a workspace file: its number, and the tables that `schema.sql` defines."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from steward.store.database.sql_runner import SqlRunner
from steward.support.errors import StewardError

APPLICATION_ID = 0x53545744  # "STWD"
BACKUP_ID = 0x53545742  # "STWB"
FORMAT = 2
STORED_TABLES = "SELECT name FROM sqlite_schema WHERE type = 'table' AND rootpage"
"""A query for the tables that have pages of their own, which a virtual table does not."""
_COLUMNS = f"SELECT stored.name, info.name FROM ({STORED_TABLES}) AS stored, pragma_table_info(stored.name) AS info"


def create_tables(db: SqlRunner) -> None:
    """Make an empty file a workspace of the current format."""
    db.run_script(f"{_script()}\nPRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};")


def format_of(db: SqlRunner) -> int:
    """Return the number of the format that a file is in."""
    return int(db.value("PRAGMA user_version"))


def check_not_newer(db: SqlRunner) -> None:
    """Raise `StewardError` if a file is in a later format than this program knows."""
    if format_of(db) > FORMAT:
        raise StewardError(f"{db.path.name} was saved by a newer Steward. Update Steward to open it.")


def check_complete(db: SqlRunner) -> None:
    """Raise `StewardError` if a file lacks a table or column of the current format."""
    if _needed_columns().difference(db.rows(_COLUMNS)):
        raise StewardError(
            f"{db.path} lacks some of Steward's tables or columns. Another program changed it, or a "
            "development version of Steward saved it."
        )


def definitions() -> dict[str, str]:
    """Return the statement that creates each table, index, view and trigger, by name."""
    with _empty_workspace() as file:
        return dict(file.execute("SELECT name, sql FROM sqlite_schema WHERE sql IS NOT NULL"))


@cache
def _needed_columns() -> set[tuple[str, str]]:
    with _empty_workspace() as file:
        return set(file.execute(_COLUMNS))


@contextmanager
def _empty_workspace() -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(":memory:")) as file:
        file.executescript(_script())
        yield file


def _script() -> str:
    return Path(__file__).with_name("schema.sql").read_text("utf-8")
