"""Reading a SQL query and proposing how to import it, before anything changes."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from steward.fields.dates import DateOrder
from steward.files.reading.limits import MOST_CELLS, MOST_LINES
from steward.files.reading.typed import typed_table
from steward.files.table import Table
from steward.model.connections import WRITE_BACK, Query
from steward.model.sources import Source, source_called
from steward.remote.sql.reading import running
from steward.remote.sql.urls import Secrets, without_secrets
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.progress import Progress, silent
from steward.support.wording import ERASED, joined
from steward.workspace.planning.plan import ImportPlan
from steward.workspace.planning.reading import plan_import

_SHOWN_AS = Path("SQL query")
_HAS_A_PASSWORD = re.compile(r"\b(password|pwd)=[^\s']|://[^\s/:@]+:[^\s/@]+@", re.IGNORECASE)


@dataclass
class QueryPlan:
    """A query, and the plan for importing its rows. Correct `rows` before passing this to `connectors.connect`."""

    query: Query
    rows: ImportPlan


def plan_query(
    url: str,
    sql: str,
    source: str,
    kind: str | None = None,
    known: Sequence[Source] = (),
    *,
    partial: bool = False,
    dates: DateOrder | None = None,
    progress: Progress = silent,
    **options: Any,
) -> QueryPlan:
    """Run a query, and return a plan for importing its rows. `options` are those of `plan_import` about columns.

    Raise `StewardError` if the source's name is unusable, or the query is empty, holds a password, fails, or returns no
    rows or too many.
    """
    source = earlier.name if (earlier := source_called(source.strip(), known)) else source.strip()
    if source in ("", WRITE_BACK):
        raise StewardError("Give the source another name.", Setting("source"))
    if not sql.strip():
        raise StewardError("The query is empty.")
    if _HAS_A_PASSWORD.search(sql):
        raise StewardError("The query is stored, and it seems to hold a password. Put that part in a view.")
    database, secrets = without_secrets(source, url)
    query = Query(database, sql.strip(), partial, dates)
    table = _read(query, secrets, progress)
    if not table.rows:
        raise StewardError("The query returned no rows, so its columns cannot be recognised.")
    rows = plan_import(table, kind, known, source=source, snapshot=not partial, dates=dates, **options)
    return QueryPlan(query, rows)


def plan_again(query: Query, source: Source, secrets: Secrets, progress: Progress) -> ImportPlan:
    """Run a stored query, and return the plan for a refresh.

    Nobody is watching a refresh, so raise `StewardError` at whatever a person would have questioned.
    """
    if ERASED in query.sql:
        raise StewardError(f"The query of “{source.name}” named someone who has been erased. Connect it again.")
    table = _read(query, secrets, progress)
    if not (table.rows or query.partial):
        raise StewardError(f"The query of “{source.name}” returned no rows, so nothing was changed.")
    plan = plan_import(
        table, source.kind.name, [source], source=source.name, snapshot=not query.partial, dates=query.dates
    )
    if lost := joined([f"“{each.header}”" for each in plan.missing_columns()]):
        raise StewardError(
            f"The query of “{source.name}” no longer returns {lost}, so nothing was changed. "
            "If that is meant, connect it again."
        )
    return plan


def _read(query: Query, secrets: Secrets, progress: Progress) -> Table:
    with running(query, secrets, progress) as (headers, rows):
        # A query's size is not known beforehand, so reading stops at the limit.
        most = min(MOST_LINES, MOST_CELLS // max(len(headers), 1))
        table = typed_table(_SHOWN_AS, headers, itertools.islice(rows, most))
        if next(rows, None) is not None:
            raise StewardError(
                f"The query of “{query.source}” returns over {most:,} rows, which is too many to import."
            )
        return table
