"""Commands that send changes to Salesforce or HubSpot, and take them back."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import columns, json_option, opened, report, show_progress, stacked, workspace_argument
from steward.support.errors import StewardError
from steward.support.wording import local_time

if TYPE_CHECKING:
    from steward.workspace import Workspace
    from steward.workspace.connectors import Line, PushPreview, PushResult

_confirming = stacked(
    click.option("--yes", is_flag=True, help="Send it. Without this, nothing is sent."),
    click.option("--expect", metavar="CODE", help="Send only if the changes are those of the preview with this code."),
    json_option,
)
_push_argument = click.argument("number", metavar="PUSH", type=int)


@click.command()
@workspace_argument
@click.argument("source", required=False)
@click.option(
    "--merges",
    type=click.Choice(["approved", "bulk", "all", "none"]),
    default="approved",
    show_default=True,
    help="Those approved one by one; bulk answers too; automatic merges too; or none.",
)
@click.option(
    "--overwrite",
    type=click.Choice(["changes", "never", "always"]),
    default="changes",
    show_default=True,
    help="When a filled field gives way, as in the update file.",
)
@click.option("--redo-reverted", is_flag=True, help="Send again the changes that were reverted.")
@_confirming
def push(path: Path, source: str | None, yes: bool, expect: str | None, as_json: bool, **options: Any) -> None:
    """Preview the updates, opt-outs, links and merges for a CRM, or with --yes send them.

    SOURCE is a CRM's name, or one source. A merge cannot be undone. No live CRM has been tried, so use a sandbox first.
    """
    from steward.model.outbox import PushOptions

    with opened(path) as workspace:
        service = workspace.connectors.push
        if not (sources := service.sources(source)):
            raise StewardError("No CRM is connected. Add one first.")
        _show_or_send(workspace, service.previews(sources, PushOptions(**options), show_progress), yes, expect, as_json)


@click.command()
@workspace_argument
@_push_argument
@_confirming
def revert(path: Path, number: int, yes: bool, expect: str | None, as_json: bool) -> None:
    """Preview taking back a push's updates and links, or with --yes do so. Opt-outs and merges stay."""
    with opened(path) as workspace:
        _show_or_send(workspace, [workspace.connectors.push.preview_revert(number)], yes, expect, as_json)


@click.command()
@workspace_argument
@_push_argument
@json_option
def retry(path: Path, number: int, as_json: bool) -> None:
    """Go on with a push that stopped, and try its failed changes again."""
    with opened(path) as workspace:
        result = workspace.connectors.push.retry(number, progress=show_progress)
    show_progress("", 1)
    report(as_json, _result_data(result), _result_lines(result))
    _exit_if_unfinished([result])


@click.command()
@workspace_argument
@click.argument("number", metavar="[PUSH]", type=int, required=False)
@json_option
def pushes(path: Path, number: int | None, as_json: bool) -> None:
    """List the pushes, or what became of each change in one."""
    from steward.workspace.connectors import summary_of

    with opened(path) as workspace:
        if number is not None:
            result = workspace.connectors.push.result(number)
            report(as_json, _result_data(result), [*_table(result.lines, with_results=True), result.summary])
            return
        names = {each.id: each.name for each in workspace.imports.sources()}
        found = [
            {"push": n.id, "at": n.at, "by": n.author, "source": names.get(n.source_id, ""), "summary": summary_of(n)}
            for n in workspace.connectors.push.pushes()
        ]
    rows = [[str(n["push"]), local_time(str(n["at"])), *map(str, list(n.values())[2:])] for n in found]
    report(as_json, found, columns([["Push", "When", "By", "Source", "Result"], *rows]) if rows else ["No push yet."])


@click.command()
@workspace_argument
@click.argument("search")
@json_option
def merged(path: Path, search: str, as_json: bool) -> None:
    """Show what a record held before a push merged it away. SEARCH is its id, or any of its words."""
    with opened(path) as workspace:
        service = workspace.connectors.push
        rows = [(each, service.held_before(each)) for each in service.merged_away(search)]
    data, lines = [], []
    for row, held in rows:
        ids = {"push": row.push, "duplicate": row.duplicate_id, "survivor": row.crm_id, "now": row.id_after}
        data.append(ids | {"held": {n: its for n, _, its in held}, "survivor_held": {n: own for n, own, _ in held}})
        lines.append(f"{row.label}: push {row.push} merged {row.duplicate_id} into {row.id_after}.")
        lines += columns(
            [["  Field", "The duplicate held", "The survivor held"], *([f"  {n}", b, a] for n, a, b in held)]
        )
    report(as_json, data, lines or [f"No push has merged away a record with “{search}”."])


def _show_or_send(
    workspace: "Workspace", previews: Sequence["PushPreview"], yes: bool, expect: str | None, as_json: bool
) -> None:
    from steward.workspace.connectors import UNTRIED, code_of

    code, to_send = code_of(previews), [each for each in previews if not each.is_empty]
    show_progress("", 1)
    if expect not in (None, code):
        raise StewardError("The changes are no longer those of that preview, so nothing was sent. Look at a new one.")
    warnings = [each for preview in previews for each in preview.warnings]
    lines = [*warnings, *(line for each in previews for line in (*_table(each.lines), each.summary, *each.remarks))]
    if not (yes and to_send):
        ending = [*warnings, UNTRIED, f"Nothing was sent. To send just this, add --yes --expect {code}"] * bool(to_send)
        report(as_json, {"code": code, "previews": list(map(_preview_data, previews))}, [*lines, *ending])
        return
    if not as_json:
        report(False, None, lines)
    results: list[PushResult] = []
    try:
        for preview in to_send:
            results.append(workspace.connectors.push.send(preview, progress=show_progress))
            if results[-1].push.stopped:
                break
    finally:
        # A later source's refusal must not hide what has been sent.
        show_progress("", 1)
        waiting = [f"Nothing of “{each.source}” was sent." for each in to_send[len(results) :]]
        if waiting and results and results[-1].is_first_stop and not results[-1].push.unsent:
            waiting.append("To go on, push again.")
        if results:
            said = [*(line for each in results for line in _result_lines(each)), *waiting]
            report(as_json, {"code": code, "results": list(map(_result_data, results))}, said)
    _exit_if_unfinished(results)


def _exit_if_unfinished(results: Sequence["PushResult"]) -> None:
    if any(each.push.failed or (each.push.stopped and not each.is_first_stop) for each in results):
        click.get_current_context().exit(1)


def _table(lines: Sequence["Line"], with_results: bool = False) -> list[str]:
    more = ["Result", "Why"] if with_results else ["Why"] * any(each.why for each in lines)
    headings = ["Change", "Name", "Id", "Field", "Old", "New", *more]
    rows = ([" ".join(getattr(line, name.lower()).split()) for name in headings] for line in lines)
    return columns([headings, *rows]) if lines else []


def _result_lines(result: "PushResult") -> Iterator[str]:
    push = result.push
    for line in {each.row.number: each for each in result.lines if each.why}.values():
        yield f"{line.result}: {line.change.lower()} of {line.name} ({line.id}). {line.why}"
    yield f"Push {push.id}. {result.summary}"
    if push.unsent or push.failed:
        yield f"To {'go on' if push.unsent else 'try again'}: steward crm retry WS {push.id}"


def _line_data(line: "Line") -> dict[str, object]:
    return {name: value for name, value in line._asdict().items() if name != "row"}


def _preview_data(preview: "PushPreview") -> dict[str, object]:
    about = {"source": preview.source, "summary": preview.summary, "remarks": preview.remarks}
    return about | {"warnings": list(preview.warnings), "changes": list(map(_line_data, preview.lines))}


def _result_data(result: "PushResult") -> dict[str, object]:
    about = {"push": result.push.id, "source": result.source, "summary": result.summary, "stopped": result.push.stopped}
    return about | {"changes": list(map(_line_data, result.lines))}


COMMANDS = (push, retry, revert, pushes, merged)
