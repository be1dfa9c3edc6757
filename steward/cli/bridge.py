"""Commands that reach beyond the workspace: to a database, or to another matching engine."""

from collections.abc import Sequence
from pathlib import Path

import click

from steward.cli.common import PATH, json_option, opened, report, show_progress, workspace_argument


@click.command("load-pairs")
@workspace_argument
@click.argument("file", type=PATH)
@click.option(
    "--source",
    "sources",
    metavar="[DATASET=]NAME",
    multiple=True,
    help="The source that the ids are from, or that one source_dataset is.",
)
@click.option("--id-column", help="The ids' column, without _l and _r. [default: unique_id, or else the first]")
@json_option
def load_pairs(path: Path, file: Path, sources: Sequence[str], id_column: str | None, as_json: bool) -> None:
    """Put pairs scored elsewhere into the review queue.

    FILE is Splink's predictions table, as CSV or Parquet.
    """
    from steward.workspace.loading import read_predictions

    with opened(path) as workspace:
        named = {dataset: source for dataset, _, source in (each.rpartition("=") for each in sources)}
        result = workspace.load_pairs(read_predictions(file, id_column), named, show_progress)
    report(as_json, result, [result.summary])


COMMANDS = [load_pairs]
