"""The send list, and everyone who is left off it, with the reason."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from steward.consent.check import Sendable
from steward.consent.places import SAME_ADDRESS, Refusal
from steward.consent.verdict import Verdict, explained
from steward.fields.email import addresses_in
from steward.golden.values import ABOUT_THE_EMAIL
from steward.model.golden_rows import GoldenBatch, GoldenRow
from steward.model.records import SEPARATOR, entity_id, label_from
from steward.support.errors import StewardError
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.exports.tables.entity_rows import FILTERED, NOT_IN_SEGMENT, EntityRows
from steward.workspace.exports.tables.linked_columns import with_linked_columns
from steward.workspace.exports.tables.places import WHO_IS_TAKEN, Choice, by_record


class _Checked(NamedTuple):
    """A batch as the consent check leaves it."""

    batch: GoldenBatch
    """Those who may be written to have the values that may go out."""
    reasons: list[str]
    """Why each row is left out, or ""."""
    verdicts: dict[int, Verdict]
    """By position, for those whom the check holds back."""


def send_list(request: Request) -> ExportTable:
    """Return those who may be contacted, each with a usable address and nothing blocked in any column."""
    found = _entity_rows(request)
    request.report.entities, request.report.unused_columns = found.length, request.lists.meanings.unused_columns()
    if request.options.per_account or request.options.one_per_household:
        request.report.notes.append(WHO_IS_TAKEN)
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
    """Return everyone whom the send list leaves out, with the reason, the entries behind it and any account."""
    rows, members = list[list[str]](), list[Sequence[int]]()
    for (batch, reasons, verdicts), refusals in _chosen(request, _entity_rows(request)):
        for at, why in enumerate(reasons):
            if why and why not in (FILTERED, NOT_IN_SEGMENT):
                row = batch.row(at)
                members.append(row.members)
                because = list(map(explained, verdicts[at].entries)) if at in verdicts else []
                because += [f"{entity_id(refusals[at].taken)} is on the send list"] if at in refusals else []
                name, email = label_from(row.values), row.values.get("email", "")
                rows.append([entity_id(row.entity), name, email, why, SEPARATOR.join(dict.fromkeys(because))])
    request.records_written.update(*members)
    request.report.left_out = {}  # they are its rows
    headers = ["entity_id", "name", "email", "reason", "entries"]
    if request.core.kind.is_of_people and request.lists.checks.accounts.are_possible():
        headers.append("account")
        rows = [[*row, account] for row, account in zip(rows, _accounts(request, members), strict=True)]
    return ExportTable.of(request, headers, rows)


def count_by_reason(request: Request) -> dict[str, int] | None:
    """Return how many may be mailed, under "", and are left out for each reason, or None if there can be no list.

    Unlike the send list's own report, it counts someone in review who has also opted out as having opted out, and
    everyone who shares an address.
    """
    if request.store.facts.any_await_match() or request.store.answers.is_whole() is False:
        return None
    found, counts = _entity_rows(request), Counter[str]()
    for checked in _checked(found, found.batches(), request.core.usual_region(), checks_all=True):
        counts.update(checked.reasons)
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
    """Yield, in batches, those who get a place on the send list, with the values that may go out."""
    for (batch, reasons, _), refusals in _chosen(request, found):
        for at, refusal in refusals.items():
            if refusal.reason == SAME_ADDRESS:
                request.also_reached.setdefault(refusal.taken, []).append(batch.entities[at])
        yield found.to_write(batch, reasons)


def _chosen(request: Request, found: EntityRows) -> Iterator[tuple[_Checked, dict[int, Refusal]]]:
    """Yield each batch with all its reasons and, by position, those who may be written to but get no place."""
    region = request.core.usual_region()
    choice = Choice(request, lambda: (each[:2] for each in _checked(found, found.read_ahead(), region)))
    for checked in _checked(found, found.batches(), region):
        refusals = choice.refusals_in(checked.batch, checked.reasons)
        for at, refusal in refusals.items():
            checked.reasons[at] = refusal.reason
        yield checked, refusals


def _checked(
    found: EntityRows, batches: Iterable[tuple[GoldenBatch, list[str]]], region: str, checks_all: bool = False
) -> Iterator[_Checked]:
    """Yield each batch after the consent check, which passes over the rows that have a reason unless `checks_all`."""
    for batch, reasons in batches:
        skipped = [""] * len(reasons) if checks_all else reasons
        asked, changes, verdicts = [at for at, why in enumerate(skipped) if not why], {}, {}
        for number, answer in found.check.sendable_in(batch.without(skipped), region, found.today).items():
            at = asked[number]
            if isinstance(answer, Verdict):
                reasons[at], verdicts[at] = answer.reasons[0], answer
            else:
                changes[at] = _to_send(batch, at, answer)
        yield _Checked(batch.with_values(changes), reasons, verdicts)


def _to_send(batch: GoldenBatch, at: int, values: Sendable) -> dict[str, str]:
    """Return all of a row's new values. Facts about a blocked email say nothing of its replacement, and are blanked."""
    dropped = () if values["email"] in addresses_in(batch.column("email")[at]) else ABOUT_THE_EMAIL
    return {name: "" if name in dropped else values.get(name, "") for name in batch.values}


def _accounts(request: Request, people: Sequence[Sequence[int]]) -> list[str]:
    """Return the name of each person's account, or "". People are given as their records."""
    today = request.store.figures.entities_holding([*chain(*people)])
    employers = by_record(request, request.entities.links.accounts(today))
    names = request.lists.checks.accounts.names(set(employers.values()))
    return [next((names[employers[each]] for each in members if each in employers), "") for members in people]
