"""The command that shows what consent columns say, and takes the answers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from steward.cli.common import columns, json_option, opened, report, workspace_argument
from steward.model.entries import OUTSIDE, ConsentCell
from steward.support.errors import StewardError
from steward.support.wording import counted

if TYPE_CHECKING:
    from steward.workspace import Workspace
    from steward.workspace.lists import ColumnValues

MEANINGS = "may-mail, never, not-now, nothing, bounced, deceased, customer, opportunity or needs-a-yes"
_MOST_VALUES = 12


@click.command()
@workspace_argument
@click.argument("column", required=False)
@click.argument("values", metavar="[VALUE]...", nargs=-1)
@click.option("--means", metavar="MEANING", help=f"What the values mean: {MEANINGS}.")
@click.option("--unknown", is_flag=True, help="Answer for every value of COLUMN that is not understood.")
@click.option("--source", help="The source, if several have COLUMN.")
@click.option("--outside", is_flag=True, help="COLUMN is in files that are screened or loaded as lists.")
@click.option("--lift", metavar="REASON", default="", help="Lift the entries that a misreading alone made.")
@click.option("--keep", is_flag=True, help="Keep those entries, and stop offering them.")
@json_option
def consent(
    path: Path,
    column: str | None,
    values: Sequence[str],
    means: str | None,
    unknown: bool,
    source: str | None,
    outside: bool,
    lift: str,
    keep: bool,
    as_json: bool,
) -> None:
    """Show what each consent column's values mean, or say so.

    For example: steward consent WS "Opt In" "Code 7" --means never. A blank VALUE is "".
    """
    if bool(means) != bool(column and (values or unknown)):
        raise StewardError("To answer, name a column, its values or --unknown, and what they mean (--means).")
    if not means and (column or source) and (lift or keep):
        raise StewardError(
            "Give --lift with an answer, or --lift or --keep alone for all the entries that are offered."
        )
    with opened(path) as workspace:
        source = OUTSIDE if outside else source
        if means and column:
            source = _source_with(workspace, column) if source is None else source
            shown = _chosen(workspace, column, source) if unknown else []
            named = [*values, *(each.value for found in shown for each in found.unknown)]
            outcome = workspace.lists.meanings.give(
                [(ConsentCell(source, column, each), means) for each in named], lift
            )
        elif lift or keep:
            if not (ids := [each.id for each in workspace.lists.meanings.misread_entries()]):
                raise StewardError("No entry rests on a misreading alone.")
            outcome = workspace.lists.meanings.keep_entries(ids) if keep else workspace.lists.remove(ids, lift)
        else:
            _show(workspace, _chosen(workspace, column, source), as_json, None if column else _MOST_VALUES)
            return
    report(as_json, outcome, [outcome.message])


def value_lines(found: Iterable["ColumnValues"], most: int | None = _MOST_VALUES) -> list[str]:
    """Return each column's values with their counts and meanings, and how to answer for the unknown ones."""
    lines, unused, waiting = [], [], False
    for column in found:
        if not column.is_read:
            unused.append(f"“{column.header}”")
            continue
        waiting = waiting or bool(column.unknown)
        rows = [
            [
                f"  {each.shown[:50]}",
                f"{each.rows:,}",
                (each.meaning or "UNKNOWN: held back") + " (answered)" * each.is_answered,
            ]
            for each in column.values[:most]
        ]
        more = [f"  and {len(column.values) - len(rows):,} more values"] if len(rows) < len(column.values) else []
        lines += [f"“{column.header}” in {column.where}, read as {column.target}:", *columns(rows), *more]
    lines += [f"Yes/no columns that leave nobody out: {', '.join(unused)}."] if unused else []
    return lines + ["To answer: steward consent WS COLUMN VALUE --means may-mail, never, not-now or nothing"] * waiting


def _show(workspace: "Workspace", found: list["ColumnValues"], as_json: bool, most: int | None) -> None:
    misread = workspace.lists.meanings.misread_entries()
    lines = value_lines([replace(each, is_read=True) for each in found] if most is None else found, most)
    if misread:
        rows = [[f"  {each.id}", each.list, each.value, "; ".join(map(str, each.cells))] for each in misread[:50]]
        lines += [
            f"{counted(len(misread), 'entry', 'entries')} came from cells that are now read another way:",
            *columns(rows),
            "They stay until you lift them, all with --lift REASON or some with unsuppress. --keep keeps them.",
        ]
    report(as_json, {"columns": found, "misread": misread}, lines or ["No column is read for consent."])


def _chosen(workspace: "Workspace", column: str | None, source: str | None) -> list["ColumnValues"]:
    found = (each for each in workspace.lists.meanings.columns() if source in (None, each.source))
    return [each for each in found if column is None or each.header.casefold() == column.casefold()]


def _source_with(workspace: "Workspace", column: str) -> str:
    """Return the one source that has a column. Refuse several, since a code may mean something else in each."""
    having = {each.name for each in workspace.imports.sources() if each.column_named(column)}
    having |= {each.source for each in _chosen(workspace, column, None)}
    if len(having) != 1:
        named = ", ".join(sorted(each or "outside files" for each in having))
        raise StewardError(
            f"“{column}” is in {named}. Say which (--source NAME, or --outside)."
            if having
            else f"No source has a column “{column}”. If it is in a file to be screened, say so (--outside)."
        )
    return having.pop()
