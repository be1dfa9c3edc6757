"""Commands for asking a colleague, and for giving a second approval."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import astuple
from pathlib import Path
from typing import TYPE_CHECKING

import click

from steward.cli.common import columns, json_option, kind_option, note_option, opened, report, workspace_argument
from steward.cli.own_name import ask_name_once
from steward.model.records import entity_id
from steward.support.errors import StewardError

if TYPE_CHECKING:
    from steward.workspace import Workspace
    from steward.workspace.core import Outcome
    from steward.workspace.review import Flag, Waiting


@click.command()
@workspace_argument
@click.argument("ref")
@click.argument("question")
@click.option("--to", metavar="NAME", default="", help="Whom you are asking. [default: anyone]")
@json_option
def flag(path: Path, ref: str, question: str, to: str, as_json: bool) -> None:
    """Flag an item, a person or a company with a question for someone else."""
    _do(path, ref, as_json, lambda workspace: workspace.review.flags.ask([ref], question, to))


@click.command()
@workspace_argument
@click.option("--all", "everyones", is_flag=True, help="Everyone's, answered or not.")
@json_option
def flags(path: Path, everyones: bool, as_json: bool) -> None:
    """List the questions for you, and new answers to yours."""
    with opened(path) as workspace:
        kinds = [each.review.flags for each in _each_kind(workspace)]
        found = [one for each in kinds for one in (each.on() if everyones else each.for_me())]
        none = "Nobody has asked a question." if everyones else f"No question waits for {workspace.history.author}."
    rows = [[str(each.number), entity_id(each.records[0]), flag_line(each)] for each in found]
    report(as_json, found, columns(rows) or [none])


@click.command()
@workspace_argument
@click.argument("number", type=click.IntRange(1, 2**62))
@click.argument("text")
@json_option
def answer(path: Path, number: int, text: str, as_json: bool) -> None:
    """Answer a question, by the number that `flags` gives it."""
    _do(path, None, as_json, lambda workspace: workspace.review.flags.answer(number, text))


@click.command()
@workspace_argument
@json_option
def waiting(path: Path, as_json: bool) -> None:
    """List the decisions that wait for a second approval."""
    with opened(path) as workspace:
        found = [row for each in _each_kind(workspace) for row in each.review.second.waiting()]
        is_required = workspace.review.second.is_required
    none = "Nothing waits for a second approval." if is_required else "The rules ask for no second approval."
    rows = [[" ".join(map(entity_id, row.entities)), line] for row in found for line in waiting_lines(row)]
    report(as_json, found, columns(rows) or [none])


@click.command()
@workspace_argument
@click.argument("refs", metavar="[REF]...", nargs=-1)
@click.option("--action", type=click.IntRange(1, 2**62), help="Instead, all of one action, such as a bulk answer.")
@note_option
@json_option
def agree(path: Path, refs: Sequence[str], action: int | None, note: str, as_json: bool) -> None:
    """Give a second approval to someone else's decisions."""
    if bool(refs) == (action is not None):
        raise StewardError("Name either the people or companies, or one action with --action.")
    if action is None:
        _do(path, refs[0], as_json, lambda workspace: workspace.review.second.agree(refs, note))
    else:
        _do(path, None, as_json, lambda workspace: workspace.review.second.agree_with_action(action, note))


@click.command("progress")
@workspace_argument
@kind_option
@json_option
def progress_(path: Path, as_json: bool) -> None:
    """Show each steward's progress, their agreement, and the overturned decisions."""
    with opened(path) as workspace:
        team = workspace.browse.figures.team()
    if team is None:
        report(as_json, None, ["No more than one steward has decided anything here."])
        return
    rows = [[name, *(f"{count:,}" for count in counts)] for name, *counts in map(astuple, team.stewards)]
    overturned = [
        f"{entity_id(min(each.records))}: {each.overturned_by} (action {each.overturned_in}) overturned "
        f"{each.decided_by} (action {each.action})"
        for each in team.overturned
    ]
    report(
        as_json, team, [*columns([["Steward", "Decided", "Holds", "Overturned"], *rows]), team.agreement, *overturned]
    )


def flag_line(flag: "Flag") -> str:
    """Return a question and any answer, with their authors."""
    answered = "" if flag.is_open else f" {flag.answered_by} answered: {flag.answer}"
    return f"{flag.by} asks {flag.asked or 'anyone'}: {flag.question}{answered}"


def waiting_lines(row: "Waiting") -> list[str]:
    """Return each decision that waits, with its author."""
    return [f"{each.by} {each.what} (action {each.action.id})" for each in row.decisions]


def _each_kind(workspace: "Workspace") -> Iterator["Workspace"]:
    return (workspace.of_kind(each.name) for each in workspace.imports.kinds())


def _do(path: Path, ref: str | None, as_json: bool, work: Callable[["Workspace"], "Outcome"]) -> None:
    with opened(path, ref) as workspace:
        ask_name_once(workspace)
        outcome = work(workspace)
    report(as_json, outcome, [outcome.message])


COMMANDS = [flag, flags, answer, waiting, agree, progress_]
