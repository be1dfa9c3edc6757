"""The send list, and everyone who is left off it, with the reason."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from steward.entries import Entry
from steward.errors import StewardError
from steward.fields.email import addresses_in
from steward.fields.flags import read_flag
from steward.fields.text import fold
from steward.golden.values import ABOUT_THE_EMAIL
from steward.records import SEPARATOR, entity_id, label_from
from steward.store.outputs import GoldenRow
from steward.workspace.exports.entity_rows import FILTERED, EntityRows
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.standings import MAY_HAVE_OPTED_OUT, Check, reasons_in


class Exclusion(NamedTuple):
    reason: str
    entries: list[Entry]


def send_list(request: Request) -> ExportTable:
    found, region = _checked(request), request.workspace._usual_region()

    def rows() -> Iterator[list[str]]:
        for row, why in found:
            if exclusion := _exclusion(found, row, why):
                found.leave_out(exclusion.reason)
            elif not found.is_full():
                request.held.update(row.members)
                values = _sendable(found.check, row, region)
                yield [entity_id(row.entity), *(values.get(name, "") for name in found.fields)]

    return ExportTable(["entity_id", *found.fields], rows(), request.report, found.length)


def excluded(request: Request) -> ExportTable:
    found, rows = _checked(request), []
    for row, why in found:
        if why != FILTERED and (exclusion := _exclusion(found, row, why)):
            request.held.update(row.members)
            entries = {entry.id: entry for entry in exclusion.entries}.values()
            because = SEPARATOR.join(
                f"{each.reason}: {each.value} on “{each.list}” since {each.date}" for each in entries
            )
            rows.append(
                [entity_id(row.entity), label_from(row.values), row.values.get("email", ""), exclusion.reason, because]
            )
    request.report.left_out, request.report.entities = {}, 0
    return ExportTable.of(request, ["entity_id", "name", "email", "reason", "entries"], rows)


def _checked(request: Request) -> EntityRows:
    if request.workspace._store.facts.any_await_match():
        raise StewardError(
            "Some records have not been matched yet, so an opt-out could be missed. Run the matcher first."
        )
    return EntityRows(request)


def _exclusion(found: EntityRows, row: GoldenRow, why_not_chosen: str) -> Exclusion | None:
    check = found.check
    if why_not_chosen:
        return Exclusion(why_not_chosen, [])
    if entries := [entry for entry in check.on_people(row.members) if entry.reason != "do-not-call"]:
        return Exclusion(reasons_in(entries)[0], entries)
    if check.may_have_opted_out(row.members):
        return Exclusion(MAY_HAVE_OPTED_OUT, [])
    # A policy's sources or an old snapshot may not know what the workspace knows today.
    today = [{name: each.value for name, each in entity.golden.items()} for entity in found.entities_today(row)]
    if any(map(_is_inactive, (row.values, *today))):
        return Exclusion("inactive", [])
    blocking = [check.on_emails(address) for address in _addresses(row.values)]
    if all(blocking):
        entries = [entry for each in blocking for entry in each]
        return Exclusion(next(iter(reasons_in(entries)), "no usable address"), entries)
    return None


def _sendable(check: Check, row: GoldenRow, region: str) -> dict[str, str]:
    """The row with a good address as its email, and no blocked address or number in any column."""
    values = {name: cell for name, cell in row.values.items() if cell and not check.must_be_blanked(cell, region)}
    email, *others = [address for address in _addresses(row.values) if not check.on_emails(address)]
    if email not in addresses_in(row.values.get("email", "")):
        values |= dict.fromkeys(ABOUT_THE_EMAIL, "")
    values |= {"email": email, "other_emails": SEPARATOR.join(others)}
    numbers = [
        number for name in ("phone", "other_phones") for number in row.values.get(name, "").split(SEPARATOR) if number
    ]
    if reasons_in(check.on_people(row.members), ["do-not-call"]):
        numbers = []
    callable_numbers = [number for number in numbers if not check.on_phones(number, row.members)]
    return values | {"phone": "".join(callable_numbers[:1]), "other_phones": SEPARATOR.join(callable_numbers[1:])}


def _addresses(values: Mapping[str, str]) -> list[str]:
    """The golden email first. One with a space inside it is no address, though a part of it looks like one."""
    cells = [cell for name in ("email", "other_emails") for cell in values.get(name, "").split(SEPARATOR)]
    return [
        address
        for cell in cells
        for address in addresses_in(cell)
        if "<" in cell or not cell.partition(address)[0].strip().removeprefix("mailto:").strip("'\"(")
    ]


def _is_inactive(values: Mapping[str, str]) -> bool:
    """By a status column that says Inactive, or a yes/no column called Active or Inactive."""
    for name, cell in values.items():
        header = _squeezed(name)
        if "status" in header or "state" in header:
            if fold(cell).replace(" ", "") in ("inactive", "notactive", "deactivated", "deceased"):
                return True
        elif header in ("active", "isactive", "inactive", "isinactive") and read_flag(cell) == header.endswith(
            "inactive"
        ):
            return True
    return False


@cache
def _squeezed(header: str) -> str:
    return fold(header).replace(" ", "")
