"""Which records survive in each CRM, and the plan for merging their duplicates into them."""

from collections.abc import Mapping
from typing import Any

from steward.golden.survivors import Survivor
from steward.model.records import entity_id
from steward.model.row_keys import is_sources_own_id
from steward.model.sources import Source
from steward.support.data_files import resource_toml
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.exports.tables.entity_rows import EntityRows

CRMS = {name: entry["title"] for name, entry in resource_toml("crms").items()}


def merge_plan(request: Request) -> ExportTable:
    """Return a row for each duplicate in a CRM, with the record to merge it into."""
    found, rows = EntityRows(request), []
    sources = (
        [chosen_source(request).name] if request.options.source else [each.name for each in request.core.sources()]
    )
    for row, why, entity in found.with_entities():
        survivors = [each for each in survivors_of(entity) if each.record.source in sources and each.duplicates]
        if survivors and why:
            found.leave_out(why)
        for each in () if why else survivors:
            request.records_written.update(row.members)
            rows += [
                [*each.system, each.record.source_id, other.source_id, entity_id(row.entity)]
                for other in each.duplicates
            ]
    return ExportTable.of(request, ["source_system", "object_type", "survivor_id", "duplicate_id", "entity_id"], rows)


def crm_preset(request: Request) -> Mapping[str, Any]:
    """Return the chosen CRM's part of crms.toml, or nothing if none is chosen. Raise `StewardError` if unknown."""
    if (name := request.options.crm) not in (None, *CRMS):
        raise StewardError(f"There is no CRM preset called “{name}”. Choose {' or '.join(CRMS)}.")
    return resource_toml("crms")[name] if name else {}


def chosen_source(request: Request) -> Source:
    """Return the source to write back to. Raise `StewardError` unless one with an id column is plainly meant."""
    sources = {each.name: each for each in request.core.sources() if each.id_column}
    name = request.options.source or (next(iter(sources)) if len(sources) == 1 else "")
    if name not in sources:
        choices = ", ".join(sources) or "there is none"
        raise StewardError(f"Choose a source that was imported with an id column: {choices}.", Setting("source"))
    return sources[name]


def survivors_of(entity: GoldenEntity) -> list[Survivor]:
    """Return those of an entity's survivors that their CRMs know by an id."""
    return [each for each in entity.survivors if is_sources_own_id(each.record.source_id)]
