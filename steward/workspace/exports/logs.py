"""The workspace's own bookkeeping: the crosswalk, the history and the rows set aside."""

from steward.records import entity_id
from steward.workspace.exports.table import ExportTable, Request


def crosswalk(request: Request) -> ExportTable:
    records = request.workspace._store.derived.crosswalk()[: request.options.limit]
    request.held.update(record[0] for record in records)
    rows = [
        [source, key, entity_id(entity), status, entity_id(suggested), "yes" if retired else ""]
        for _, source, key, entity, status, suggested, retired in records
    ]
    return ExportTable.of(
        request, ["source", "source_id", "entity_id", "status", "suggested_entity_id", "retired"], rows
    )


def history(request: Request) -> ExportTable:
    log = request.workspace._store.log
    request.held.update(log.records_ever_named())
    rows = [
        [str(each.id), each.at, each.author, each.type, each.summary, each.note, "yes" if each.undone else ""]
        for each in reversed(log.actions(-1, 0))
        if each.summary  # this export's own entry is not finished yet
    ]
    return ExportTable.of(request, ["action", "at", "author", "type", "summary", "note", "undone"], rows)


def set_aside(request: Request) -> ExportTable:
    found = request.workspace._store.imports.set_aside_rows()
    width = max((len(cells) for *_, cells in found), default=0)
    rows = [[source, str(line), reason, *cells, *[""] * (width - len(cells))] for source, line, reason, cells in found]
    return ExportTable.of(request, ["source", "line", "reason", *(f"cell {n}" for n in range(1, width + 1))], rows)
