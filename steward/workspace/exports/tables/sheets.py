"""Sheets for people to answer in a spreadsheet."""

from collections.abc import Sequence

from steward.model.entities import Entity
from steward.model.records import entity_id
from steward.workspace.exports.table import ExportTable, Request


def review_sheet(request: Request) -> ExportTable:
    """Return the open review items, a row for each record, with a blank column for the answer."""
    derived = request.store.derived
    queue = request.store.queue.ids()
    if request.segment is not None:
        theirs = {entity.item for entity in derived.entities_of(request.segment)}
        queue = [key for key in queue if key in theirs]
    queue = queue[: request.options.limit]
    items = derived.items(queue)
    asked = [(f"{items[key].probability:.2f}", items[key].reason, derived.entities_in([key])) for key in queue]
    return _sheet(request, asked)


def spot_check_sheet(request: Request) -> ExportTable:
    """Return the latest spot check's unanswered merges, laid out like the review sheet."""
    sampled = list(filter(request.is_in_segment, request.spot_checks.latest().open))[: request.options.limit]
    return _sheet(request, [("", "spot check", request.store.derived.entities_of(each)) for each in sampled])


def _sheet(request: Request, items: Sequence[tuple[str, str, list[Entity]]]) -> ExportTable:
    """Return a sheet of items, each given as its probability, its reason and its entities."""
    names = list(request.core.fields())
    request.records_written.update(record for *_, entities in items for entity in entities for record in entity.members)
    records = request.store.facts.records(request.records_written)
    rows = (
        [str(number), records[record].ref, "", entity_id(entity.id), probability, reason]
        + [records[record].values.get(name, "") for name in names]
        for number, (probability, reason, entities) in enumerate(items, 1)
        for entity in entities
        for record in entity.members
    )
    headers = ["item", "record", "answer", "entity_id", "probability", "reason", *names]
    return ExportTable(headers, rows, request.report, len(records))
