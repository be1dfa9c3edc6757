"""Values that need a person's attention: stale ones, and locks that a source disputes."""

from datetime import date

from steward.golden.staleness import due_values
from steward.workspace.exports.table import ExportTable, Request


def due(request: Request) -> ExportTable:
    """The longest overdue first."""
    rules, today, rows = request.core.rules().refresh, request.options.today or date.today(), []
    for entity in request.every_entity():
        if not entity.is_retired:
            for each in due_values(entity.golden, entity.records, entity.timeline, entity.builder.fields, rules, today):
                request.held.update(entity.entity.members)
                rows.append([entity.id, entity.label, *each])
    headers = ["entity_id", "name", "field", "value", "confirmed_on", "due_since", "reason"]
    return ExportTable.of(request, headers, sorted(rows, key=lambda row: row[5]))


def disputes(request: Request) -> ExportTable:
    rows = []
    for entity in request.entities.disputed():
        request.held.update(entity.entity.members)
        rows += [
            [
                entity.id,
                entity.label,
                lock.field,
                lock.value,
                lock.author,
                lock.at[:10],
                lock.note,
                value,
                record.ref,
                record.first_seen,
            ]
            for lock, value, record in entity.disputes
        ]
    headers = [
        "entity_id",
        "name",
        "field",
        "locked_value",
        "locked_by",
        "locked_on",
        "note",
        "source_value",
        "record",
        "source_date",
    ]
    return ExportTable.of(request, headers, rows)
