"""Values that need a person's attention: stale ones, and locks that a source disputes."""

from datetime import date

from steward.golden.staleness import due_values
from steward.workspace.exports.table import ExportTable, Request


def due(request: Request) -> ExportTable:
    """Return the values that should be checked again, the longest overdue first."""
    rules, today, rows = request.core.rules().refresh, request.options.today or date.today(), []
    for entity in request.entities_in_segment():
        if not entity.is_retired:
            for each in due_values(entity.golden, entity.records, entity.timeline, entity.builder.fields, rules, today):
                request.records_written.update(entity.entity.members)
                rows.append([entity.id, entity.label, *each])
    headers = ["entity_id", "name", "field", "value", "confirmed_on", "due_since", "reason"]
    return ExportTable.of(request, headers, sorted(rows, key=lambda row: row[5]))


def disputes(request: Request) -> ExportTable:
    """Return each locked value that a newer source value contradicts."""
    rows = []
    for entity in (each for each in request.entities.disputed() if request.is_in_segment(each.entity.members)):
        request.records_written.update(entity.entity.members)
        for lock, value, record in entity.disputes:
            locked = [lock.field, lock.value, lock.author, lock.at[:10], lock.note]
            rows.append([entity.id, entity.label, *locked, value, record.ref, record.first_seen])
    about_the_lock = ["field", "locked_value", "locked_by", "locked_on", "note"]
    headers = ["entity_id", "name", *about_the_lock, "source_value", "record", "source_date"]
    return ExportTable.of(request, headers, rows)
