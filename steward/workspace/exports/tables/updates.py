"""What is new since an earlier export: rows added, changed and gone, and ids that were retired."""

from collections.abc import Callable

from steward.model.records import anchor_of, entity_id
from steward.model.row_digests import RowHasher
from steward.support.errors import StewardError
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.exports.tables import golden, sending

COMPARABLE: dict[str, Callable[[Request], ExportTable]] = {"golden": golden.table, "send-list": sending.send_list}
"""The exports whose rows are remembered, as keyed hashes."""


def updates(request: Request) -> ExportTable:
    """Return the rows added, changed, merged or removed since an earlier export, which must have the same options."""
    store, since = request.store, request.options.since
    past = [each for each in store.outputs.comparable_exports() if since in (None, str(each.action))]
    if not past:
        raise StewardError(
            f"Action {since} is not an export of golden records or a send list."
            if since
            else "No golden records or send list have been exported yet."
        )
    earlier = store.outputs.digests(past[0])
    now = COMPARABLE[past[0].what](request.without_limit())
    rows, digest_of = [], RowHasher(now.headers, store.hashes.keyed).digest
    for row in now.rows:
        digest = earlier.pop(anchor_of(row[0]) or 0, None)
        if digest != digest_of(row):
            rows.append(["changed" if digest else "added", "", *row])
    entity_of = {member: each.id for each in store.derived.entities_of(earlier) for member in each.members}
    for entity in sorted(earlier):
        successor = entity_of.get(entity, entity)
        change = ["removed", ""] if successor == entity else ["merged", entity_id(successor)]
        rows.append([*change, entity_id(entity), *[""] * (len(now.headers) - 1)])
    request.report.left_out, request.report.entities, request.report.suppressed = {}, 0, 0
    return ExportTable.of(request, ["change", "merged_into", *now.headers], rows)


def retired_ids(request: Request) -> ExportTable:
    """Return every id that now leads to another. Each record has had an id, if only until its first match."""
    store = request.store
    leads_to = {record: entity for record, _, _, entity, *_ in store.derived.crosswalk()}
    withdrawn = store.imports.successors()
    for record in withdrawn.keys() - leads_to.keys():
        successor = record
        while successor in withdrawn and successor not in leads_to:
            successor = withdrawn[successor]
        if successor in leads_to:
            leads_to[record] = leads_to[successor]
    retired = (each for each in sorted(leads_to.items()) if each[0] != each[1] and request.is_in_segment(each[1:]))
    rows = [[entity_id(record), entity_id(entity)] for record, entity in retired]
    return ExportTable.of(request, ["retired_id", "entity_id"], rows)
