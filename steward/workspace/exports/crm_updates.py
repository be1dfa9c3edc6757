"""The changes to load into a CRM's surviving records, under its own ids and headers."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from steward.entries import REASON_OF_FIELD
from steward.errors import StewardError
from steward.fields.flags import says_opted_out
from steward.fields.text import stands_for_blank
from steward.files.formulas import neutralise
from steward.golden.values import ABOUT_THE_EMAIL, Offer, offers_of
from steward.records import Record
from steward.shipped import resource_toml
from steward.sources import OPTED_OUT, Source
from steward.store.outputs import GoldenRow
from steward.wording import counted
from steward.workspace.exports.crm import CRMS, chosen_source, survivors_of
from steward.workspace.exports.entity_rows import EntityRows
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.goldens import GoldenEntity
from steward.workspace.standings import reasons_in

_CRMS_OWN = ("created_at", "updated_at", *ABOUT_THE_EMAIL)
_CONSENT = ("opted_out", "do_not_call")
_MOBILE = re.compile(r"mob|cell|celular|handy|portable|m[oó]vil", re.IGNORECASE)


class Column(NamedTuple):
    header: str
    field: str
    position: int | None
    """Among the source's cells."""
    is_mobile: bool = False


def table(request: Request) -> ExportTable:
    """Rows that would change something. An unchanged cell is repeated as it is, since a blank can clear a field."""
    source, found = chosen_source(request), EntityRows(request)
    updater, rows = _Updater(request, source, found), []
    for row, why, entity in found.with_entities():
        survivors = [each for each in survivors_of(entity) if each.record.source == source.name]
        if survivors and why:
            found.leave_out(why)
        for survivor in survivors:
            for record in (survivor.record, *survivor.duplicates):
                # An opt-out goes to every record at once. It must not wait for a review, or for the merge to be run.
                if cells := updater.changes(
                    record, row, entity, only_consent=bool(why) or record is not survivor.record
                ):
                    request.held.update(row.members)
                    rows.append([record.source_id, *cells])
    report = request.report
    report.entities = 0  # its rows are records
    report.notes += [updater.preset["note"]] if "note" in updater.preset else []
    if updater.emptied:
        report.notes.append(
            f"{counted(updater.emptied, 'cell')} must be emptied, and a CRM may take a blank for no change."
        )
    if guarded := sum(neutralise(cell) != cell for row in rows for cell in row):
        report.notes.append(
            f"In CSV, but not XLSX, an apostrophe goes before {counted(guarded, 'cell')} that could be a formula."
        )
    return ExportTable.of(
        request, [updater.preset.get("id", source.id_column), *(each.header for each in updater.columns)], rows
    )


class _Updater:
    def __init__(self, request: Request, source: Source, found: EntityRows) -> None:
        workspace, crm = request.workspace, request.options.crm
        if crm not in (None, *CRMS):
            raise StewardError(f"There is no CRM preset called “{crm}”. Choose {' or '.join(CRMS)}.")
        self.preset: Mapping[str, Any] = resource_toml("crms").get(crm or "", {})
        self.columns, self.emptied = _columns(source, self.preset), 0
        self._source, self._check, self._fields = source, found.check, workspace.fields()
        self._sources = {each.name: each for each in workspace.sources()}
        self._cells = workspace._store.facts.cells(workspace._store.facts.touched_after(0))

    def changes(self, record: Record, row: GoldenRow, entity: GoldenEntity, only_consent: bool) -> list[str] | None:
        old = [self._current(record, column) for column in self.columns]
        new = [
            cell if only_consent and column.field not in _CONSENT else self._updated(cell, column, record, row, entity)
            for cell, column in zip(old, self.columns, strict=True)
        ]
        if new == old:
            return None
        self.emptied += sum(bool(before) and not after for before, after in zip(old, new, strict=True))
        # An apostrophe would change a cell that was meant to stay, and these CRMs leave a blank one alone.
        return [
            "" if self.preset and after == before != neutralise(after) else after
            for before, after in zip(old, new, strict=True)
        ]

    def _current(self, record: Record, column: Column) -> str:
        cells = self._cells[record.id]
        cell = cells[column.position].strip() if column.position is not None and column.position < len(cells) else ""
        if column.field not in _CONSENT:
            return "" if stands_for_blank(cell) else cell
        # A blank changes nothing, where "false" could lift an opt-out that the CRM has had since its export.
        if self.preset or column.position is None:
            return self._yes * (REASON_OF_FIELD[column.field] in self._source.refusals(cells))
        return cell if says_opted_out(cell) else ""

    def _updated(self, cell: str, column: Column, record: Record, row: GoldenRow, entity: GoldenEntity) -> str:
        field, value = self._fields.get(column.field), row.values.get(column.field, "")
        if field is None or field.is_consent:
            return cell or self._yes * says_opted_out(value)
        is_locked = any(lock.field == field.name for lock in entity.locks)
        if not value:
            # The rest of its unit has moved on, as when a new street leaves the old postcode behind.
            has_moved = field.unit and any(
                row.values.get(name) for name, each in self._fields.items() if each.unit == field.unit
            )
            return self.preset.get("clear", "") if cell and (is_locked or has_moved) else cell
        # A column such as Owner means something else in each system, unless a steward set it.
        if field.name not in self._source.kind.fields and not is_locked:
            return cell
        if field.several and Offer(value, record).key(field) in {
            each.key(field) for each in offers_of(field, [record])
        }:
            return cell
        if field.name == "email" and reasons_in(self._check.on_emails(value), ["bounce"]):
            return cell
        if field.name == "phone" and column.is_mobile != self._is_mobile(value, entity):
            return cell
        return value

    def _is_mobile(self, number: str, entity: GoldenEntity) -> bool:
        """By the header that it came under. A typed number goes into the first phone column."""
        headers = [
            column.header
            for record in entity.records
            for column, cell in zip(self._sources[record.source].columns, self._cells[record.id], strict=False)
            if column.target == "phone" and number in cell
        ]
        return (
            any(map(_MOBILE.search, headers))
            if headers
            else next(each for each in self.columns if each.field == "phone").is_mobile
        )

    @property
    def _yes(self) -> str:
        return str(self.preset.get("yes", OPTED_OUT))


def _columns(source: Source, preset: Mapping[str, Any]) -> list[Column]:
    """The first column of each field, and of mobile phones. A preset keeps those that it has a name for."""
    first: dict[tuple[str, bool], Column] = {}
    for position, (name, column) in enumerate(zip(source.field_names, source.columns, strict=True)):
        if name and name not in _CRMS_OWN:
            is_mobile = name == "phone" and bool(_MOBILE.search(column.header))
            first.setdefault((name, is_mobile), Column(column.header, name, position, is_mobile))
    columns = [*first.values(), *(Column(name, name, None) for name in _CONSENT if (name, False) not in first)]
    if not preset:
        return columns
    known = [each for each in columns if each.field in preset["headers"]]
    return [
        each._replace(header=preset["mobile"] if each.is_mobile else preset["headers"][each.field]) for each in known
    ]
