"""Writing back to a CRM: updates for the records that survive, and a plan of which duplicates to merge into them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from steward.entries import REASON_OF_FIELD
from steward.errors import StewardError
from steward.fields.flags import says_opted_out
from steward.fields.text import stands_for_blank
from steward.golden.values import ABOUT_THE_EMAIL, Offer, offers_of
from steward.kinds import Field
from steward.records import Record, entity_id
from steward.shipped import resource_toml
from steward.sources import Source
from steward.store.outputs import GoldenRow
from steward.workspace.exports.entity_rows import EntityRows
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.goldens import GoldenEntity
from steward.workspace.row_identity import is_sources_own_id

CRMS = {name: entry["title"] for name, entry in resource_toml("crms").items()}
_CRMS_OWN = ("created_at", "updated_at", *ABOUT_THE_EMAIL)
_SALESFORCE_ID = re.compile(r"(00[13Q])[0-9A-Za-z]{12}(?:[A-Z0-5]{3})?")
_CONSENT = ("opted_out", "do_not_call")


class Survivor(NamedTuple):
    """An entity's records of one object type in one system."""

    system: str
    object_type: str
    record: Record
    duplicates: list[Record]


class Column(NamedTuple):
    header: str
    field: str
    position: int | None
    """Among the source's cells."""


def merge_plan(request: Request) -> ExportTable:
    found, rows = EntityRows(request), []
    sources = [_source(request).name] if request.options.source else [each.name for each in request.workspace.sources()]
    for row, why, entity in _with_entities(found):
        survivors = [each for each in _survivors(entity) if each.record.source in sources and each.duplicates]
        if survivors and why:
            found.leave_out(why)
        for each in () if why else survivors:
            request.held.update(row.members)
            rows += [
                [each.system, each.object_type, each.record.source_id, other.source_id, entity_id(row.entity)]
                for other in each.duplicates
            ]
    request.report.entities = 0  # its rows are records
    return ExportTable.of(request, ["source_system", "object_type", "survivor_id", "duplicate_id", "entity_id"], rows)


def survivor_updates(request: Request) -> ExportTable:
    """Rows that would change something. An unchanged cell is repeated as it is, since a blank can clear a field."""
    workspace, source, found = request.workspace, _source(request), EntityRows(request)
    if request.options.crm not in (None, *CRMS):
        raise StewardError(f"There is no CRM preset called “{request.options.crm}”. Choose {' or '.join(CRMS)}.")
    preset = resource_toml("crms").get(request.options.crm or "", {})
    fields, columns = workspace.fields(), _columns(source, preset)
    cells = {row.id: row.cells for row in workspace._store.facts.stored_rows(source)}
    rows = []
    for row, why, entity in _with_entities(found):
        survivors = [each for each in _survivors(entity) if each.record.source == source.name]
        if survivors and why:
            found.leave_out(why)
        for record, is_updated in [
            (one, one is each.record and not why) for each in survivors for one in (each.record, *each.duplicates)
        ]:
            # An opt-out goes to every record at once. It must not wait for a review, or for the merge to be run.
            golden = row.values if is_updated else {name: row.values.get(name, "") for name in _CONSENT}
            locked = {lock.field for lock in entity.locks} if is_updated else set()
            refused = source.refusals(cells[record.id])
            old = [_cell(cells[record.id], column, refused, preset) for column in columns]
            new = [
                _updated(cell, column, fields, golden, locked, record, preset)
                for cell, column in zip(old, columns, strict=True)
            ]
            if new != old:
                request.held.update(row.members)
                rows.append([record.source_id, *new])
    request.report.entities = 0  # its rows are records
    request.report.notes += [preset["note"]] if "note" in preset else []
    return ExportTable.of(request, [preset.get("id", source.id_column), *(column.header for column in columns)], rows)


def _source(request: Request) -> Source:
    sources = {each.name: each for each in request.workspace.sources() if each.id_column}
    name = request.options.source or (next(iter(sources)) if len(sources) == 1 else "")
    if name not in sources:
        raise StewardError(f"Choose a source that has its own ids (--source): {', '.join(sources) or 'there is none'}.")
    return sources[name]


def _with_entities(found: EntityRows) -> Iterator[tuple[GoldenRow, str, GoldenEntity]]:
    entities = {each.entity.id: each for each in found.entities}
    return ((row, why, entities[row.entity]) for row, why in found)


def _survivors(entity: GoldenEntity) -> list[Survivor]:
    """No CRM can merge across systems, or a lead into a contact."""
    column, groups = entity.chooser.source_column, defaultdict(list)
    for record in entity.records:
        if not record.retired and is_sources_own_id(record.source_id):
            system = " / ".join(filter(None, (record.source, record.values.get(column or ""))))
            prefix = _SALESFORCE_ID.fullmatch(record.source_id)
            groups[system, resource_toml("crms")["salesforce"]["objects"][prefix[1]] if prefix else ""].append(record)
    masters = {key: entity.chooser.master(records) for key, records in groups.items()}
    return [
        Survivor(*key, masters[key], [each for each in records if each is not masters[key]])
        for key, records in groups.items()
    ]


def _columns(source: Source, preset: Mapping[str, Any]) -> list[Column]:
    """The first column of each field. A preset renames those that it knows, and adds a column for consent."""
    first: dict[str, int] = {}
    for position, name in enumerate(source.field_names):
        if name and name not in _CRMS_OWN:
            first.setdefault(name, position)
    if preset:
        headers = preset["headers"]
        by_field = [
            Column(headers[name], name, first.get(name)) for name in headers if name in first or name in _CONSENT
        ]
        # Where a list has several phones, only its own header says which of the CRM's each one is.
        own = {
            column.header: source.columns[column.position].header
            for column in by_field
            if column.position is not None and column.field == "phone"
        }
        return [
            each._replace(header=preset["phones"].get(own[each.header], each.header)) if each.header in own else each
            for each in by_field
        ]
    columns = [Column(source.columns[position].header, name, position) for name, position in first.items()]
    return columns + [Column(name, name, None) for name in _CONSENT if name not in first]


def _cell(cells: list[str], column: Column, refused: set[str], preset: Mapping[str, Any]) -> str:
    cell = cells[column.position].strip() if column.position is not None and column.position < len(cells) else ""
    if column.field in _CONSENT and (preset or column.position is None):
        # A blank changes nothing, where "false" could lift an opt-out that the CRM has had since its export.
        return preset.get("yes", "Yes") if REASON_OF_FIELD[column.field] in refused else ""
    if column.field in _CONSENT:
        return cell if says_opted_out(cell) else ""
    return "" if stands_for_blank(cell) else cell


def _updated(
    cell: str,
    column: Column,
    fields: Mapping[str, Field],
    golden: Mapping[str, str],
    locked: set[str],
    record: Record,
    preset: Mapping[str, Any],
) -> str:
    name, value = column.field, golden.get(column.field, "")
    if name in _CONSENT:
        return cell or (preset.get("yes", "Yes") if says_opted_out(value) else "")
    if not value:
        return preset.get("clear", "") if name in locked and cell else cell
    # A column such as Owner means something else in each system, unless a steward set it.
    if name not in resource_toml("fields") and name not in locked:
        return cell
    is_held = Offer(value, record).key(fields[name]) in {
        offer.key(fields[name]) for offer in offers_of(fields[name], [record])
    }
    return cell if is_held and fields[name].several else value
