"""Suppression lists, and the imports that contradict them."""

from steward.consent.passing import by_address
from steward.consent.values import ALGORITHMS, digest
from steward.fields.consent import Meaning
from steward.model.entries import OPT_OUTS, Entry
from steward.support.errors import StewardError
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.lists.list_files import OWN_HEADERS


def entries(request: Request) -> ExportTable:
    """Plain, it loads into another workspace whole. Hashed, it is one column of emails' hashes, for a partner."""
    options = request.options
    names = request.core.store.lists.sizes()
    if options.list_name and options.list_name not in names:
        raise StewardError(
            f"There is no list called “{options.list_name}”. Choose from {', '.join(names) or 'none yet'}."
        )
    if options.hashed not in (None, *ALGORITHMS):
        raise StewardError(f"A list can be hashed with {' or '.join(ALGORITHMS)}.")
    chosen = [each for each in request.core.store.lists.entries() if options.list_name in (None, each.list)]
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
        each
        for each in portable
        if request.lists.checks.campaign(options.today).heeds(each) and not each.is_about_calls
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
    # Google's Customer Match takes hashes only under this header.
    return ExportTable.of(request, ["Email"], [[each] for each in sorted(hashes)])


def conflicts(request: Request) -> ExportTable:
    """Rows that say "subscribed" and were imported after the opt-out. They lift nothing."""
    entities = list(request.every_entity())
    coverage = request.lists.checks.coverage(
        [each for each in request.core.store.lists.entries() if each.reason in OPT_OUTS], entities
    )
    covered = [each for each in entities if coverage.on_person(each.entity.id)]
    readers, rows = consent_readers(request.core.store), []
    for entity in covered:
        entry = max(coverage.on_person(entity.entity.id), key=lambda each: (each.date, each.id))
        for record in entity.records:
            stated = readers[record.source].statements(record.cells)
            allowing = (each.cell.value for each in stated if each.meaning == Meaning.MAY_MAIL)
            says = "" if any(each.reason in OPT_OUTS for each in stated) else next(allowing, "")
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
    coverage = request.lists.checks.coverage(
        [each for each in chosen if each.type not in ("domain", "erased")], entities
    )
    portable = [each for each in chosen if each.type not in ("entity", "erased")]
    for entity in entities:
        if coverage.on_anything_of(entity.entity.id):
            request.held.update(entity.entity.members)
        for entry in coverage.on_person(entity.entity.id):
            if entry.record or (request.options.hashed and entry.reason in OPT_OUTS):
                portable += by_address(entry, entity.details)
    once: dict[tuple[int, str], Entry] = {}
    for each in portable:
        once.setdefault((each.id, each.key), each)
    return sorted(once.values(), key=lambda each: each.id)
