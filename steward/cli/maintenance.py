"""Commands about what is kept: snapshots, values that need attention, erasure and backups."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import (
    PATH,
    columns,
    json_option,
    kind_option,
    limit_option,
    note_option,
    opened,
    report,
    say,
    show_progress,
    workspace_argument,
)
from steward.support.errors import StewardError
from steward.support.wording import counted, local_time

if TYPE_CHECKING:
    from steward.workspace.privacy import Erasure


@click.command()
@workspace_argument
@click.argument("name", required=False)
@click.option("--policy", help="The merge policy to freeze.")
@note_option
@kind_option
@json_option
def snapshot(path: Path, name: str | None, policy: str | None, note: str, as_json: bool) -> None:
    """Freeze the golden records under NAME. With no name, list the snapshots."""
    with opened(path) as workspace:
        if name is not None:
            outcome = workspace.exports.snapshots.take(name, policy, note, show_progress)
            report(as_json, outcome, [outcome.message])
            return
        taken = workspace.exports.snapshots.taken()
    rows = [
        [each.name, each.at[:10], each.policy or "", f"{each.rows:,} records", f"action {each.action}"]
        for each in taken
    ]
    report(as_json, taken, columns(rows) or ["No snapshot has been taken yet."])


@click.command()
@workspace_argument
@click.argument("since", metavar="SNAPSHOT")
@click.argument("later", metavar="[LATER_SNAPSHOT]", required=False)
@limit_option(50)
@kind_option
@json_option
def compare(path: Path, since: str, later: str | None, limit: int, as_json: bool) -> None:
    """List what changed between a snapshot and a later one, or today."""
    _list(path, "changes", limit, as_json, since=since, snapshot=later)


@click.command()
@workspace_argument
@limit_option(50)
@kind_option
@json_option
def due(path: Path, limit: int, as_json: bool) -> None:
    """List the golden values that are due for refresh."""
    _list(path, "due", limit, as_json)


@click.command()
@workspace_argument
@limit_option(50)
@kind_option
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
    """Remove a person from the workspace for good. This cannot be undone.

    For someone with no record in use, REF is a record of an undone import, or an email, phone or LinkedIn address.
    """
    with opened(path) as workspace:
        seen = None
        if not yes:
            plan = workspace.privacy.plan_erasure(ref)
            seen = plan.seen
            effect = f"This erases {plan.label} ({_what_goes(plan)}) for good."
            backups = ["The automatic backups are deleted, and a new one is made."] * bool(plan.automatic_backups)
            confirm("Erase?", effect, *backups, *_what_remains(plan))
        erasure = workspace.privacy.erase(ref, seen)
    said = f"Erased {erasure.entity_id or 'them'} ({_what_goes(erasure)})."
    report(as_json, erasure, [said, *_what_remains(erasure)])


@click.command()
@workspace_argument
@click.option("-o", "--output", type=PATH, help="The file to write, ending in .steward-backup.")
@json_option
def backup(path: Path, output: Path | None, as_json: bool) -> None:
    """Save a checked copy of the workspace, by default beside it. It may be open meanwhile."""
    with opened(path) as workspace:
        made = workspace.backups.save(output or workspace.backups.new_path(), show_progress)
    show_progress("", 1)
    report(as_json, made, [f"Backed up to {made.path}"])


@click.command()
@workspace_argument
@click.argument("source", metavar="[BACKUP]", type=PATH, required=False)
@click.option("--yes", is_flag=True, help="Do not ask first.")
@json_option
def restore(path: Path, source: Path | None, yes: bool, as_json: bool) -> None:
    """Go back to BACKUP, keeping later opt-outs and erasures. With no BACKUP, list the automatic ones.

    WS may be damaged, or gone.
    """
    from steward.workspace.backups import backups_beside, read_backup
    from steward.workspace.backups import restore as restore_backup

    if source is None:
        found = backups_beside(path)
        rows = [[local_time(each.at), each.reason, f"action {each.revision}", each.path] for each in found]
        report(as_json, found, columns(rows) or [f"{path.name} has no automatic backup yet."])
        return
    if not yes and path.exists():
        effect = f"This takes {path.name} back to {local_time(read_backup(source).at)}."
        kept_safe = "Later opt-outs and erasures are carried forward, and what it replaces is backed up."
        confirm("Restore?", effect, kept_safe)
    done = restore_backup(path, source, show_progress)
    show_progress("", 1)
    kept = [f"What it replaced is kept as {done.replaced}"] if done.replaced else []
    report(as_json, done, [done.summary, *kept, *done.warnings])


def confirm(prompt: str, effect: str, *details: str) -> None:
    """Ask at the terminal whether to go on. Raise `StewardError` if there is no terminal to ask at."""
    if not sys.stdin.isatty():
        raise StewardError(f"{effect} Add --yes to go ahead.")
    say(effect, *details)
    click.confirm(prompt, abort=True)


def _what_goes(erasure: "Erasure") -> str:
    entries = [counted(erasure.entries, "suppression entry", "suppression entries")] * bool(erasure.entries)
    rows = [f"{counted(erasure.other_rows, 'row')} not in use"] * bool(erasure.other_rows)
    return ", ".join(erasure.records or [*entries, *rows])


def _what_remains(erasure: "Erasure") -> list[str]:
    from steward.workspace.privacy import NOT_CLEAN

    lines = []
    if erasure.possible_duplicates:
        lines.append(f"Possible duplicates, which are not erased: {', '.join(erasure.possible_duplicates)}.")
    if erasure.same_name:
        lines.append(f"Other records have the name in them, and are not erased: {', '.join(erasure.same_name[:20])}.")
    if erasure.crms:
        lines.append(f"They are also in {', '.join(erasure.crms)}. Erase them there yourself.")
    if erasure.past_exports:
        lines.append("These exports held them, and are outside the workspace:")
        lines += columns([[f"  {each.at[:10]}", each.what, each.path] for each in erasure.past_exports])
    if erasure.other_backups:
        lines.append("These backups may hold them, and Steward cannot change them:")
        lines += columns([[f"  {each.at[:10]}", each.path] for each in erasure.other_backups])
    if not erasure.file_is_clean:
        lines.append(NOT_CLEAN)
    return lines


def _list(path: Path, what: str, limit: int, as_json: bool, **options: Any) -> None:
    with opened(path) as workspace:
        table = workspace.exports.preview(what, rows=limit, **options)
    rows = list(table.rows)
    shown = [dict(zip(table.headers, row, strict=True)) for row in rows]
    report(
        as_json,
        shown,
        [*columns([table.headers, *rows] if rows else []), f"{len(rows):,} of {table.report.rows:,} rows."],
    )


COMMANDS = [snapshot, compare, due, disputes, erase, backup, restore]
