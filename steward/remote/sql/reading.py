"""Running a source's query."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from steward.model.connections import Query
from steward.remote.sql.engine import connected
from steward.remote.sql.urls import Secrets
from steward.support.errors import StewardError
from steward.support.progress import Progress

_ROWS_AT_ONCE = 5000
_READ_ONLY = {"postgresql": "SET TRANSACTION READ ONLY", "sqlite": "PRAGMA query_only = ON"}


@contextmanager
def running(
    query: Query, secrets: Secrets, progress: Progress
) -> Iterator[tuple[list[str], Iterator[Sequence[object]]]]:
    """Yield a query's column names and rows, committing nothing. Raise `StewardError` if it fails."""
    progress(f"Querying “{query.source}”", 0)
    with connected(query.database, secrets, f"read “{query.source}” from") as connection:
        if read_only := _READ_ONLY.get(connection.dialect.name):
            connection.exec_driver_sql(read_only)
        # With no parameters, a % or a colon in the query is only text.
        streaming = connection.execution_options(no_parameters=True, stream_results=True)
        with streaming.exec_driver_sql(query.sql) as result:
            if not result.returns_rows:
                raise StewardError(f"The query of “{query.source}” returns no table. Give one SELECT statement.")

            def rows() -> Iterator[Sequence[object]]:
                for number, batch in enumerate(result.partitions(_ROWS_AT_ONCE)):
                    progress(f"Querying “{query.source}”: {number * _ROWS_AT_ONCE + len(batch):,} rows", 0.5)
                    yield from batch

            yield list(result.keys()), rows()
