"""Suppression lists, and the imports that contradict them."""

from steward.consent.details import by_address, contact_details
from steward.consent.values import ALGORITHMS, digest
from steward.entries import OPT_OUTS, Entry
from steward.errors import StewardError
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.list_files import OWN_HEADERS


def entries(request: Request) -> ExportTable:
    """Plain, it loads into another workspace whole. Hashed, it is one column of emails' hashes, for a partner."""
    workspace, options = request.workspace, request.options
    names = workspace._store.lists.sizes()
    if options.list_name and options.list_name not in names:
        raise StewardError(
            f"There is no list called “{options.list_name}”. Choose from {', '.join(names) or 'none yet'}."
        )
    if options.hashed not in (None, *ALGORITHMS):
        raise StewardError(f"A list can be hashed with {' or '.join(ALGORITHMS)}.")
    chosen = [each for each in workspace._store.lists.entries() if options.list_name in (None, each.list)]
    portable = _with_addresses(request, chosen)
    if hidden := sum(each.type == "erased" for each in chosen):
        request.report.left_out["of erased people, kept only as keyed hashes"] = hidden
    if not options.hashed:
        rows = [
            [
                each.list,
                each.type,
                each.key if each.type == "phone" else each.value,
                each.reason,
                each.date,
                each.expires,
                each.origin,
                each.author,
                each.owner,
                each.note,
            ]
            for each in portable
        ]
        return ExportTable.of(request, OWN_HEADERS, rows)
    in_force = [
        each for each in portable if workspace._campaign(options.today).heeds(each) and each.reason != "do-not-call"
    ]
    size = len(digest("", options.hashed))
    hashes = {
        digest(spelling, options.hashed)
        for each in in_force
        if each.type == "email"
        for spelling in (each.value.lower(), each.key)
    }
    hashes |= {each.key for each in in_force if each.type == "hash" and len(each.key) == size}
    if others := sum(each.type != "email" and each.key not in hashes for each in in_force):
        request.report.left_out["that are not emails"] = others
    return ExportTable.of(request, [f"email_{options.hashed}"], [[each] for each in sorted(hashes)])


def conflicts(request: Request) -> ExportTable:
    """Rows that say "subscribed" and were imported after the opt-out. They lift nothing."""
    workspace = request.workspace
    entities = list(request.every_entity())
    reach = workspace._reach([each for each in workspace._store.lists.entries() if each.reason in OPT_OUTS], entities)
    covered = [each for each in entities if reach.on_person(each.entity.id)]
    cells = workspace._store.facts.cells([member for each in covered for member in each.entity.members])
    sources, rows = {source.name: source for source in workspace.sources()}, []
    for entity in covered:
        entry = max(reach.on_person(entity.entity.id), key=lambda each: (each.date, each.id))
        for record in entity.records:
            says = sources[record.source].consent_given(cells[record.id])
            if says and record.imported_in > entry.action and record.first_seen >= entry.date:
                request.held.update(entity.entity.members)
                rows.append(
                    [
                        entity.id,
                        entity.label,
                        str(entry.id),
                        entry.reason,
                        entry.date,
                        entry.origin,
                        record.ref,
                        says,
                        record.first_seen,
                    ]
                )
    headers = ["entity_id", "name", "entry", "reason", "opted_out_on", "origin", "record", "now_says", "says_so_on"]
    return ExportTable.of(request, headers, rows)


def _with_addresses(request: Request, chosen: list[Entry]) -> list[Entry]:
    """Records mean nothing outside this workspace, so each address that an entry reaches through one is spelled out."""
    entities = list(request.every_entity())
    reach = request.workspace._reach([each for each in chosen if each.type not in ("domain", "erased")], entities)
    portable = [each for each in chosen if each.type not in ("entity", "erased")]
    for entity in entities:
        if reach.touches(entity.entity.id):
            request.held.update(entity.entity.members)
        for entry in reach.on_person(entity.entity.id):
            if entry.record or (request.options.hashed and entry.reason in OPT_OUTS):
                subject = contact_details(0, entity.records, entity.locks, "", with_phones=True)
                portable += by_address(entry, subject)
    once: dict[tuple[int, str], Entry] = {}
    for each in portable:
        once.setdefault((each.id, each.key), each)
    return sorted(once.values(), key=lambda each: each.id)
