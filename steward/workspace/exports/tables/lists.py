"""Suppression lists, and the imports that contradict them."""

from steward.consent.passing import by_address
from steward.consent.values import ALGORITHMS, digest
from steward.fields.consent import Meaning
from steward.model.entries import OPT_OUTS, Entry
from steward.support.errors import StewardError
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.options import Companion
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.lists.list_files import OWN_HEADERS


def entries(request: Request) -> ExportTable:
    """Return the entries in force: plain, to load into another workspace, or as emails' hashes, for a partner."""
    options = request.options
    names = request.store.lists.sizes()
    if options.list_name and options.list_name not in names:
        choices = ", ".join(names) or "none yet"
        raise StewardError(f"There is no list called “{options.list_name}”. Choose from {choices}.")
    if options.hashed not in (None, *ALGORITHMS):
        raise StewardError(f"A list can be hashed with {' or '.join(ALGORITHMS)}.")
    chosen = [each for each in request.store.lists.entries() if options.list_name in (None, each.list)]
    entities = list(request.every_entity().of_every_kind())
    chosen = chosen if request.segment is None else _reaching_the_segment(request, chosen, entities)
    portable, without_email = _with_addresses(request, chosen, entities)
    if hidden := sum(each.type == "erased" for each in chosen):
        request.report.left_out["of erased people, kept only as keyed hashes"] = hidden
    written = {each.id for each in (*portable, *without_email)}
    if nameless := sum(each.type == "entity" and each.id not in written for each in chosen):
        request.report.left_out["of people with no email, phone or LinkedIn address to list"] = nameless
    if options.hashed:
        return _hashed(request, [*portable, *without_email], options.hashed)
    table = ExportTable.of(request, OWN_HEADERS, [_plain_row(each) for each in portable])
    table.companions.append(Companion("-no-email", OWN_HEADERS, [_plain_row(each) for each in without_email]))
    if without_email:
        request.report.notes.append("People with no email are in a second file, ending in -no-email. Load both.")
    return table


def _plain_row(entry: Entry) -> list[str]:
    about = [entry.reason, entry.date, entry.expires, entry.origin, entry.author, entry.owner, entry.note]
    return [entry.list, entry.type, entry.key if entry.type == "phone" else entry.value, *about]


def _hashed(request: Request, portable: list[Entry], algorithm: str) -> ExportTable:
    campaign = request.lists.checks.campaign(request.options.today)
    in_force = [each for each in portable if campaign.heeds(each) and not each.is_about_calls]
    emails = (each for each in in_force if each.type == "email")
    hashes = {digest(spelling, algorithm) for each in emails for spelling in (each.value.lower(), each.key)}
    size = len(digest("", algorithm))
    hashes |= {each.key for each in in_force if each.type == "hash" and len(each.key) == size}
    if others := sum(each.type != "email" and each.key not in hashes for each in in_force):
        request.report.left_out["that are not emails"] = others
    # Google's Customer Match takes hashes only under this header.
    return ExportTable.of(request, ["Email"], [[each] for each in sorted(hashes)])


def conflicts(request: Request) -> ExportTable:
    """Return the records that say "subscribed" and were imported after their person's opt-out. They lift nothing."""
    entities = list(request.every_entity().of_every_kind())
    opt_outs = [each for each in request.store.lists.entries() if each.reason in OPT_OUTS]
    coverage = request.lists.checks.coverage(opt_outs, entities)
    in_segment = (each for each in entities if request.is_in_segment(each.entity.members))
    covered = [each for each in in_segment if coverage.on_person(each.entity.id)]
    readers, rows = consent_readers(request.store), []
    for entity in covered:
        entry = max(coverage.on_person(entity.entity.id), key=lambda each: (each.date, each.id))
        for record in entity.records:
            stated = readers[record.source].statements(record.cells)
            allowing = (each.cell.value for each in stated if each.meaning == Meaning.MAY_MAIL)
            says = "" if any(each.reason in OPT_OUTS for each in stated) else next(allowing, "")
            if says and record.imported_in > entry.action and record.first_seen >= entry.date:
                request.records_written.update(entity.entity.members)
                opt_out = [str(entry.id), entry.reason, entry.date, entry.origin]
                rows.append([entity.id, entity.label, *opt_out, record.ref, says, record.first_seen])
    headers = ["entity_id", "name", "entry", "reason", "opted_out_on", "origin", "record", "now_says", "says_so_on"]
    return ExportTable.of(request, headers, rows)


def _reaching_the_segment(request: Request, chosen: list[Entry], entities: list[GoldenEntity]) -> list[Entry]:
    coverage = request.lists.checks.coverage(chosen, entities)
    in_segment = (each.entity.id for each in entities if request.is_in_segment(each.entity.members))
    reaching = {entry.id for each in in_segment for entry in coverage.on_anything_of(each)}
    if others := len(chosen) - len(reaching):
        request.report.left_out["about nobody in the segment"] = others
    return [each for each in chosen if each.id in reaching]


def _with_addresses(
    request: Request, chosen: list[Entry], entities: list[GoldenEntity]
) -> tuple[list[Entry], list[Entry]]:
    """Return the entries with each address that they reach through a record, since no other workspace has that.

    The second list has the phones and profiles that stand in for the people who have no email.
    """
    personal = [each for each in chosen if each.type not in ("domain", "erased")]
    coverage = request.lists.checks.coverage(personal, entities)
    portable, without_email = [each for each in chosen if each.type not in ("entity", "erased")], list[Entry]()
    for entity in entities:
        if coverage.on_anything_of(entity.entity.id):
            request.records_written.update(entity.entity.members)
        for entry in coverage.on_person(entity.entity.id):
            if entry.record or (request.options.hashed and entry.reason in OPT_OUTS):
                details = entity.details
                (portable if details.emails or entry.is_about_calls else without_email).extend(
                    by_address(entry, details)
                )
    return _once_each(portable), _once_each(without_email)


def _once_each(entries: list[Entry]) -> list[Entry]:
    once: dict[tuple[int, str], Entry] = {}
    for each in entries:
        once.setdefault((each.id, each.key), each)
    return sorted(once.values(), key=lambda each: each.id)
