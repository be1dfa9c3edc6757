"""Titles and companies over time."""

from collections.abc import Iterator

from steward.golden.timeline import JOB_CHANGE, PROMOTION, Position
from steward.model.records import SEPARATOR
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.table import ExportTable, Request


def timelines(request: Request) -> ExportTable:
    rows = []
    for entity, stints in _timelines(list(request.every_entity())):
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
    """The latest first. Sales teams write to these people, so the suppressed are marked."""
    entities, rows = list(request.every_entity()), []
    check = request.lists.checks.everyone(entities, request.lists.checks.campaign(request.options.today))
    for entity, stints in _timelines(entities):
        for position, stint in enumerate(stints):
            if stint.change in (JOB_CHANGE, PROMOTION):
                request.held.update(entity.entity.members)
                suppressed = SEPARATOR.join(check.marks(entity.entity.members, entity.values))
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


def _timelines(entities: list[GoldenEntity]) -> Iterator[tuple[GoldenEntity, list[Position]]]:
    for entity in entities:
        if not entity.is_retired and (stints := entity.timeline):
            yield entity, stints
