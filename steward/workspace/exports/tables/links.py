"""Who works at which account, and which company is the child of which."""

from steward.model.records import entity_id, label_from
from steward.workspace.exports.table import ExportTable, Request

_HEADERS = ["from_entity_id", "relation", "to_entity_id", "how", "why", "ultimate_parent_id", "from_name", "to_name"]


def table(request: Request) -> ExportTable:
    """Return each link in force, with both names and the top of its company's family. A question is left out."""
    reader = request.entities.links
    links = [each for each in reader.every_link() if request.is_in_segment((each.from_entity, each.to_entity))]
    tops = reader.ultimate_parents()
    written = {entity for each in links for entity in (each.from_entity, each.to_entity)}
    names = {
        row.entity: label_from(row.values)
        for kind, ids in request.entities.by_kind(written).items()
        for batch in request.entities.of_kind(kind).table.batches(ids)
        for row in batch.rows()
    }
    rows = [
        [
            *(entity_id(each.from_entity), each.relation, entity_id(each.to_entity), each.how.value, each.why),
            entity_id(tops.get(each.to_entity, each.to_entity)),
            *(names[each.from_entity], names[each.to_entity]),
        ]
        for each in links
    ]
    request.records_written.update(request.store.derived.memberships_of(written).record.tolist())
    return ExportTable.of(request, _HEADERS, rows)
