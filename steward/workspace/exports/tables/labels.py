"""Decisions as Splink's table of pairwise labels."""

from steward.workspace.exports.table import ExportTable, Request

_HEADERS = ["source_dataset_l", "unique_id_l", "source_dataset_r", "unique_id_r", "clerical_match_score"]


def table(request: Request) -> ExportTable:
    """Return each pair of records that a person called the same (1) or different (0), unless in bulk or outdated."""
    store = request.store
    judgements = store.log.judgements()
    singly = {each.id for each in store.log.judgements_made_singly()}
    named = {record for each in judgements for record in each.records}
    entity_of = {record: entity.id for entity in store.derived.entities_of(named) for record in entity.members}
    replaced_in = {state.id: state.replaced_in for state in store.facts.states(named)}
    labels: dict[tuple[int, int], bool] = {}
    in_bulk, outdated = set(), set()
    for judgement in judgements:
        for (one, other), is_same in judgement.pairs():
            if not request.is_in_segment((one, other)):
                continue
            is_overruled = is_same != (entity_of[one] == entity_of[other])
            if is_overruled or max(replaced_in[one], replaced_in[other]) > judgement.action:
                outdated.add((one, other))
            elif judgement.id in singly:
                labels[one, other] = is_same
            else:
                # Nobody looked at these, so an engine that learned from them would only hear its own scores back.
                in_bulk.add((one, other))
    left_out = {"answered in bulk": in_bulk - labels.keys(), "out of date": outdated - in_bulk - labels.keys()}
    request.report.left_out = {why: len(pairs) for why, pairs in left_out.items() if pairs}
    records = store.facts.records({record for pair in labels for record in pair})
    request.records_written.update(records)
    rows = [
        [records[one].source, records[one].source_id, records[other].source, records[other].source_id, str(int(same))]
        for (one, other), same in sorted(labels.items())
    ]
    return ExportTable.of(request, _HEADERS, rows)
