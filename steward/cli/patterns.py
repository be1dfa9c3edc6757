"""The command that lists the groups of alike review items."""

from pathlib import Path

import click

from steward.cli.common import columns, json_option, kind_option, opened, report, workspace_argument


@click.command()
@workspace_argument
@kind_option
@json_option
def patterns(path: Path, as_json: bool) -> None:
    """List the groups of review items that have the same evidence, the largest first."""
    with opened(path) as workspace:
        groups, in_queue = workspace.review.patterns.groups(), workspace.review.queue.length()
    found = [{"items": len(each.items), "likelihood": each.likelihood, "pattern": each.words} for each in groups]
    rows = [[f"{len(each.items):,}", each.likelihood, each.words] for each in groups]
    grouped = sum(len(each.items) for each in groups)
    report(as_json, found, [*columns(rows), f"{grouped:,} of {in_queue:,} items are in a group."])
