"""Everything that the workspace holds about one entity, as for a subject access request."""

from collections.abc import Iterator

from steward.model.records import SEPARATOR
from steward.store import Store
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.privacy.personal_data import EntityData


def table(request: Request) -> ExportTable:
    """Return a row for each value, decision, entry, snapshot value and export that concerns the entity `about`."""
    if request.options.about is None:
        raise StewardError(f"Name the record or {request.core.kind.name}.", Setting("about"))
    person = request.finder.of_ref(request.options.about)
    request.records_written.update(person.records)
    rows = [
        *_values(person),
        *_accounts(request, person),
        *_decisions(request.store, person),
        *_consent(request.lists.checks, person),
        *_copies(request.store, person),
        *_pushed(request.store, person),
    ]
    return ExportTable.of(request, ["section", "where", "date", "field", "value", "detail"], rows)


def _values(person: EntityData) -> Iterator[list[str]]:
    entity = person.entity
    for name, each in sorted(entity.golden.items()):
        origin = ", ".join([each.rule, *([each.record.ref] if each.record else [])])
        yield ["golden record", entity.id, each.date, name, each.value, origin]
    # What a record said before its id changed hands is someone else's, and must not be handed out.
    for version in person.versions:
        section = "record" if any(version is record for record in entity.records) else "earlier version"
        for name, value in version.values.items():
            yield [section, version.ref, version.first_seen, name, value, "retired" * version.retired]


def _accounts(request: Request, person: EntityData) -> Iterator[list[str]]:
    for link in request.store.links.links_from([person.entity.entity.id]):
        section, company = "past link" if link.is_past else "link", request.entities.label(link.to_entity)
        yield [section, person.entity.id, link.at[:10] or link.last_seen, link.relation, company, link.why]


def _decisions(store: Store, person: EntityData) -> Iterator[list[str]]:
    for lock in person.entity.all_locks:
        yield [
            "lock",
            person.entity.id,
            lock.at[:10],
            lock.field,
            lock.value,
            f"{lock.author}: {lock.note}".strip(": "),
        ]
    for action in store.log.actions_on(person.records):
        detail = f"{action.author}: {action.note}".strip(": ")
        yield ["decision", f"action {action.id}", action.at[:10], action.type, "undone" * action.undone, detail]


def _consent(checks: ConsentChecks, person: EntityData) -> Iterator[list[str]]:
    entity = person.entity
    check = checks.around([entity])
    verdict, entries = check.verdict(person.members, entity.values), check.entries_on(person.members)
    yield ["consent", entity.id, "", "may be emailed", verdict.state, SEPARATOR.join(verdict.reasons)]
    own = {each.id for each in checks.coverage(entries, [entity]).on_anything_of(entity.entity.id)}
    for each in entries:
        # An entry that passed to a shared address comes from someone else's record, which must not be handed out.
        is_theirs = each.type == "domain" or each.record in person.records or (each.record is None and each.id in own)
        detail = ": ".join(filter(None, (each.origin, *map(str, each.cells), each.note)))
        about = [each.value, detail] if is_theirs else ["", "through an address or number that is shared"]
        yield ["suppression", each.list, each.date, each.reason, *([each.account, each.tie] if each.tie else about)]


def _copies(store: Store, person: EntityData) -> Iterator[list[str]]:
    """Yield what lies outside the records in use: rows not in use, snapshots and past exports."""
    withdrawn = [cells for record, cells in store.eraser.withdrawn_rows() if record in person.records]
    for cells in (*withdrawn, *(row.cells for row in person.other_rows)):
        yield ["row not in use", "", "", "", ", ".join(cells), ""]
    for snapshot in store.outputs.snapshots():
        for row in store.outputs.snapshot_rows(snapshot):
            if not person.records.isdisjoint(row.members):
                for name, value in row.values.items():
                    yield ["snapshot", snapshot.name, snapshot.at[:10], name, value, ""]
    for export in store.outputs.exports_holding(person.records):
        yield ["export", export.path, export.at[:10], "", export.what, export.author]


def _pushed(store: Store, person: EntityData) -> Iterator[list[str]]:
    """Yield what their records held in a CRM before each push, which can have fields that were never pulled."""
    for row in store.outbox.on(person.records):
        held = ((row.record, row.crm_id, row.before), (row.duplicate, row.duplicate_id, row.duplicate_before))
        for record, crm_id, values in held if row.state.is_done else ():
            filled = ((name, value) for name, value in values.items() if value and record in person.records)
            yield from (["before a push", crm_id, "", name, value, f"push {row.push}"] for name, value in filled)
