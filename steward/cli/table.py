"""Commands for the whole list as a table: table, facet, segment and edit-all."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from steward.cli.common import (
    columns,
    json_option,
    kind_option,
    limit_option,
    note_option,
    opened,
    report,
    show_progress,
    workspace_argument,
)
from steward.cli.filter_options import chosen_filter, chosen_view, filter_options, view_options
from steward.model.entries import REASONS
from steward.model.records import entity_id
from steward.support.errors import StewardError
from steward.support.wording import counted

if TYPE_CHECKING:
    from steward.workspace import Workspace
    from steward.workspace.table import BulkEdit, Facet, View

_WIDEST, _EXAMPLES = 40, 20
_USUAL = ("first_name", "last_name", "company", "email", "phone")
_ARGUMENTS = {"set": "FIELD VALUE", "clear": "FIELD", "unlock": "FIELD", "approve": "", "suppress": "", "fix": "ISSUE"}


@click.command()
@workspace_argument
@view_options
@click.option("--column", "chosen", multiple=True, help="Show these columns. [default: name, company, email and phone]")
@click.option("--sort", metavar="FIELD", help="Order the rows by this column.")
@click.option("--descending", is_flag=True, help="Put the highest first.")
@limit_option(20)
@kind_option
@json_option
def table(
    path: Path, chosen: Sequence[str], sort: str | None, descending: bool, limit: int, as_json: bool, **given: Any
) -> None:
    """List the golden records that pass a filter. To get them as a file, save a segment and export that."""
    from steward.rules.filters import is_linked

    with opened(path) as workspace:
        rows, kind = workspace.table.rows, workspace.kind
        own = [name for name in rows.fields() if not is_linked(name)]
        usual = own if as_json else [*(each for each in _USUAL if each in own), "status"]
        # An address is never listed without its mark.
        names = list(dict.fromkeys([*(map(rows.name_of, chosen) if chosen else usual), "suppressed"]))
        order = {"sort_by": sort and rows.name_of(sort), "descending": descending}
        view = chosen_view(workspace, given, table=rows.checked(progress=show_progress), **order)
    shown = range(min(limit, len(view)))
    lines = [[entity_id(view.entity(n)), *cells] for n, cells in zip(shown, view.cells(shown, names), strict=True)]
    result = {"count": len(view), "rows": [dict(zip(["entity_id", *names], each, strict=True)) for each in lines]}
    cut = [[cell[:_WIDEST] for cell in each] for each in (["entity_id", *names], *lines)]
    report(as_json, result, [*columns(cut), f"{len(lines):,} of {counted(len(view), kind.name, kind.plural)}."])


@click.command()
@workspace_argument
@click.argument("fields", metavar="FIELD...", nargs=-1, required=True)
@view_options
@click.option("--like", default="", help="Count only the values that contain this.")
@limit_option(20)
@kind_option
@json_option
def facet(path: Path, fields: Sequence[str], like: str, limit: int, as_json: bool, **given: Any) -> None:
    """Count a column's values, under the filters on the other columns.

    Besides the fields there are status, source, suppressed, locked and health, and with accounts such as account.name.
    """
    with opened(path) as workspace:
        names = map(workspace.table.rows.name_of, fields)
        view = chosen_view(workspace, given, facets=dict.fromkeys(names, like), most_values=limit)
    result = {name: _as_json(each) for name, each in view.facets.items()}
    report(as_json, result, [line for each in view.facets.values() for line in _facet_lines(each)])


@click.command()
@workspace_argument
@click.argument("name", required=False)
@filter_options
@click.option("--delete", is_flag=True, help="Delete the segment.")
@kind_option
@json_option
def segment(path: Path, name: str | None, delete: bool, as_json: bool, **given: Any) -> None:
    """Save a filter under a name, for `export --segment`. With no filter, count the saved segments."""
    with opened(path) as workspace:
        segments, wanted, lines = workspace.table.segments, chosen_filter(workspace, **given), []
        if delete and wanted:
            raise StewardError("Give either a filter to save, or --delete.")
        if (delete or wanted) and name is None:
            raise StewardError("Give the segment a name.")
        if name is not None and (delete or wanted):
            lines.append((segments.delete(name) if delete else segments.save(name, wanted)).message)
        only = None if name is None or delete else segments.get(name)
        found = [each for each in segments.counted(progress=show_progress) if only in (None, each.wanted)]
    rows = [
        [each.name, "a column has gone" if each.rows is None else f"{each.rows:,}", each.description] for each in found
    ]
    result = [{"name": each.name, "count": each.rows, "filter": each.description} for each in found]
    report(as_json, result, [*lines, *(columns(rows) or ["No segment is saved."])])


@click.command("edit-all")
@workspace_argument
@click.argument("what", type=click.Choice(list(_ARGUMENTS)))
@click.argument("arguments", metavar="[FIELD [VALUE] | ISSUE]", nargs=-1)
@view_options
@click.option("--reason", type=click.Choice(list(REASONS)), help="For suppress: why.")
@click.option("--list", "list_name", default="", help="For suppress: the list. [default: the reason's usual list]")
@click.option("--yes", is_flag=True, help="Make the change. Without it, it is only previewed.")
@note_option
@kind_option
@json_option
def edit_all(path: Path, what: str, arguments: Sequence[str], yes: bool, as_json: bool, **given: Any) -> None:
    """Set, clear, unlock, approve or suppress all the rows that pass a filter, or fix a health issue in them."""
    if len(arguments) != len(_ARGUMENTS[what].split()):
        raise StewardError(f"Write it as: steward edit-all WS {what} {_ARGUMENTS[what]}".strip() + ", then the filter.")
    with opened(path) as workspace:
        preview = _previewed(workspace, chosen_view(workspace, given), what, arguments, given)
        # A weekly script must not fail for having nothing to do.
        outcome = (
            workspace.table.edits.apply(preview, given["note"], show_progress) if yes and preview.changes else None
        )
    counts = preview.counts
    result = {
        "action": outcome and outcome.action,
        "changes": [{"old": old, "new": new, "rows": rows} for old, new, rows in counts],
        "left_alone": dict(preview.skipped),
    }
    rows = [[f"  {rows:,}", f"“{old[:_WIDEST]}”", f"→ “{new[:_WIDEST]}”"] for old, new, rows in counts[:_EXAMPLES]]
    left, what_is_left = len(counts) - _EXAMPLES, "other values"
    if not preview.field:  # every row changes alike, so who they are is what there is to check
        rows = [[f"  {entity_id(each.entity)}", each.label[:_WIDEST]] for each in preview.changes[:_EXAMPLES]]
        left, what_is_left = len(preview.changes) - _EXAMPLES, "more"
    more = [f"  and {left:,} {what_is_left}"] * (left > 0)
    asking = ["Nothing was changed. To go ahead, add --yes."] * bool(counts)
    said = [outcome.message] if outcome else [f"{preview.effect} {preview.skips}".strip(), *asking]
    report(as_json, result, [*columns(rows), *more, *said])


def _previewed(
    workspace: "Workspace", view: "View", what: str, arguments: Sequence[str], given: dict[str, Any]
) -> "BulkEdit":
    from steward.workspace.lists import EntryOptions
    from steward.workspace.table import Issue

    edits, entities = workspace.table.edits, view.entities()
    match what, *arguments:
        case "set", field, value:
            return edits.preview_set(entities, field, value, show_progress)
        case "clear", field:
            return edits.preview_set(entities, field, "", show_progress)
        case "unlock", field:
            return edits.preview_unlock(entities, field, show_progress)
        case "fix", issue:
            if issue.lower() not in list(Issue):
                raise StewardError(f"There is no health issue called “{issue}”. Choose {', '.join(Issue)}.")
            if issue.lower() == Issue.CAPITALS:
                raise StewardError("Capitals are fixed by a lasting rule: steward standardise WS full_name name-case")
            return workspace.table.preview_fix(view, Issue(issue.lower()), show_progress)
        case ("suppress",):
            options = EntryOptions(given["reason"] or "", given["list_name"], given["note"])
            return edits.preview_suppress(entities, options, show_progress)
    return edits.preview_approve(entities, show_progress)


def _as_json(counts: "Facet") -> dict[str, Any]:
    result = {name: value for name, value in asdict(counts).items() if name not in ("field", "spread")}
    if (spread := counts.spread) and spread.scale == "date":
        return result | {"lowest": str(spread.lowest), "highest": str(spread.highest)}
    return result | ({"lowest": spread.lowest, "highest": spread.highest} if spread else {})


def _facet_lines(counts: "Facet") -> list[str]:
    head = (
        f"{counts.field.label}: {counts.filled:,} filled, {counts.empty:,} empty, {counted(counts.distinct, 'value')}"
    )
    if spread := counts.spread:
        ends = (f"{each:,.15g}" if isinstance(each, float) else str(each) for each in (spread.lowest, spread.highest))
        head += ", from {} to {}".format(*ends)
    return [head, *columns([[f"  {rows:,}", value] for value, rows in counts.values.items()])]


COMMANDS = [table, facet, segment, edit_all]
