"""Moving many rows into and out of SQLite. What costs most is crossing from Python once for each row."""

from collections.abc import Iterable, Sequence
from itertools import chain, islice

import numpy as np

from steward.placements import Numbers
from steward.store.connection import Connection

_ROWS_PER_STATEMENT = 2500


def insert(db: Connection, sql: str, rows: Iterable[Sequence[object]], *first: object) -> None:
    """`sql` says {rows} where they go, after any parameters of its own, which come `first`."""
    rest = iter(rows)
    while batch := list(islice(rest, _ROWS_PER_STATEMENT)):
        db.run(_for_rows(sql, len(batch), len(batch[0])), *first, *chain.from_iterable(batch))


def insert_numbers(db: Connection, sql: str, rows: Numbers) -> None:
    for start in range(0, len(rows), _ROWS_PER_STATEMENT):
        batch = rows[start : start + _ROWS_PER_STATEMENT]
        db.run(_for_rows(sql, *batch.shape), *batch.ravel().tolist())


def whole_numbers(db: Connection, columns: Sequence[str], tables: str, *parameters: object) -> list[Numbers]:
    """An array for each column, none of which may be NULL. `tables` is all that follows FROM."""
    named = ", ".join(f"{column} AS c{n}" for n, column in enumerate(columns))
    joined = ", ".join(f"group_concat(c{n})" for n in range(len(columns)))
    (texts,) = db.rows(f"SELECT {joined} FROM (SELECT {named} FROM {tables})", *parameters)
    return [np.fromstring(text or "", np.int64, sep=",") for text in texts]


def _for_rows(sql: str, rows: int, width: int) -> str:
    return sql.format(rows=", ".join([f"({', '.join('?' * width)})"] * rows))
