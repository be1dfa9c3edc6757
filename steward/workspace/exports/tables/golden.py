"""Golden records: today's, or a snapshot's."""

from collections.abc import Iterator
from itertools import repeat

from steward.model.entities import Status
from steward.model.records import SEPARATOR, entity_id
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.exports.tables.entity_rows import EntityRows


def table(request: Request) -> ExportTable:
    """Return the golden records, each with any reasons not to contact them."""
    found, report = EntityRows(request), request.report
    report.entities = found.length

    def rows() -> Iterator[list[str]]:
        for row, why in found:
            if why:
                found.leave_out(why)
            elif not found.is_full():
                reasons = found.check.suppressed_reasons(row.members, row.values, *found.values_today(row))
                report.suppressed += bool(reasons)
                report.unmatched += row.status == Status.UNMATCHED
                request.records_written.update(row.members)
                yield [
                    *(entity_id(row.entity), str(row.status), str(len(row.members)), SEPARATOR.join(reasons)),
                    *map(row.values.get, found.fields, repeat("")),
                    "yes" if row.changed_since_approval else "",
                ]

    headers = ["entity_id", "status", "record_count", "suppressed", *found.fields, "changed_since_approval"]
    return ExportTable(headers, rows(), report, found.length)
