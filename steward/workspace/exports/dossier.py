"""Everything that the workspace holds about one entity, as for a subject access request."""

from steward.errors import StewardError
from steward.workspace.exports.table import ExportTable, Request


def table(request: Request) -> ExportTable:
    workspace = request.workspace
    if request.options.about is None:
        raise StewardError("Name the record or entity (--about).")
    store, held = workspace._store, workspace._holdings(request.options.about)
    entity = held.entity
    request.held.update(held.records)
    rows = [
        [
            "golden record",
            entity.id,
            each.date,
            name,
            each.value,
            ", ".join([each.rule, *([each.record.ref] if each.record else [])]),
        ]
        for name, each in sorted(entity.golden.items())
    ]
    # What a record said before its id changed hands is someone else's, and must not be handed out.
    for version in held.versions:
        section = "record" if any(version is record for record in entity.records) else "earlier version"
        rows += [
            [section, version.ref, version.first_seen, name, value, "retired" * version.retired]
            for name, value in version.values.items()
        ]
    rows += [
        ["lock", entity.id, each.at[:10], each.field, each.value, f"{each.author}: {each.note}".strip(": ")]
        for each in entity.locks
    ]
    rows += [
        [
            "decision",
            f"action {each.id}",
            each.at[:10],
            each.type,
            "undone" * each.undone,
            f"{each.author}: {each.note}".strip(": "),
        ]
        for each in store.log.actions_on(held.records)
    ]
    rows += [
        [
            "suppression",
            each.list,
            each.date,
            each.reason,
            each.value,
            ": ".join(filter(None, (each.origin, each.note))),
        ]
        for each in workspace._entries_on(entity)
    ]
    withdrawn = [cells for record, cells in store.eraser.withdrawn_rows() if record in held.records]
    rows += [
        ["row not in use", "", "", "", ", ".join(cells), ""]
        for cells in (*withdrawn, *(row.cells for row in held.strays))
    ]
    for snapshot in store.outputs.snapshots():
        for row in store.outputs.snapshot_rows(snapshot):
            if not held.records.isdisjoint(row.members):
                rows += [
                    ["snapshot", snapshot.name, snapshot.at[:10], name, value, ""] for name, value in row.values.items()
                ]
    rows += [
        ["export", each.path, each.at[:10], "", each.what, each.author]
        for each in store.outputs.exports_holding(held.records)
    ]
    return ExportTable.of(request, ["section", "where", "date", "field", "value", "detail"], rows)
