"""Titles and companies over time."""

from collections.abc import Iterable, Iterator

from steward.golden.timeline import JOB_CHANGE, PROMOTION, Position
from steward.model.records import SEPARATOR
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.table import ExportTable, Request


def timelines(request: Request) -> ExportTable:
    """Return each title and company that an entity has had, with when it was first and last seen."""
    rows = []
    for entity, positions in _timelines(request.entities_in_segment()):
        request.records_written.update(entity.entity.members)
        for each in positions:
            position = [each.company, each.title, each.first_seen, each.last_seen, each.change]
            rows.append([entity.id, entity.label, *position, SEPARATOR.join(each.sources)])
    headers = ["entity_id", "name", "company", "title", "first_seen", "last_seen", "change", "sources"]
    return ExportTable.of(request, headers, rows)


def job_changes(request: Request) -> ExportTable:
    """Return promotions and job changes, the latest first. The suppressed are marked, as sales teams use this."""
    entities, rows = list(request.every_entity()), []
    check = request.lists.checks.everyone(entities, request.lists.checks.campaign(request.options.today))
    for entity, positions in _timelines(each for each in entities if request.is_in_segment(each.entity.members)):
        for index, job in enumerate(positions):
            if job.change in (JOB_CHANGE, PROMOTION):
                request.records_written.update(entity.entity.members)
                suppressed = SEPARATOR.join(check.suppressed_reasons(entity.entity.members, entity.values))
                company = next((each.company for each in reversed(positions[:index]) if each.company), "")
                before, after = [company, positions[index - 1].title], [job.company, job.title]
                rows.append([entity.id, entity.label, suppressed, job.first_seen, job.change, *before, *after])
    headers = ["entity_id", "name", "suppressed", "date", "change", "from_company", "from_title", "company", "title"]
    return ExportTable.of(request, headers, sorted(rows, key=lambda row: row[3], reverse=True))


def _timelines(entities: Iterable[GoldenEntity]) -> Iterator[tuple[GoldenEntity, list[Position]]]:
    for entity in entities:
        if not entity.is_retired and (positions := entity.timeline):
            yield entity, positions
