"""Commands that record a person's decisions."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import (
    PATH,
    assignments,
    json_option,
    kind_option,
    note_option,
    opened,
    report,
    workspace_argument,
)
from steward.cli.kinds import for_each_kind
from steward.cli.queue_options import chosen_items, queue_options

if TYPE_CHECKING:
    from steward.workspace import Workspace
    from steward.workspace.core import Outcome

refs_argument = click.argument("refs", metavar="REF...", nargs=-1, required=True)
keep_option = click.option("--keep", metavar="FIELD=VALUE", multiple=True, help="The value to keep where locks clash.")
action_argument = click.argument("action", type=int, required=False)


@click.command()
@workspace_argument
@click.argument("first", metavar="REF")
@refs_argument
@keep_option
@note_option
@json_option
def merge(path: Path, first: str, refs: Sequence[str], keep: Sequence[str], note: str, as_json: bool) -> None:
    """Merge people or companies into one, and approve it."""
    kept = assignments(keep, "--keep")
    _decide(path, as_json, lambda workspace: workspace.review.merge([first, *refs], kept, note), first)


@click.command()
@workspace_argument
@refs_argument
@note_option
@json_option
def reject(path: Path, refs: Sequence[str], note: str, as_json: bool) -> None:
    """Say that people or companies are not the same."""
    _decide(path, as_json, lambda workspace: workspace.review.reject(refs, note), refs[0])


@click.command()
@workspace_argument
@click.argument("groups", metavar="R[,R...] R[,R...]...", nargs=-1, required=True)
@keep_option
@note_option
@json_option
def split(path: Path, groups: Sequence[str], keep: Sequence[str], note: str, as_json: bool) -> None:
    """Group records: the same within a group, different between."""
    sides = [[ref for ref in group.split(",") if ref] for group in groups]
    first, kept = next((ref for side in sides for ref in side), None), assignments(keep, "--keep")
    _decide(path, as_json, lambda workspace: workspace.review.split(sides, kept, note), first)


@click.command()
@workspace_argument
@refs_argument
@note_option
@json_option
def approve(path: Path, refs: Sequence[str], note: str, as_json: bool) -> None:
    """Approve each person or company as it stands."""
    _decide(
        path,
        as_json,
        lambda workspace: for_each_kind(workspace, refs, lambda each, own: each.review.approve(own, note)),
    )


@click.command()
@workspace_argument
@click.argument("ref")
@note_option
@json_option
def later(path: Path, ref: str, note: str, as_json: bool) -> None:
    """Send a review item to the end of the queue."""
    _decide(path, as_json, lambda workspace: workspace.review.postpone(ref, note), ref)


@click.command()
@workspace_argument
@click.argument("answer", type=click.Choice(["accept", "reject"]))
@queue_options
@click.option("--yes", is_flag=True, help="Go ahead. Without it, this is a preview.")
@note_option
@kind_option
@json_option
def bulk(path: Path, answer: str, yes: bool, note: str, as_json: bool, **wanted: Any) -> None:
    """Accept or reject every review item that passes a filter, as one action."""
    with opened(path, source=wanted["source"]) as workspace:
        preview = workspace.review.bulk.preview(chosen_items(workspace, **wanted), answer == "accept")
        if yes:
            outcome = workspace.review.bulk.decide(preview, note)
            report(as_json, outcome, filter(None, [outcome.message, preview.warning]))
        else:
            lines = [preview.effect, preview.warning, preview.skips, "Nothing was changed. Add --yes to go ahead."]
            report(as_json, preview, filter(None, lines))


@click.command()
@workspace_argument
@click.argument("sheet", type=PATH)
@note_option
@json_option
def decide(path: Path, sheet: Path, note: str, as_json: bool) -> None:
    """Apply the answers in a review sheet, as one action."""
    with opened(path) as workspace:
        result = workspace.review.sheets.apply(sheet, note)
    report(as_json, result, [result.summary, *(f"  Item {item}: {why}" for item, why in result.skipped.items())])


@click.command(context_settings={"ignore_unknown_options": True})  # a value may start with a minus
@workspace_argument
@click.argument("ref")
@click.argument("field")
@click.argument("value")
@note_option
@json_option
def edit(path: Path, ref: str, field: str, value: str, note: str, as_json: bool) -> None:
    """Set and lock a golden value; "" clears and locks it."""
    _decide(path, as_json, lambda workspace: workspace.review.locks.edit(ref, field, value, note), ref)


@click.command()
@workspace_argument
@click.argument("ref")
@click.argument("field")
@note_option
@json_option
def unlock(path: Path, ref: str, field: str, note: str, as_json: bool) -> None:
    """Let the sources decide a value again."""
    _decide(path, as_json, lambda workspace: workspace.review.locks.unlock(ref, field, note), ref)


@click.command()
@workspace_argument
@click.argument("ref", metavar="SOURCE:ID")
@click.option("--release", is_flag=True, help="Let the rules choose again in this record's source.")
@note_option
@json_option
def survivor(path: Path, ref: str, release: bool, note: str, as_json: bool) -> None:
    """Choose the record that survives a merge in its CRM."""
    if release:
        _decide(path, as_json, lambda workspace: workspace.review.locks.release_survivor(ref, note), ref)
    else:
        _decide(path, as_json, lambda workspace: workspace.review.locks.choose_survivor(ref, note=note), ref)


@click.command()
@workspace_argument
@action_argument
@click.option("--reason", default="", help="Needed to undo an opt-out.")
@json_option
def undo(path: Path, action: int | None, reason: str, as_json: bool) -> None:
    """Undo the last decision or import, or any one in the history."""
    _decide(path, as_json, lambda workspace: workspace.history.undo(action, reason))


@click.command()
@workspace_argument
@action_argument
@json_option
def redo(path: Path, action: int | None, as_json: bool) -> None:
    """Redo the last undone decision, or any one."""
    _decide(path, as_json, lambda workspace: workspace.history.redo(action))


def _decide(path: Path, as_json: bool, decision: Callable[["Workspace"], "Outcome"], ref: str | None = None) -> None:
    with opened(path, ref) as workspace:
        outcome = decision(workspace)
    report(as_json, outcome, [outcome.message])


COMMANDS = [merge, reject, split, approve, later, bulk, decide, edit, unlock, survivor, undo, redo]
