"""Commands that reach beyond the workspace: to a database, or to another matching engine."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import PATH, json_option, opened, report, show_progress, workspace_argument
from steward.cli.pipeline import column_options, import_lines, match_lines, parse_column_options
from steward.model.kinds import KIND_NAMES
from steward.support.errors import StewardError
from steward.support.named_files import read_text

if TYPE_CHECKING:
    from steward.model.connections import Database

yes_option = click.option(
    "--yes", "may_retire_many", is_flag=True, help="Let a query or a pull retire much of its source."
)


@click.command()
@workspace_argument
@click.argument("url")
@click.option("--source", required=True, help="The source's name.")
@click.option("--query", "sql", help="One SELECT statement.")
@click.option("--query-file", type=PATH, help="A file that holds it.")
@click.option("--partial", is_flag=True, help="It returns only new and changed rows, so retire no record.")
@column_options
@yes_option
@json_option
def connect(
    path: Path, url: str, source: str, sql: str | None, query_file: Path | None, as_json: bool, **options: Any
) -> None:
    """Import a source from a SQL query, and remember it for refresh.

    URL is SQLAlchemy's, such as postgresql://user@host/database. No password is stored: for the source crm, put it in
    the environment as STEWARD_CRM_PASSWORD.
    """
    from steward.workspace import jobs

    if (sql is None) == (query_file is None):
        raise StewardError("Give either --query or --query-file.")
    sql = read_text(query_file) if query_file else sql or ""
    result = jobs.connect(path, url, sql, source, progress=show_progress, **parse_column_options(options))
    with opened(path) as workspace:
        reminders = _reminders(each for each in workspace.connectors.databases() if each.name == result.source)
    report(as_json, result, [*import_lines([result]), *reminders])


@click.command("write-back")
@workspace_argument
@click.argument("url", required=False)
@click.option("--schema", help="[default: the database's]")
@click.option("--prefix", help="What the tables' names start with. [default: steward_]")
@click.option(
    "--kind",
    "kinds",
    type=click.Choice(KIND_NAMES),
    multiple=True,
    help="Whose golden records to write. Repeat it for a table of each. [default: the main kind]",
)
@json_option
def write_back(path: Path, url: str | None, as_json: bool, **place: Any) -> None:
    """Write the crosswalk and golden tables to a database.

    With a URL, remember it for refresh. No password is stored: put it in the environment as
    STEWARD_WRITE_BACK_PASSWORD.
    """
    given = {name: value for name, value in place.items() if value not in (None, ())}
    if given and not url:
        raise StewardError("To change the schema, the prefix or the kinds, give the URL again.")
    with opened(path) as workspace:
        if url:
            result = workspace.connectors.write_back_to(url, progress=show_progress, **given)
        else:
            result = workspace.connectors.write_back(progress=show_progress)
        destination = workspace.connectors.destination()
    report(as_json, result, [result.summary, *_reminders([destination.database] if url and destination else [])])


@click.command()
@workspace_argument
@yes_option
@json_option
def refresh(path: Path, may_retire_many: bool, as_json: bool) -> None:
    """Run every source's query, pull from every CRM, match, and write back. A failure changes nothing."""
    with opened(path) as workspace:
        result = workspace.connectors.refresh(may_retire_many=may_retire_many, progress=show_progress)
    written = [result.written.summary] if result.written else []
    report(as_json, result, [*import_lines(result.imports), *match_lines(result.match), *written])


@click.command()
@workspace_argument
@json_option
def connections(path: Path, as_json: bool) -> None:
    """List the queries that refresh runs, and where it writes back."""
    with opened(path) as workspace:
        queries, destination = workspace.connectors.queries(), workspace.connectors.destination()
        lines = []
        for query in queries:
            lines += [
                f"“{query.source}” is read from {query.database.url}",
                *(f"  {n}" for n in query.sql.splitlines()),
            ]
        if destination:
            lines.append(f"{destination.tables} are written to {destination.database.url}")
        lines += _reminders(workspace.connectors.databases())
    report(as_json, {"queries": queries, "write_back": destination}, lines or ["No database is connected."])


@click.command()
@workspace_argument
@click.argument("source", required=False)
@click.option("--write-back", is_flag=True, help="Stop writing back. The tables stay as they are.")
@json_option
def disconnect(path: Path, source: str | None, write_back: bool, as_json: bool) -> None:
    """Forget a source's query. Its records stay."""
    if write_back == (source is not None):
        raise StewardError("Give either a source or --write-back.")
    with opened(path) as workspace:
        result = workspace.connectors.disconnect(source)
    report(as_json, result, [result.message])


@click.command("load-pairs")
@workspace_argument
@click.argument("file", type=PATH, required=False)
@click.option(
    "--holds",
    type=click.Choice(["all", "borderline"]),
    help="Whether WS holds all the records, or only those of the pairs. The second gives no send list.",
)
@click.option(
    "--source",
    "sources",
    metavar="[DATASET=]NAME",
    multiple=True,
    help="The source that the ids are from, or that one source_dataset is.",
)
@click.option("--id-column", help="The ids' column, without _l and _r. [default: unique_id, or else the first]")
@json_option
def load_pairs(
    path: Path, file: Path | None, holds: str | None, sources: Sequence[str], id_column: str | None, as_json: bool
) -> None:
    """Put pairs scored elsewhere into the review queue.

    FILE is Splink's predictions table, as CSV or Parquet. Without it, only --holds is recorded.
    """
    from steward.workspace.matcher import read_predictions

    with opened(path) as workspace:
        if file is None:
            if holds is None:
                raise StewardError("Give a file of pairs, or --holds.")
            outcome = workspace.matcher.external.set_holds_all_records(holds == "all")
            report(as_json, outcome, [outcome.message])
            return
        named = {dataset: source for dataset, _, source in (each.rpartition("=") for each in sources)}
        result = workspace.matcher.external.load(
            read_predictions(file, id_column), named, show_progress, {"all": True, "borderline": False}.get(holds or "")
        )
    report(as_json, result, [result.summary, *([] if holds else ["If that is wrong, say so with --holds."])])


def _reminders(databases: Iterable["Database"]) -> list[str]:
    return [
        f"The {secret} for “{each.name}” is not stored. A refresh reads it from {each.variable(secret)}."
        for each in databases
        for secret in each.withheld
    ]


COMMANDS = [connect, write_back, refresh, connections, disconnect, load_pairs]
