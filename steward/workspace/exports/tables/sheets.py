"""Sheets for people to answer in a spreadsheet."""

from collections.abc import Sequence

from steward.model.entities import Entity
from steward.model.records import entity_id
from steward.workspace.exports.table import ExportTable, Request


def review_sheet(request: Request) -> ExportTable:
    derived = request.core.store.derived
    queue = request.core.store.queue.ids()[: request.options.limit]
    items = derived.items(queue)
    return _sheet(
        request, [(f"{items[key].probability:.2f}", items[key].reason, derived.entities_in([key])) for key in queue]
    )


def spot_check_sheet(request: Request) -> ExportTable:
    sampled = request.spot_checks.latest().open[: request.options.limit]
    return _sheet(request, [("", "spot check", request.core.store.derived.entities_of(each)) for each in sampled])


def _sheet(request: Request, items: Sequence[tuple[str, str, list[Entity]]]) -> ExportTable:
    names = list(request.core.fields())
    request.held.update(record for *_, entities in items for entity in entities for record in entity.members)
    records = request.core.store.facts.records(request.held)
    rows = (
        [str(number), records[record].ref, "", entity_id(entity.id), probability, reason]
        + [records[record].values.get(name, "") for name in names]
        for number, (probability, reason, entities) in enumerate(items, 1)
        for entity in entities
        for record in entity.members
    )
    headers = ["item", "record", "answer", "entity_id", "probability", "reason", *names]
    return ExportTable(headers, rows, request.report, len(records))
