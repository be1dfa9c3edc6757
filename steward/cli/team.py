"""Commands that share the review queue among several stewards."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import (
    PATH,
    columns,
    json_option,
    kind_option,
    note_option,
    opened,
    report,
    show_progress,
    with_wildcards,
    workspace_argument,
)
from steward.cli.filter_options import chosen_filter, filters_but_highest
from steward.cli.kinds import in_other_kinds
from steward.cli.own_name import ask_name_once
from steward.support.atomic_files import cause_of
from steward.support.errors import StewardError
from steward.support.wording import counted, local_time

if TYPE_CHECKING:
    from steward.workspace import Workspace
    from steward.workspace.exchange import HandOut


@click.command("hand-out")
@workspace_argument
@click.option("--to", "names", metavar="NAME", multiple=True, help="Whom it is for. Several get a share each.")
@click.option("--by", "column", metavar="FIELD", help="Make one for each value of this column, such as Owner.")
@click.option("-o", "--output", type=PATH, help="The new FILE.steward, or a folder for several.")
@click.option("--count", type=click.IntRange(min=1), help="At most this many each. [default: all that are free]")
@click.option(
    "--only",
    type=click.Choice(["duplicates", "links", "waiting"]),
    help="Only review items, or questions about links. Or instead, what waits for their approval or answer.",
)
@filters_but_highest
@click.option("--segment", help="They are in this saved segment.")
@click.option("--reason", help="Only items with exactly this reason.")
@click.option(
    "--overlap", metavar="PERCENT", type=click.FloatRange(0, 100), default=0, help="Add some that others have."
)
@click.option("--overlap-with", metavar="NAME", help="Draw those only from this person's.")
@click.option("--dry-run", is_flag=True, help="Only say who would get what.")
@kind_option
@note_option
@json_option
def hand_out(
    path: Path, names: Sequence[str], column: str | None, output: Path | None, note: str, as_json: bool, **how: Any
) -> None:
    """Give review items to a colleague, as a small workspace that holds nobody else."""
    from steward.workspace.exchange import Choice, names_in
    from steward.workspace.review import QueueFilter

    if bool(names) == bool(column):
        raise click.UsageError("Give either --to or --by.")
    names = [name for each in names for name in names_in(each)]
    if output is None and not how["dry_run"]:
        raise click.UsageError("Missing option '-o' / '--output'.")
    with opened(path) as workspace:
        exchange, reason = workspace.exchange, how["reason"]
        choice = Choice(
            count=how["count"],
            items=workspace.review.queue.ids(only=QueueFilter(reason=reason)) if reason else None,
            where=chosen_filter(workspace, **how | {"to": ()}),
            segment=how["segment"],
            every_kind=not click.get_current_context().meta.get("kind"),
            duplicates=how["only"] in (None, "duplicates"),
            links=how["only"] in (None, "links"),
            waiting=how["only"] == "waiting",
            overlap=how["overlap"] / 100,
            overlap_with=how["overlap_with"],
        )
        plan = exchange.plan_by(column, choice) if column else exchange.plan(names, choice)
        if output is None or how["dry_run"]:
            return report(as_json, plan, [plan.summary])
        if not plan.shares:
            raise StewardError(plan.summary)
        ask_name_once(workspace)
        if len(names) == 1 and output.suffix and not output.is_dir():
            made = [exchange.hand_out(plan.shares[0], output, note, show_progress)]
        elif output.is_dir() or output.suffix.lower() != ".steward":
            try:
                output.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise StewardError(f"Cannot make the folder {output}: {cause_of(error)}.") from error
            made = exchange.hand_out_all(plan.shares, output, note, show_progress)
        else:
            raise StewardError(f"Several hand-outs need a folder, and {output} would be one file.")
    show_progress("", 1)
    lines = [f"Handed {each.size:,} to {each.to}: {each.path}" for each in made]
    return report(as_json, made, lines)


@click.command("hand-in")
@workspace_argument
@click.argument("files", metavar="FILE.steward...", type=PATH, nargs=-1, required=True, callback=with_wildcards)
@click.option("--dry-run", is_flag=True, help="Only say what each would bring.")
@json_option
def hand_in(path: Path, files: Sequence[Path], dry_run: bool, as_json: bool) -> None:
    """Bring in the answers, notes and opt-outs of a hand-out."""
    with opened(path) as workspace:
        with workspace.together():
            bring = workspace.exchange.preview if dry_run else workspace.exchange.hand_in
            found = [bring(each, show_progress) for each in files]
        lines = [*(line for each in found for line in each.lines), *_requests(workspace)]
    show_progress("", 1)
    results = [asdict(each) | {"summary": each.summary} for each in found]
    report(as_json, results[0] if len(files) == 1 else results, [*lines, *["Nothing was changed."] * dry_run])


@click.command("hand-outs")
@workspace_argument
@json_option
def hand_outs(path: Path, as_json: bool) -> None:
    """List who has what and since when, and any requests to erase someone."""
    with opened(path) as workspace:
        made, requests = workspace.exchange.hand_outs(), workspace.exchange.erasure_requests()
        lines = columns([_HEADINGS, *map(_row, made)]) if made else ["Nothing has been handed out."]
        report(as_json, {"hand_outs": made, "erasure_requests": requests}, [*lines, *_requests(workspace)])


@click.command("take-back")
@workspace_argument
@click.argument("refs", metavar="[REF]...", nargs=-1)
@click.option("--from", "holder", metavar="NAME", help="Whose items. With no REF, all of them.")
@note_option
@json_option
def take_back(path: Path, refs: Sequence[str], holder: str | None, note: str, as_json: bool) -> None:
    """Return items that were handed out to the queue."""
    if not refs and not holder:
        raise click.UsageError("Name a record of each item, or give --from.")
    with opened(path) as workspace, workspace.together():
        exchange, entities = workspace.exchange, [each.entity for each in workspace.entities.get(refs)]
        items, questions = (
            ([each.item or 0 for each in entities], [each.id for each in entities]) if refs else (None, None)
        )
        held = (
            one
            for sort in (exchange.holders(items), exchange.holders(questions, True))
            for each in sort.values()
            for one in each
        )
        theirs = sorted(
            {each.hand_out for each in held if not holder or each.to.casefold() == holder.strip().casefold()}
        )
        outcomes = [exchange.take_back(each, items, questions, note) for each in theirs or [0]]
    report(as_json, outcomes, [each.message for each in outcomes])


@click.command()
@workspace_argument
@kind_option
@json_option
def clashes(path: Path, as_json: bool) -> None:
    """List the items that a hand-in sent back, with each steward's answer."""
    with opened(path) as workspace:
        views = filter(None, map(workspace.browse.review_item, workspace.exchange.clashing_items()))
        found = [(each, workspace.exchange.clashes([one.entity.id for one in each.entities])) for each in views]
        elsewhere = in_other_kinds(workspace, lambda each: len(each.exchange.clashing_items()))
    lines, results = [], []
    for view, on_it in found:
        refs, answers = [each.ref for each in view.records], [answer for each in on_it for answer in each.answers]
        reason = view.item.reason if view.item else ""
        results.append({"name": view.label, "reason": reason, "records": refs, "answers": answers})
        lines.append(f"{view.label} ({reason}): {' '.join(refs)}")
        lines += [f"  {e.author}, {local_time(e.at)}: {e.says}" + f" Note: {e.note}" * bool(e.note) for e in answers]
    report(as_json, results, [*lines, f"{counted(len(found), 'item')} to settle.", *elsewhere])


_HEADINGS = ["To", "Since", "Given", "Still held", "Answered", "Taken back", "Handed in"]


def _row(each: "HandOut") -> list[str]:
    sizes = (f"{size:,}" for size in (each.size, each.held, each.answered, each.taken_back))
    return [each.to, local_time(each.at), *sizes, each.handed_in_at and local_time(each.handed_in_at)]


def _requests(workspace: "Workspace") -> Iterator[str]:
    for each in workspace.exchange.erasure_requests():
        asks = f"{each.author} asks to erase {each.label} ({' '.join(each.refs)}). {each.remark}".strip()
        yield f"{asks} Confirm with `steward erase`, or decline by undoing action {each.action}."


COMMANDS = [hand_out, hand_in, hand_outs, take_back, clashes]
