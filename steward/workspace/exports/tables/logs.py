"""The workspace's own bookkeeping: the crosswalk, the history and the rows set aside."""

from collections.abc import Iterator
from itertools import islice

from steward.model.entities import Status, shown_status
from steward.model.records import entity_id
from steward.workspace.exports.table import ExportTable, Request


def crosswalk(request: Request) -> ExportTable:
    """Return every source record, with the id and status of its entity."""

    held = set[int]().union(*(request.second.of_kind(each.kind.name).held() for each in request.core.each_kind()))

    def rows() -> Iterator[list[str]]:
        for record, source, key, entity, status, suggested, retired in request.store.derived.crosswalk():
            if request.segment is not None and record not in request.segment:
                continue
            request.records_written.add(record)
            own, shown = entity_id(entity), shown_status(Status(status), True).value if record in held else status
            yield [source, key, own, shown, own if suggested == entity else entity_id(suggested), "yes" * retired]

    headers = ["source", "source_id", "entity_id", "status", "suggested_entity_id", "retired"]
    return ExportTable(
        headers, islice(rows(), request.options.limit), request.report, request.store.whole.facts.count()
    )


def history(request: Request) -> ExportTable:
    """Return every action, oldest first, or the decisions on those in a segment, of everyone or one steward."""
    log = request.store.log
    actions = log.actions(-1, 0)[::-1] if request.segment is None else log.actions_on(request.segment)
    request.records_written.update(log.records_ever_named())
    rows = [
        [str(each.id), each.at, each.author, each.type, each.summary, each.note, "yes" if each.undone else ""]
        for each in request.core.names.only_by(request.options.by, actions)
        if each.summary  # this export's own entry is not finished yet
    ]
    return ExportTable.of(request, ["action", "at", "author", "type", "summary", "note", "undone"], rows)


def set_aside(request: Request) -> ExportTable:
    """Return the rows that imports could not read, with their cells as written."""
    found = request.store.imports.set_aside_rows()
    width = max((len(cells) for *_, cells in found), default=0)
    rows = [[source, str(line), reason, *cells, *[""] * (width - len(cells))] for source, line, reason, cells in found]
    return ExportTable.of(request, ["source", "line", "reason", *(f"cell {n}" for n in range(1, width + 1))], rows)
