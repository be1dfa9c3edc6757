"""Everything that the workspace holds about one entity, as for a subject access request."""

from steward.model.records import SEPARATOR
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.workspace.exports.table import ExportTable, Request


def table(request: Request) -> ExportTable:
    if request.options.about is None:
        raise StewardError("Name the record or entity.", Setting("about"))
    store, held = request.core.store, request.finder.of_ref(request.options.about)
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
    check = request.lists.checks.around([entity])
    verdict = check.verdict(entity.entity.members, entity.values)
    rows.append(["consent", entity.id, "", "may be emailed", verdict.state, SEPARATOR.join(verdict.reasons)])
    own = {
        each.id
        for each in request.lists.checks.coverage(check.entries_on(held.members), [entity]).on_anything_of(
            entity.entity.id
        )
    }
    for each in check.entries_on(entity.entity.members):
        # An entry that passed to a shared address comes from someone else's record, which must not be handed out.
        is_theirs = each.type == "domain" or each.record in held.records or (each.record is None and each.id in own)
        detail = ": ".join(filter(None, (each.origin, *map(str, each.cells), each.note)))
        about = [each.value, detail] if is_theirs else ["", "through an address or number that is shared"]
        rows.append(["suppression", each.list, each.date, each.reason, *about])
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
