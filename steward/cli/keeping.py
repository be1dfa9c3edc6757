"""Commands about what is kept: snapshots, values that need attention, and erasure."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import columns, json_option, note_option, opened, report, say, show_progress, workspace_argument
from steward.errors import StewardError

if TYPE_CHECKING:
    from steward.workspace.erasing import Erasure

limit_option = click.option("--limit", type=click.IntRange(min=0), default=50, show_default=True)


@click.command()
@workspace_argument
@click.argument("name", required=False)
@click.option("--policy", help="The merge policy to freeze.")
@note_option
@json_option
def snapshot(path: Path, name: str | None, policy: str | None, note: str, as_json: bool) -> None:
    """Freeze the golden records under NAME. With no name, list the snapshots."""
    with opened(path) as workspace:
        if name is not None:
            outcome = workspace.take_snapshot(name, policy, note, show_progress)
            report(as_json, outcome, [outcome.message])
            return
        taken = workspace.snapshots()
    rows = [
        [each.name, each.at[:10], each.policy or "", f"{each.rows:,} records", f"action {each.action}"]
        for each in taken
    ]
    report(as_json, taken, columns(rows) or ["No snapshot has been taken yet."])


@click.command()
@workspace_argument
@click.argument("since", metavar="SNAPSHOT")
@click.argument("later", metavar="[LATER_SNAPSHOT]", required=False)
@limit_option
@json_option
def compare(path: Path, since: str, later: str | None, limit: int, as_json: bool) -> None:
    """List what changed between a snapshot and a later one, or today."""
    _list(path, "changes", limit, as_json, since=since, snapshot=later)


@click.command()
@workspace_argument
@limit_option
@json_option
def due(path: Path, limit: int, as_json: bool) -> None:
    """List the golden values that are due for refresh."""
    _list(path, "due", limit, as_json)


@click.command()
@workspace_argument
@limit_option
@json_option
def disputes(path: Path, limit: int, as_json: bool) -> None:
    """List the locks that a newer source value contradicts."""
    _list(path, "disputes", limit, as_json)


@click.command()
@workspace_argument
@click.argument("ref")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@json_option
def erase(path: Path, ref: str, yes: bool, as_json: bool) -> None:
    """Remove a person from the workspace for good. This cannot be undone."""
    with opened(path) as workspace:
        view = workspace.cluster([ref])
        if not yes:
            plan = workspace.plan_erasure(ref)
            question = f"This erases {plan.label} ({', '.join(plan.records)}) for good."
            if not sys.stdin.isatty():
                raise StewardError(f"{question} Add --yes to go ahead.")
            say(question, *_what_remains(plan))
            click.confirm("Erase?", abort=True)
        erasure = workspace.erase(ref, view.seen)
    report(as_json, erasure, [f"Erased {erasure.entity_id} ({', '.join(erasure.records)}).", *_what_remains(erasure)])


def _what_remains(erasure: "Erasure") -> list[str]:
    lines = []
    if erasure.possible_duplicates:
        lines.append(f"Possible duplicates, which are not erased: {', '.join(erasure.possible_duplicates)}.")
    if erasure.same_name:
        lines.append(f"Other records have the name in them, and are not erased: {', '.join(erasure.same_name[:20])}.")
    if erasure.past_exports:
        lines.append("These exports held them, and are outside the workspace:")
        lines += columns([[f"  {each.at[:10]}", each.what, each.path] for each in erasure.past_exports])
    if not erasure.file_is_clean:
        lines.append("Another program is reading the workspace. Close it and open the workspace again to finish.")
    return lines


def _list(path: Path, what: str, limit: int, as_json: bool, **options: Any) -> None:
    with opened(path) as workspace:
        table = workspace.preview_export(what, rows=limit, **options)
    rows = list(table.rows)
    shown = [dict(zip(table.headers, row, strict=True)) for row in rows]
    report(
        as_json,
        shown,
        [*columns([table.headers, *rows] if rows else []), f"{len(rows):,} of {table.report.rows:,} rows."],
    )


COMMANDS = [snapshot, compare, due, disputes, erase]
