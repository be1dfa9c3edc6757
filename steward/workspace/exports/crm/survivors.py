"""Which records survive in each CRM, and the plan for merging their duplicates into them."""

import re
from collections import defaultdict
from typing import NamedTuple

from steward.fields.crm_ids import is_null_id, salesforce_object, short_id
from steward.fields.flags import read_flag, word_key
from steward.fields.text import is_placeholder
from steward.model.records import Record, entity_id
from steward.model.row_keys import is_sources_own_id
from steward.model.sources import Source
from steward.support.data_files import resource_toml
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.exports.tables.entity_rows import EntityRows

CRMS = {name: entry["title"] for name, entry in resource_toml("crms").items()}
# How a CRM's export shows that a record was deleted, converted or merged away, and lists those that one absorbed.
_GONE_FLAGS = ("isdeleted", "deleted", "isconverted", "converted", "merged", "ismerged")
_GONE_POINTERS = ("masterrecordid", "masterid", "mergedinto", "mergedintoid", "convertedcontactid")
_MERGED_IDS = ("hsmergedobjectids", "mergedcontactids", "mergedcompanyids", "mergedrecordids", "mergedobjectids")


class Survivor(NamedTuple):
    """An entity's records of one object type in one system."""

    system: str
    object_type: str
    record: Record
    duplicates: list[Record]


def merge_plan(request: Request) -> ExportTable:
    """Return a row for each duplicate in a CRM, with the record to merge it into."""
    found, rows, survivors_of = EntityRows(request), [], Survivors(request).of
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
                [each.system, each.object_type, each.record.source_id, other.source_id, entity_id(row.entity)]
                for other in each.duplicates
            ]
    return ExportTable.of(request, ["source_system", "object_type", "survivor_id", "duplicate_id", "entity_id"], rows)


def chosen_source(request: Request) -> Source:
    """Return the source to write back to. Raise `StewardError` unless one with an id column is plainly meant."""
    sources = {each.name: each for each in request.core.sources() if each.id_column}
    name = request.options.source or (next(iter(sources)) if len(sources) == 1 else "")
    if name not in sources:
        choices = ", ".join(sources) or "there is none"
        raise StewardError(f"Choose a source that was imported with an id column: {choices}.", Setting("source"))
    return sources[name]


class Survivors:
    """No CRM can merge across systems, or a lead into a contact, or change a record that it has done away with."""

    def __init__(self, request: Request) -> None:
        names = {name for source in request.core.sources() for name in source.field_names}
        self._flags, self._pointers, self._merged_ids = (
            [name for name in names if word_key(name) in headers]
            for headers in (_GONE_FLAGS, _GONE_POINTERS, _MERGED_IDS)
        )

    def of(self, entity: GoldenEntity) -> list[Survivor]:
        """Return an entity's surviving record for each system and type of object, with its duplicates."""
        column, groups = entity.builder.source_column, defaultdict(list)
        cells = ((record, record.values.get(name, "")) for record in entity.records for name in self._merged_ids)
        absorbed = {
            (record.source, each)
            for record, cell in cells
            for each in re.findall(r"\w+", cell)
            if each != record.source_id
        }
        for record in entity.records:
            is_gone = record.retired or (record.source, record.source_id) in absorbed or self._says_gone(record)
            if not is_gone and is_sources_own_id(record.source_id):
                system = " / ".join(filter(None, (record.source, record.values.get(column or ""))))
                groups[system, salesforce_object(record.source_id)].append(record)
        masters = {key: entity.builder.master(records) for key, records in groups.items()}
        return [
            Survivor(*key, masters[key], [each for each in records if each is not masters[key]])
            for key, records in groups.items()
        ]

    def _says_gone(self, record: Record) -> bool:
        pointers = (record.values.get(name, "") for name in self._pointers)
        is_merged = any(
            not (is_null_id(each) or is_placeholder(each)) and short_id(each) != short_id(record.source_id)
            for each in pointers
        )
        return is_merged or any(read_flag(record.values.get(name, "")) for name in self._flags)
