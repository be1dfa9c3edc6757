"""Which records survive in each CRM, and the plan for merging their duplicates into them."""

import re
from collections import defaultdict
from typing import NamedTuple

from steward.errors import StewardError
from steward.records import Record, entity_id
from steward.shipped import resource_toml
from steward.sources import Source
from steward.workspace.exports.entity_rows import EntityRows
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.goldens import GoldenEntity
from steward.workspace.row_identity import is_sources_own_id

CRMS = {name: entry["title"] for name, entry in resource_toml("crms").items()}
_SALESFORCE_ID = re.compile(r"(00[13Q])[0-9A-Za-z]{12}(?:[A-Z0-5]{3})?")


class Survivor(NamedTuple):
    """An entity's records of one object type in one system."""

    system: str
    object_type: str
    record: Record
    duplicates: list[Record]


def merge_plan(request: Request) -> ExportTable:
    found, rows = EntityRows(request), []
    sources = (
        [chosen_source(request).name] if request.options.source else [each.name for each in request.workspace.sources()]
    )
    for row, why, entity in found.with_entities():
        survivors = [each for each in survivors_of(entity) if each.record.source in sources and each.duplicates]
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


def chosen_source(request: Request) -> Source:
    sources = {each.name: each for each in request.workspace.sources() if each.id_column}
    name = request.options.source or (next(iter(sources)) if len(sources) == 1 else "")
    if name not in sources:
        raise StewardError(f"Choose a source that has its own ids (--source): {', '.join(sources) or 'there is none'}.")
    return sources[name]


def survivors_of(entity: GoldenEntity) -> list[Survivor]:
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
