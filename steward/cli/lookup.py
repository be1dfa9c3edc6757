"""The command that looks up an outside file."""

from pathlib import Path
from typing import Any

import click

from steward.cli.common import (
    PATH,
    assignments,
    json_option,
    kind_option,
    opened,
    report,
    show_progress,
    workspace_argument,
)
from steward.cli.lists import campaign_options, map_option
from steward.cli.pipeline import mapping_line

_READING = ("encoding", "sheet", "region", "dates")


@click.command()
@workspace_argument
@click.argument("file", type=PATH)
@click.option("-o", "--output", required=True, type=PATH, help="The .csv or .xlsx file for the rows and their matches.")
@map_option
@click.option("--encoding", help="The file's text encoding.")
@click.option("--sheet", help="The sheet of a workbook.")
@click.option("--region", help="The country of phone numbers with no country code, such as GB.")
@click.option("--dates", type=click.Choice(["dmy", "mdy"]), help="Whether the day or the month comes first.")
@campaign_options
@kind_option
@json_option
def lookup(path: Path, file: Path, output: Path, mapping: tuple[str, ...], as_json: bool, **options: Any) -> None:
    """Find who in an outside file is known, possible or new. Nothing is stored."""
    reading = {name: options.pop(name) for name in _READING}
    with opened(path) as workspace:
        service = workspace.exports.lookup
        plan = service.plan(file, mapping=assignments(mapping, "--map", True), progress=show_progress, **reading)
        service.check_destination(plan, output)
        result = service.save(service.run(plan, show_progress, **options), output, show_progress)
        notes = [*service.cautions(plan), *result.notes]
    show_progress("", 1)
    lines = [result.summary, mapping_line(None, plan.mapping), *notes, f"The rows and their matches are in {output}"]
    report(as_json, result, lines)
