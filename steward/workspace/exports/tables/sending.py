"""The send list, and everyone who is left off it, with the reason."""

from collections.abc import Iterator

from steward.consent.check import Sendable
from steward.consent.verdict import Verdict, explained
from steward.fields.email import addresses_in
from steward.golden.values import ABOUT_THE_EMAIL
from steward.model.golden_rows import GoldenRow
from steward.model.records import SEPARATOR, entity_id, label_from
from steward.support.errors import StewardError
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.exports.tables.entity_rows import FILTERED, NOT_IN_SEGMENT, EntityRows


def send_list(request: Request) -> ExportTable:
    """Return those who may be contacted, each with a usable address and nothing blocked in any column."""
    found = _entity_rows(request)
    request.report.entities, request.report.unused_columns = found.length, request.lists.meanings.unused_columns()
    rows = (_cells_of(row, values, found.fields) for row, values in _mailable(request, found))
    return ExportTable(["entity_id", *found.fields], rows, request.report, found.length)


def mailable(request: Request) -> Iterator[tuple[GoldenRow, Sendable]]:
    """Yield each entity that the send list has, with its values less anything blocked. The report counts the rest.

    Raise `StewardError` if the workspace could be missing an opt-out.
    """
    return _mailable(request, _entity_rows(request))


def excluded(request: Request) -> ExportTable:
    """Return everyone whom the send list leaves out, with the reason and the entries behind it."""
    found, rows = _entity_rows(request), []
    for row, why in found:
        verdict = Verdict((why,)) if why else found.check.verdict(row.members, row.values, *found.values_today(row))
        if why not in (FILTERED, NOT_IN_SEGMENT) and verdict.reasons:
            request.records_written.update(row.members)
            because = SEPARATOR.join(dict.fromkeys(map(explained, verdict.entries)))
            name, email = label_from(row.values), row.values.get("email", "")
            rows.append([entity_id(row.entity), name, email, verdict.reasons[0], because])
    request.report.left_out = {}  # they are its rows
    return ExportTable.of(request, ["entity_id", "name", "email", "reason", "entries"], rows)


def _entity_rows(request: Request) -> EntityRows:
    """Return the entities' rows. Raise `StewardError` if the workspace could be missing an opt-out."""
    request.lists.checks.require_all_records()
    if request.store.facts.any_await_match():
        raise StewardError(
            "Some records have not been matched yet, so an opt-out could be missed. Run the matcher first."
        )
    return EntityRows(request)


def _mailable(request: Request, found: EntityRows) -> Iterator[tuple[GoldenRow, Sendable]]:
    region = request.core.usual_region()
    for row, why in found:
        if why:
            found.leave_out(why)
            continue
        checked = found.check.sendable(row.members, row.values, region, *found.values_today(row))
        if isinstance(checked, Verdict):
            found.leave_out(checked.reasons[0])
        elif not found.is_full():
            request.records_written.update(row.members)
            yield row, checked


def _cells_of(row: GoldenRow, values: Sendable, fields: list[str]) -> list[str]:
    """Return a send list's row. Facts about a blocked email are blanked, as they say nothing of its replacement."""
    dropped = () if values["email"] in addresses_in(row.values.get("email", "")) else ABOUT_THE_EMAIL
    return [entity_id(row.entity), *("" if name in dropped else values.get(name, "") for name in fields)]
