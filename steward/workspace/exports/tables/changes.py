"""What differs between a snapshot and a later one, or today."""

from steward.model.golden_rows import GoldenRow
from steward.model.records import entity_id, label_from
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.workspace.exports.table import ExportTable, Request


def table(request: Request) -> ExportTable:
    """Return a row for each entity that was added, merged, split off or removed, and for each value that changed."""
    options = request.options
    if not options.since:
        raise StewardError("Choose the frozen copy to compare with.", Setting("since"))
    earlier = request.snapshots.frozen(options.since)
    # With no policy given, today is seen as the snapshot was, if its policy is still there.
    policy = options.policy or (earlier.policy if earlier.policy in request.core.rules().policies else None)
    later = request.snapshots.frozen(options.snapshot) if options.snapshot else request.snapshots.current(policy)
    before, after = ({row.entity: row for row in view.rows} for view in (earlier, later))
    was_in = {member: row.entity for row in before.values() for member in row.members}
    is_in = {member: row.entity for row in after.values() for member in row.members}
    rows = []

    def add(row: GoldenRow, change: str, field: str = "", old: str = "", new: str = "") -> None:
        if request.is_in_segment(row.members):
            request.records_written.update(row.members)
            rows.append([entity_id(row.entity), label_from(row.values), change, field, old, new])

    for entity in sorted(before.keys() | after.keys()):
        if entity not in after:
            successor = next((is_in[member] for member in before[entity].members if member in is_in), None)
            add(before[entity], "merged" if successor else "removed", new=entity_id(successor) if successor else "")
        elif entity not in before:
            origin = next((was_in[member] for member in after[entity].members if member in was_in), None)
            add(after[entity], "split off" if origin else "added", old=entity_id(origin) if origin else "")
        else:
            for field in dict.fromkeys([*later.fields, *earlier.fields]):
                old, new = (row.values.get(field, "") for row in (before[entity], after[entity]))
                if old != new:
                    request.records_written.update(before[entity].members)
                    add(after[entity], "changed", field, old, new)
    return ExportTable.of(request, ["entity_id", "name", "change", "field", "before", "after"], rows)
