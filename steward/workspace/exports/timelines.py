"""Titles and companies over time."""

from collections.abc import Iterator

from steward.golden.timeline import JOB_CHANGE, PROMOTION, Stint
from steward.records import SEPARATOR
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.goldens import GoldenEntity
from steward.workspace.opt_outs import OptOuts


def timelines(request: Request) -> ExportTable:
    rows = []
    for entity, stints in _timelines(request):
        request.held.update(entity.entity.members)
        rows += [
            [
                entity.id,
                entity.label,
                each.company,
                each.title,
                each.first_seen,
                each.last_seen,
                each.change,
                SEPARATOR.join(each.sources),
            ]
            for each in stints
        ]
    headers = ["entity_id", "name", "company", "title", "first_seen", "last_seen", "change", "sources"]
    return ExportTable.of(request, headers, rows)


def job_changes(request: Request) -> ExportTable:
    """The latest first. Sales teams write to these people, so opt-outs are marked."""
    opt_outs, rows = OptOuts(request.workspace._store), []
    for entity, stints in _timelines(request):
        for position, stint in enumerate(stints):
            if stint.change in (JOB_CHANGE, PROMOTION):
                request.held.update(entity.entity.members)
                email = entity.golden["email"].value if "email" in entity.golden else ""
                suppressed = "unsubscribe" if opt_outs.cover(entity.entity.members, email) else ""
                company = next((each.company for each in reversed(stints[:position]) if each.company), "")
                change = [
                    stint.first_seen,
                    stint.change,
                    company,
                    stints[position - 1].title,
                    stint.company,
                    stint.title,
                ]
                rows.append([entity.id, entity.label, suppressed, *change])
    headers = ["entity_id", "name", "suppressed", "date", "change", "from_company", "from_title", "company", "title"]
    return ExportTable.of(request, headers, sorted(rows, key=lambda row: row[3], reverse=True))


def _timelines(request: Request) -> Iterator[tuple[GoldenEntity, list[Stint]]]:
    for entity in request.workspace._golden(with_earlier=True):
        if not entity.is_retired and (stints := entity.timeline):
            yield entity, stints
