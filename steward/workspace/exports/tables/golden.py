"""Golden records: today's, or a snapshot's."""

from collections.abc import Iterator, Sequence
from itertools import chain, starmap

from steward.model.entities import Status
from steward.model.golden_rows import GoldenBatch
from steward.model.records import SEPARATOR, entity_id
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.exports.tables.entity_rows import EntityRows
from steward.workspace.exports.tables.linked_columns import with_linked_columns


def table(request: Request) -> ExportTable:
    """Return the golden records, each with any reasons not to contact them."""
    found, report = EntityRows(request), request.report
    report.entities = found.length

    def rows(batch: GoldenBatch) -> Iterator[Sequence[str]]:
        suppressed = list(map(SEPARATOR.join, found.check.suppressed_reasons_in(batch, found.today)))
        report.suppressed += len(suppressed) - suppressed.count("")
        report.unmatched += batch.statuses.count(Status.UNMATCHED.value)
        about = map(entity_id, batch.entities), batch.statuses, map(str, map(len, batch.members)), suppressed
        changed = ["yes" if each else "" for each in batch.changed_since_approval]
        return zip(*about, *map(batch.column, found.fields), changed, strict=True)

    headers = ["entity_id", "status", "record_count", "suppressed", *found.fields, "changed_since_approval"]
    batches = starmap(found.to_write, found.batches())
    return with_linked_columns(
        request, ExportTable(headers, chain.from_iterable(map(rows, batches)), report, found.length)
    )
