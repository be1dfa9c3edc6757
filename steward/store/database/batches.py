"""Moving many rows into and out of SQLite in few calls, since a call for each row is what costs most."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from steward.model.memberships import Numbers
from steward.model.packed_records import PackedRows
from steward.store.database.sql_runner import SqlRunner

_ROWS_PER_STATEMENT = 2500


def insert(db: SqlRunner, sql: str, rows: Iterable[Sequence[object]], *first: object) -> None:
    """Insert rows, many to a statement. `sql` has {rows} where they go, after its own parameters, the `first`."""
    rest = iter(rows)
    while batch := list(islice(rest, _ROWS_PER_STATEMENT)):
        db.run(_for_rows(sql, len(batch), len(batch[0])), *first, *chain.from_iterable(batch))


def insert_numbers(db: SqlRunner, sql: str, rows: Numbers) -> None:
    """Insert the rows of an array, many to a statement. `sql` has {rows} where they go."""
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        batch = rows[start : start + _ROWS_PER_STATEMENT]
        db.run(_for_rows(sql, *batch.shape), *batch.ravel().tolist())


def rows_at_once(db: SqlRunner, columns: Sequence[str], tables: str, *parameters: object) -> Iterator[tuple[Any, ...]]:
    """Return the rows of a query, fetched as one text for each column. `tables` is all that follows FROM."""
    return packed_rows(db, columns, tables, *parameters).unpacked()


def packed_rows(db: SqlRunner, columns: Sequence[str], tables: str, *parameters: object) -> PackedRows:
    """Return what `rows_at_once` does, still as texts."""
    return PackedRows(_aggregated(db, "json_group_array", columns, tables, parameters))


def whole_numbers(db: SqlRunner, columns: Sequence[str], tables: str, *parameters: object) -> list[Numbers]:
    """Return an array for each column of a query. No value may be NULL. `tables` is all that follows FROM."""
    texts = _aggregated(db, "group_concat", columns, tables, parameters)
    return [np.fromstring(text or "", np.int64, sep=",") for text in texts]


def _aggregated(
    db: SqlRunner, function: str, columns: Sequence[str], tables: str, parameters: Sequence[object]
) -> Sequence[str]:
    named = ", ".join(f"{column} AS c{n}" for n, column in enumerate(columns))
    joined = ", ".join(f"{function}(c{n})" for n in range(len(columns)))
    texts: Sequence[str] = db.rows(f"SELECT {joined} FROM (SELECT {named} FROM {tables})", *parameters)[0]
    return texts


def _for_rows(sql: str, rows: int, width: int) -> str:
    return sql.format(rows=", ".join([f"({', '.join('?' * width)})"] * rows))
