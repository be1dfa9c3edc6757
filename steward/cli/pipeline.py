"""Commands that move data: dedupe, import, match and check."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import (
    PATH,
    assignments,
    back_up_afterwards,
    json_option,
    opened,
    report,
    show_progress,
    stacked,
    with_options,
    with_wildcards,
    workspace_argument,
)
from steward.cli.consent import MEANINGS, value_lines
from steward.model.kinds import KIND_NAMES
from steward.support.errors import StewardError
from steward.support.progress import part_of

if TYPE_CHECKING:
    from steward.workspace.imports import ImportReport
    from steward.workspace.lists import ColumnValues
    from steward.workspace.matcher import MatchReport
    from steward.workspace.planning import ImportPlan

_MOST_LISTED = 20
files_argument = click.argument("files", metavar="FILE...", nargs=-1, required=True, type=PATH, callback=with_wildcards)


column_options = stacked(
    click.option("--kind", type=click.Choice(KIND_NAMES), help="What the rows are. [default: guessed for each file]"),
    click.option("--id-column", help="The column that holds each row's id."),
    click.option("--map", "mapping", metavar="COLUMN=FIELD", multiple=True, help="Correct what a column is."),
    click.option(
        "--meaning", "meanings", metavar="COLUMN=VALUE=MEANING", multiple=True, help=f"A consent value is {MEANINGS}."
    ),
    click.option("--lift", metavar="REASON", default="", help="Lift what the old mapping or meaning alone listed."),
    click.option("--renamed", metavar="OLD=NEW", multiple=True, help="A column of the source has a new name."),
    click.option("--without", metavar="COLUMN", multiple=True, help="The source no longer has this column."),
    click.option(
        "--region", metavar="CC", help="The country of phones in rows without one, or none. [default: guessed]"
    ),
    click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="Whether the day or the month comes first."),
)


reading_options = stacked(
    click.option("--source", help="The source's name. [default: the file's name]"),
    column_options,
    click.option("--snapshot", is_flag=True, help="The file is the whole source: retire records that it lacks."),
    click.option("--yes", "may_retire_many", is_flag=True, help="Let a snapshot retire much of its source."),
    click.option("--encoding", help="The text encoding, if accents come out wrong."),
    click.option("--sheet", help="The sheet of a workbook."),
)


@click.command()
@files_argument
@click.option(
    "-o", "--output", "folder", required=True, type=PATH, help="The folder for the workspace and the exports."
)
@click.option("--rules", "rules_file", type=PATH, help="A TOML file of matching rules.")
@reading_options
@json_option
def dedupe(files: Sequence[Path], folder: Path, rules_file: Path | None, as_json: bool, **options: Any) -> None:
    """Import, match and export in one go. A second run updates the same workspace."""
    from steward.workspace.jobs import dedupe as run_dedupe

    back_up_afterwards(folder / "workspace.steward")
    run = run_dedupe(files, folder, rules_file, show_progress, **parse_column_options(options))
    lines = [*import_lines(run.imports), *match_lines(run.match), *(each.summary for each in run.exports)]
    report(as_json, run, [*lines, f'To review: steward open "{run.workspace}"'])


@click.command("import")
@workspace_argument
@files_argument
@reading_options
@click.option("--preview", is_flag=True, help="Show how the columns would be read, and import nothing.")
@json_option
def import_(path: Path, files: Sequence[Path], as_json: bool, preview: bool, **options: Any) -> None:
    """Import CSV, XLSX or Parquet files, creating WS if it is absent."""
    from steward.workspace.jobs import importing, plan_files

    plans = plan_files(path, files, progress=part_of(show_progress, 0, 0.1), **parse_column_options(options))
    if preview:
        show_progress("", 1)
        answers = []
        if path.exists():
            with opened(path) as workspace:
                answers = workspace.lists.meanings.answers()
        shown = [_preview(plan, plans, plan.consent_columns(answers)) for plan in plans]
        lines = []
        for each in shown:
            notes = (f"  {with_options(note)}" for note in (*each["notes"], *value_lines(each["consent"])))
            lines += [each["file"], mapping_line(each["id_column"], each["mapping"]), *notes]
        report(as_json, shown, lines)
        return
    back_up_afterwards(path)
    with importing(path, plans, part_of(show_progress, 0.1, 1)) as (_, reports):
        pass
    report(as_json, reports, import_lines(reports))


@click.command()
@workspace_argument
@click.option("--refit", is_flag=True, help="Learn from your answers, and compare every record again.")
@json_option
def match(path: Path, refit: bool, as_json: bool) -> None:
    """Find duplicates and links. Sure ones are made, and borderline ones wait for review."""
    with opened(path) as workspace:
        result = workspace.match(refit, show_progress)
    report(as_json, result, match_lines(result))


@click.command()
@workspace_argument
@json_option
def check(path: Path, as_json: bool) -> None:
    """Check the file, and its merges against a rebuild."""
    with opened(path) as workspace:
        faults = workspace.entities.check()
    if faults:
        raise StewardError(f"{path.name} has {len(faults):,} faults. {' '.join(faults[:3])}")
    report(as_json, {"faults": faults}, [f"{path.name} is sound."])


def import_lines(reports: Sequence["ImportReport"]) -> list[str]:
    lines = []
    for each in reports:
        encoding = [f"Read as {each.encoding} text (--encoding)."] if each.encoding not in ("", "utf-8") else []
        notes = (
            f"  {with_options(note)}"
            for note in (*encoding, each.invalid_values, *each.notes, *value_lines(each.consent))
            if note
        )
        lines += [each.summary, mapping_line(each.id_column, each.mapping), *notes]
    return lines


def match_lines(result: "MatchReport") -> list[str]:
    return [line for each in (replace(result, other_kinds=[]), *result.other_kinds) for line in _match_lines_of(each)]


def _match_lines_of(result: "MatchReport") -> list[str]:
    how = (
        f"Fitted the model, because {result.refit}."
        if result.refit
        else f"Scored {result.scored:,} new or changed records."
    )
    lines = [f"{how} {result.summary}", *result.notes]
    is_first = len(result.changes.get("new", ())) == result.entities
    for change, ids in result.changes.items():
        if change != "new" and not is_first:
            more = f" and {len(ids) - _MOST_LISTED:,} more (--json lists all)" if len(ids) > _MOST_LISTED else ""
            lines.append(f"  {change}: {', '.join(ids[:_MOST_LISTED])}{more}")
    return lines


def _preview(plan: "ImportPlan", plans: Sequence["ImportPlan"], consent: list["ColumnValues"]) -> dict[str, Any]:
    from steward.workspace.planning import cautions, findings

    set_aside = [f"Line {row.line} will be set aside: {row.reason}" for row in plan.table.set_aside[:_MOST_LISTED]]
    missing = [f"It lacks “{each.header}”, which the source had." for each in plan.missing_columns(plans)]
    accented = plan.accented_samples()
    encoding = [f"Read as {plan.table.encoding} text (--encoding): {', '.join(accented)}."] if accented else []
    notes = [*encoding, *plan.table.notes, *set_aside, *findings(plan), *cautions(plan), *missing]
    return {
        "file": plan.table.path.name,
        "kind": plan.kind.name,
        "id_column": plan.id_column,
        "mapping": plan.mapping,
        "notes": notes,
        "consent": consent,
    }


def parse_column_options(options: dict[str, Any]) -> dict[str, Any]:
    """Return the options with --meaning, --map and --renamed as dicts. Raise `StewardError` for a malformed one."""
    cells = {}
    for cell, meaning in assignments(options["meanings"], "--meaning", split_at_last=True).items():
        header, equals, value = cell.partition("=")
        if not equals:
            raise StewardError(f"--meaning needs the form COLUMN=VALUE=MEANING, not “{cell}={meaning}”.")
        cells[header, value] = meaning
    return options | {
        "meanings": cells,
        "mapping": assignments(options["mapping"], "--map", True),
        "renamed": assignments(options["renamed"], "--renamed"),
    }


def mapping_line(id_column: str | None, mapping: dict[str, str]) -> str:
    read_as = [f"{header} = {'id' if header == id_column else target}" for header, target in mapping.items()]
    return f"  Columns: {', '.join(read_as)}"


COMMANDS = [dedupe, import_, match, check]
