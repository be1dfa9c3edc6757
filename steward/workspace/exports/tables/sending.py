"""The send list, and everyone who is left off it, with the reason."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain

from steward.consent.check import Sendable
from steward.consent.verdict import Verdict, explained
from steward.fields.email import addresses_in
from steward.golden.values import ABOUT_THE_EMAIL
from steward.model.golden_rows import GoldenBatch, GoldenRow
from steward.model.records import SEPARATOR, entity_id, label_from
from steward.support.errors import StewardError
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.exports.tables.entity_rows import FILTERED, NOT_IN_SEGMENT, EntityRows
from steward.workspace.exports.tables.linked_columns import with_linked_columns


def send_list(request: Request) -> ExportTable:
    """Return those who may be contacted, each with a usable address and nothing blocked in any column."""
    found = _entity_rows(request)
    request.report.entities, request.report.unused_columns = found.length, request.lists.meanings.unused_columns()
    request.report.notes += filter(None, [request.lists.missed_files.warning()])
    rows = chain.from_iterable(
        zip(map(entity_id, batch.entities), *map(batch.column, found.fields), strict=True)
        for batch in _mailable(request, found)
    )
    return with_linked_columns(request, ExportTable(["entity_id", *found.fields], rows, request.report, found.length))


def mailable(request: Request) -> Iterator[tuple[GoldenRow, Sendable]]:
    """Yield each entity that the send list has, with its values less anything blocked. The report counts the rest.

    Raise `StewardError` if the workspace could be missing an opt-out.
    """
    batches = _mailable(request, _entity_rows(request.without_limit()))
    return ((row, Sendable(row.values)) for batch in batches for row in batch.rows())


def excluded(request: Request) -> ExportTable:
    """Return everyone whom the send list leaves out, with the reason and the entries behind it."""
    found, rows, region = _entity_rows(request), [], request.core.usual_region()
    for batch, reasons in found.batches():
        answers = _checked(found, batch, reasons, region)
        for at, why in enumerate(reasons):
            checked = Verdict((why,)) if why else answers.get(at)
            if isinstance(checked, Verdict) and why not in (FILTERED, NOT_IN_SEGMENT):
                row = batch.row(at)
                request.records_written.update(row.members)
                because = SEPARATOR.join(dict.fromkeys(map(explained, checked.entries)))
                name, email = label_from(row.values), row.values.get("email", "")
                rows.append([entity_id(row.entity), name, email, checked.reasons[0], because])
    request.report.left_out = {}  # they are its rows
    return ExportTable.of(request, ["entity_id", "name", "email", "reason", "entries"], rows)


def count_by_reason(request: Request) -> dict[str, int] | None:
    """Return how many the send list has, under "", and leaves out for each reason, or None if there can be no list.

    Unlike the send list's own report, it counts someone in review who has also opted out as having opted out.
    """
    if request.store.facts.any_await_match() or request.store.answers.is_whole() is False:
        return None
    found, counts, region = _entity_rows(request), Counter[str](), request.core.usual_region()
    for batch, reasons in found.batches():
        for at, checked in found.check.sendable_in(batch, region, found.today).items():
            if isinstance(checked, Verdict):
                reasons[at] = checked.reasons[0]
        counts.update(reasons)
    return dict(counts)


def _entity_rows(request: Request) -> EntityRows:
    """Return the entities' rows. Raise `StewardError` if the workspace could be missing an opt-out."""
    request.lists.checks.require_all_records()
    if request.store.facts.any_await_match():
        raise StewardError(
            "Some records have not been matched yet, so an opt-out could be missed. Run the matcher first."
        )
    return EntityRows(request)


def _mailable(request: Request, found: EntityRows) -> Iterator[GoldenBatch]:
    """Yield, in batches, those who may be written to, with the values that may go out."""
    region = request.core.usual_region()
    for batch, reasons in found.batches():
        changes = {}
        for at, checked in _checked(found, batch, reasons, region).items():
            if isinstance(checked, Verdict):
                reasons[at] = checked.reasons[0]
            else:
                changes[at] = _to_send(batch, at, checked)
        yield found.to_write(batch.with_values(changes), reasons)


def _checked(
    found: EntityRows, batch: GoldenBatch, reasons: Sequence[str], region: str
) -> dict[int, Sendable | Verdict]:
    """Return what `sendable_in` says of the rows that have no reason to be left out, by position in the whole batch."""
    wanted = [at for at, why in enumerate(reasons) if not why]
    return {
        wanted[at]: each for at, each in found.check.sendable_in(batch.without(reasons), region, found.today).items()
    }


def _to_send(batch: GoldenBatch, at: int, values: Sendable) -> dict[str, str]:
    """Return all of a row's new values. Facts about a blocked email say nothing of its replacement, and are blanked."""
    dropped = () if values["email"] in addresses_in(batch.column("email")[at]) else ABOUT_THE_EMAIL
    return {name: "" if name in dropped else values.get(name, "") for name in batch.values}
