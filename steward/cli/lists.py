"""Commands for suppression lists."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import (
    PATH,
    assignments,
    columns,
    json_option,
    limit_option,
    note_option,
    opened,
    piped_text,
    report,
    show_progress,
    stacked,
    with_options,
    workspace_argument,
)
from steward.cli.consent import consent, value_lines
from steward.cli.kinds import for_each_kind
from steward.cli.pipeline import mapping_line
from steward.model.entries import REASONS
from steward.model.kinds import KIND_NAMES
from steward.support.errors import StewardError
from steward.support.wording import joined

if TYPE_CHECKING:
    from steward.workspace.lists import ListReport


map_option = click.option("--map", "mapping", metavar="COLUMN=FIELD", multiple=True, help="Correct what a column is.")
campaign_options = stacked(
    click.option(
        "--include-customers", is_flag=True, default=None, help="Keep customers in, for an expansion campaign."
    ),
    click.option("--owner", help="Keep this owner's open opportunities in."),
    click.option(
        "--contacted-days", type=click.IntRange(0, 36500), help="Leave out those contacted this recently. [default: 30]"
    ),
)


@click.command()
@workspace_argument
@click.argument("file", type=click.Path(path_type=Path, allow_dash=True), required=False)
@click.option("--reason", type=click.Choice(list(REASONS)), help="Not needed for a file that flags its own rows.")
@click.option("--value", "values", multiple=True, help="An email, domain, phone, LinkedIn address or hash.")
@click.option("--entity", "refs", metavar="REF", multiple=True, help="A record, or the id of a person or company.")
@click.option("--list", "list_name", default="", help="The list's name. [default: the reason's usual list]")
@click.option("--expires", type=click.DateTime(["%Y-%m-%d"]), help="The last day on which the entries count.")
@click.option("--owner", default="", help="Whose opportunities these are.")
@click.option("--encoding", help="The file's text encoding.")
@click.option("--sheet", help="The sheet of a workbook.")
@click.option("--region", metavar="CC", help="The country of the file's phone numbers.")
@map_option
@click.option(
    "--rows", type=click.Choice(["all", "flagged"]), help="List every row of the file, or only what its columns flag."
)
@click.option("--preview", is_flag=True, help="Show how the file would be read and whom it covers, and add nothing.")
@click.option("--yes", is_flag=True, help="Do not ask before suppressing a free-mail domain.")
@note_option
@json_option
def suppress(
    path: Path,
    file: Path | None,
    reason: str | None,
    values: Sequence[str],
    refs: Sequence[str],
    list_name: str,
    expires: datetime | None,
    owner: str,
    yes: bool,
    preview: bool,
    note: str,
    as_json: bool,
    **reading: Any,
) -> None:
    """Put a FILE ("-" for pasted text), some values, or some people or companies on a suppression list."""
    from steward.workspace.lists import EntryOptions

    if bool(file) + bool(values) + bool(refs) != 1:
        raise StewardError("Give one of a file, --value and --entity.")
    options = EntryOptions(reason or "", list_name, note, expires.date() if expires else None, owner)
    text = piped_text() if str(file) == "-" else "\n".join(values)
    reading["mapping"] = assignments(reading["mapping"], "--map", True)
    if (preview or reading["mapping"] or reading["rows"]) and str(file) in ("None", "-"):
        raise StewardError("--preview, --map and --rows are for a file.")
    with opened(path) as workspace:
        if refs:
            outcome = for_each_kind(workspace, refs, lambda each, own: each.lists.add_entities(own, options))
            report(as_json, outcome, [outcome.message])
            return
        if file and preview:
            result = workspace.lists.preview_file(file, options, progress=show_progress, **reading)
            held = joined([each.plural for each in workspace.imports.kinds()])
            result.notes.insert(0, f"Newly covered: {result.newly_covered:,} of the {held} here.")
        elif file and str(file) != "-":
            result = _asking_first(
                lambda sure: workspace.lists.add_file(file, options, confirmed=sure, progress=show_progress, **reading),
                yes,
            )
        else:
            result = _asking_first(lambda sure: workspace.lists.add_text(text, options, confirmed=sure), yes)
    read_as = [mapping_line(None, result.mapping)] if result.mapping else []
    values_read = value_lines(each for each in result.consent if preview or each.unknown)
    report(as_json, result, [result.summary, *read_as, *result.notes, *values_read])


@click.command()
@workspace_argument
@click.option("--list", "list_name", help="Show this list's entries.")
@click.option("--search", help="Show the entries with these words, or that match this address.")
@click.option("--removed", is_flag=True, help="Show removed entries too.")
@click.option("--hits", metavar="ENTRY", type=int, help="Show whom this entry reaches.")
@limit_option(50)
@json_option
def lists(
    path: Path, list_name: str | None, search: str | None, removed: bool, hits: int | None, limit: int, as_json: bool
) -> None:
    """Show the suppression lists, their entries, or whom one entry reaches."""
    with opened(path) as workspace:
        if hits is not None:
            people = [{"entity_id": each.id, "name": each.label} for each in workspace.lists.covered_by(hits)]
            report(as_json, people, columns([list(each.values()) for each in people]) or ["It reaches nobody here."])
        elif list_name is None and search is None and not removed:
            sizes = workspace.lists.sizes()
            rows = [[name, f"{size:,}"] for name, size in sizes.items()]
            rows += [
                [f"{name}, while a source says so", f"{size:,}"]
                for name, size in workspace.lists.meanings.lists_from_columns().items()
            ]
            report(as_json, sizes, columns(rows) or ["There are no lists yet."])
        else:
            ids = workspace.lists.find(search or "", list_name, removed)
            entries = workspace.lists.entries(ids[:limit])
            rows = [
                [
                    str(each.id),
                    each.list,
                    each.value,
                    each.reason,
                    each.date,
                    each.origin,
                    f"removed {each.removed_on}: {each.removed_why}" if each.removed_on else each.note,
                ]
                for each in entries
            ]
            report(as_json, list(map(asdict, entries)), [*columns(rows), f"{len(rows):,} of {len(ids):,} entries."])


@click.command()
@workspace_argument
@click.argument("entries", metavar="ENTRY...", type=int, nargs=-1, required=True)
@click.option("--reason", default="", help="Why: a mistake, or where the new consent is documented.")
@json_option
def unsuppress(path: Path, entries: Sequence[int], reason: str, as_json: bool) -> None:
    """Remove entries from their lists, by the numbers that `lists` shows."""
    with opened(path) as workspace:
        outcome = workspace.lists.remove(entries, reason)
    report(as_json, outcome, [outcome.message])


@click.command()
@workspace_argument
@click.argument("file", type=PATH)
@click.option("-o", "--output", required=True, type=PATH, help="The .csv or .xlsx file for the kept rows.")
@click.option("--removed", type=PATH, help="The file for the removed rows. [default: beside the output]")
@click.option("--encoding", help="The file's text encoding.")
@click.option("--kind", type=click.Choice(KIND_NAMES), help="What the rows are. [default: guessed among those in WS]")
@map_option
@campaign_options
@json_option
def screen(path: Path, file: Path, output: Path, removed: Path | None, as_json: bool, **options: Any) -> None:
    """Check an outside file against the lists, without importing it."""
    removed = removed or output.with_stem(f"{output.stem}-removed")
    options["mapping"] = assignments(options["mapping"], "--map", True)
    with opened(path) as workspace:
        result = workspace.exports.screening.screen(file, output, removed, progress=show_progress, **options)
    lines = [result.summary, *result.notes, f"The removed rows and their reasons are in {removed}"]
    if any(each.unknown for each in result.consent):
        lines.append("To answer: steward consent WS COLUMN VALUE --outside --means may-mail, never, not-now or nothing")
    report(as_json, result, lines)


def _asking_first(work: Callable[[bool], "ListReport"], yes: bool) -> "ListReport":
    from steward.workspace.lists import FreeMailError

    try:
        return work(yes)
    except FreeMailError as error:
        if not sys.stdin.isatty():
            raise
        click.confirm(with_options(error), abort=True)
        return work(True)


COMMANDS = [suppress, lists, unsuppress, consent, screen]
