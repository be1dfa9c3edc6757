"""Who needs a look after newer files came in: disputed locks, stale values and job changes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from steward.golden.staleness import due_values
from steward.golden.timeline import JOB_CHANGE, PROMOTION
from steward.rules import Rules
from steward.support.errors import StewardError
from steward.support.progress import Progress, silent
from steward.workspace.core.core import Core
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.entities.service import EntityService

_QUICK_TO_UPDATE = 200
"""In records that have changed."""


class Reason(NamedTuple):
    """One ground for following someone up."""

    day: str
    """When it arose, in ISO form."""
    says: str
    values: str = ""
    """Those that it is about, for a search to find."""
    field: str = ""
    """The field to check, if its value is stale."""


class FollowUpRow(NamedTuple):
    """An entity's label, and why it is listed, the most pressing reason first."""

    label: str
    reasons: list[Reason]


@dataclass(frozen=True)
class FollowUpList:
    """One of the lists, as it stood after some action."""

    name: str
    rows: dict[int, FollowUpRow]
    """By entity, the most pressing first."""
    revision: int
    rules: Rules
    today: date

    def search(self, text: str) -> list[int]:
        """Return the entities in whose label or reasons every word occurs."""
        words = text.casefold().split()

        def has_them(row: FollowUpRow) -> bool:
            said = " ".join([row.label, *(f"{each.says} {each.values}" for each in row.reasons)]).casefold()
            return all(word in said for word in words)

        return [key for key, row in self.rows.items() if not words or has_them(row)]


def _disputes(entity: GoldenEntity, _rules: Rules, _today: date) -> Iterator[Reason]:
    for lock, value, record in entity.disputes:
        label = entity.builder.fields[lock.field].label
        yield Reason(record.first_seen, f"{label}: now “{value}”", f"{lock.value} {record.source}")


def _due(entity: GoldenEntity, rules: Rules, today: date) -> Iterator[Reason]:
    fields = entity.builder.fields
    prompts = {"bounced": "bounced", "job change": "predates a job change"}
    if not entity.is_retired:
        for each in due_values(entity.golden, entity.records, entity.timeline, fields, rules.refresh, today):
            says = f"{fields[each.field].label} {prompts.get(each.reason, 'may be out of date')}"
            yield Reason(each.due_since, says, each.value, each.field)


def _job_changes(entity: GoldenEntity, _rules: Rules, _today: date) -> Iterator[Reason]:
    for job in () if entity.is_retired else entity.timeline:
        if job.change in (JOB_CHANGE, PROMOTION):
            says = f"Moved to {job.company}" if job.change == JOB_CHANGE else f"Promoted to {job.title}"
            yield Reason(job.first_seen, says, f"{job.company} {job.title}")


_LISTS: dict[str, Callable[[GoldenEntity, Rules, date], Iterator[Reason]]] = {
    "disputes": _disputes,
    "due": _due,
    "job-changes": _job_changes,
}


class FollowUps:
    """Lists whom to follow up, one row each. The exports of the same names have a row for each reason."""

    def __init__(self, core: Core, entities: EntityService) -> None:
        self._core, self._store, self._entities = core, core.store, entities

    def read(self, name: str, progress: Progress = silent) -> FollowUpList:
        """Return the list "disputes", "due" or "job-changes". Raise `StewardError` for another name."""
        if name not in _LISTS:
            raise StewardError(f"There is no list called “{name}”. Choose {', '.join(_LISTS)}.")
        with self._store.connection.reading():
            entities = self._entities.disputed() if name == "disputes" else self._entities.every(True, progress)
            return self._listed(name, {}, entities)

    def updated(self, earlier: FollowUpList) -> FollowUpList | None:
        """Return a list as it stands now if that is quick, as after a few decisions. Otherwise `read` it again."""
        with self._store.connection.reading():
            if (earlier.rules, earlier.today) != (self._core.rules(), date.today()):
                return None
            if earlier.revision == self._core.revision():
                return earlier
            changed = self._store.golden_rows.records_changed_after(earlier.revision)
            if changed is None or len(changed) > _QUICK_TO_UPDATE or self._store.facts.count(earlier.revision):
                return None
            entities = self._entities.remaining(changed)
            redone = {*changed, *(record for each in entities for record in each.entity.members)}
            kept = {key: row for key, row in earlier.rows.items() if key not in redone}
            return self._listed(earlier.name, kept, entities)

    def _listed(self, name: str, rows: dict[int, FollowUpRow], entities: Iterable[GoldenEntity]) -> FollowUpList:
        """Return the list that has some rows and those of the entities. Only what is overdue comes oldest first."""
        rules, today, latest_first = self._core.rules(), date.today(), name != "due"
        for each in entities:
            if reasons := sorted(_LISTS[name](each, rules, today), key=lambda reason: reason.day, reverse=latest_first):
                rows[each.entity.id] = FollowUpRow(each.label, reasons)
        in_order = sorted(sorted(rows), key=lambda key: rows[key].reasons[0].day, reverse=latest_first)
        return FollowUpList(name, {key: rows[key] for key in in_order}, self._core.revision(), rules, today)
