"""Replacing the rows of Steward's own tables, all in one transaction."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

from steward.model.connections import Destination
from steward.remote.sql.engine import connected
from steward.remote.sql.urls import Secrets
from steward.support.errors import StewardError
from steward.support.notes import Setting

if TYPE_CHECKING:
    from sqlalchemy import Connection, Table

_ROWS_AT_ONCE = 5000
_LONGEST_NAME = 63
"""In bytes. PostgreSQL would cut a longer one short."""
_SYSTEM_COLUMNS = ("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid")
# The engines whose transactions are known to cover making a table too. Each starts one that cannot hang, and in which
# whatever would stop the commit shows earlier.
_BEGIN = {"postgresql": "SET LOCAL lock_timeout = '60s'; SET CONSTRAINTS ALL IMMEDIATE", "sqlite": "BEGIN EXCLUSIVE"}


class Rows(NamedTuple):
    """The new contents of one table."""

    headers: Sequence[str]
    rows: Iterable[Sequence[str]]


def check_engine(destination: Destination) -> None:
    """Raise `StewardError` unless the destination is PostgreSQL or SQLite."""
    if destination.database.url.partition(":")[0].partition("+")[0] not in _BEGIN:
        raise StewardError(
            "Steward writes back only to PostgreSQL and SQLite, where it can do so atomically. "
            "For another database, export the crosswalk and golden records, and load them with its own tools."
        )


@contextmanager
def replacing_tables(
    destination: Destination, secrets: Secrets, tables: Mapping[str, Rows], sign: Callable[[str], str]
) -> Iterator[None]:
    """Write the rows before the block, and commit them once it has succeeded.

    Raise `StewardError` on failure. `tables` goes by name, less the prefix. `sign` is the workspace's keyed hash, which
    marks a table as its own. Rows are replaced rather than tables, so that views, grants and indexes on them last.
    """
    check_engine(destination)
    with connected(destination.database, secrets, "write back to") as connection:
        from sqlalchemy.exc import DBAPIError

        connection.exec_driver_sql(_BEGIN[connection.dialect.name])
        ready = {
            what: _prepare_table(connection, destination, what, each.headers, sign) for what, each in tables.items()
        }
        for what, table in ready.items():
            connection.execute(table.delete())
            keys, rows = table.columns.keys(), iter(tables[what].rows)
            while batch := list(itertools.islice(rows, _ROWS_AT_ONCE)):
                # PostgreSQL's text cannot hold a NUL character.
                values = ([cell.replace("\0", "") or None for cell in row] for row in batch)
                connection.execute(table.insert(), [dict(zip(keys, row, strict=True)) for row in values])
        yield
        try:
            connection.commit()
        except DBAPIError:
            raise StewardError(
                f"The workspace was saved, but {destination.database.url} did not confirm the tables. Write back again."
            ) from None


def _prepare_table(
    connection: "Connection", destination: Destination, what: str, headers: Sequence[str], sign: Callable[[str], str]
) -> "Table":
    """Return the table, made if it is absent and given any new columns."""
    from sqlalchemy import CheckConstraint, Column, MetaData, Table, Text, inspect
    from sqlalchemy.schema import CreateColumn

    name, schema, inspector = destination.prefix + what, destination.schema, inspect(connection)
    if len(name.encode()) > _LONGEST_NAME:
        raise StewardError(f"The table name “{name}” is too long. Choose a shorter prefix.", Setting("prefix"))
    # A constraint goes when its table is dropped, so another table under the same name is never taken for ours.
    mark = f"made_by_steward_{sign(f'table {name}')[:16]}"
    exists = inspector.has_table(name, schema)
    if exists and all(each["name"] != mark for each in inspector.get_check_constraints(name, schema)):
        raise StewardError(
            f"“{destination.table(what)}” exists and was not made by this workspace, so nothing was written. "
            "Drop it, or write back under another prefix or schema."
        )
    present = [each["name"] for each in inspector.get_columns(name, schema)] if exists else []
    spelled = {each.casefold(): each for each in present}
    columns = [
        Column(spelled.get(each.casefold(), each), Text, key=f"c{n}", quote=True)
        for n, each in enumerate(_column_names(headers))
    ]
    table = Table(name, MetaData(), *columns, CheckConstraint("entity_id IS NOT NULL", name=mark), schema=schema)
    if not exists:
        table.create(connection)
        return table
    _refuse_if_referred_to(connection, destination, what)
    quoted = connection.dialect.identifier_preparer.format_table(table)
    for column in columns:
        if column.name not in present:
            connection.exec_driver_sql(f"ALTER TABLE {quoted} ADD COLUMN {CreateColumn(column).compile(connection)}")
    return table


def _refuse_if_referred_to(connection: "Connection", destination: Destination, what: str) -> None:
    """Refuse if a foreign key could carry our deletes into someone else's table. SQLite's are off unless asked."""
    from sqlalchemy import text

    referring = text(
        """SELECT conrelid::regclass::text FROM pg_constraint
        WHERE confrelid = to_regclass(concat_ws('.', quote_ident(:schema), quote_ident(:name)))"""
    ).bindparams(schema=destination.schema, name=destination.prefix + what)
    if connection.dialect.name == "postgresql" and (other := connection.scalar(referring)):
        raise StewardError(
            f"{other} has a foreign key to “{destination.table(what)}”, whose rows are all replaced, so nothing was "
            "written. Drop that key."
        )


def _column_names(headers: Sequence[str]) -> list[str]:
    """Return the headers, numbered where a database would take two for one."""
    names, taken = [], set(_SYSTEM_COLUMNS)
    for header in headers:
        for ending in itertools.chain([""], (f" ({number})" for number in itertools.count(2))):
            name = header.replace("\0", "").encode()[: _LONGEST_NAME - len(ending)].decode(errors="ignore") + ending
            if name.casefold() not in taken:
                break
        taken.add(name.casefold())
        names.append(name)
    return names
