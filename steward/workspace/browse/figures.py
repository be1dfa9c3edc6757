"""Counting a workspace's records, entities and missing values, and listing the entities behind each count."""

import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from steward.fields.values import real_values
from steward.model.entities import Status
from steward.model.kinds import Field
from steward.model.records import anchor_of, entity_id
from steward.support.progress import Progress, silent
from steward.workspace.core.core import Core
from steward.workspace.matcher.report import MatchReport
from steward.workspace.review.queue import ReviewQueue
from steward.workspace.review.spot_checks import SpotCheck, SpotChecks


@dataclass(frozen=True)
class Overview:
    """A workspace's totals, how its sources overlap, and its latest match and spot check."""

    records: int
    entities: int
    review_items: int
    spot_check: SpotCheck
    sources: list[str]
    overlap: dict[tuple[str, str], int]
    """The entities that two sources share. A source paired with itself counts those that no other has."""
    last_match: MatchReport | None
    matched_at: str

    @property
    def duplicates_removed(self) -> int:
        """Return how many fewer entities there are than records."""
        return self.records - self.entities


@dataclass(frozen=True)
class Completeness:
    """How many entities have a value for one field, and how many lack it."""

    field: Field
    filled: int
    missing: int
    """Entities in which no record has a real value and no lock sets one, or whose value a lock cleared."""


@dataclass(frozen=True)
class Summary:
    """The number of records, of entities with each status, of open review items and of today's answers."""

    records: int
    entities: dict[Status, int]
    review_items: int
    decided_today: int


class Figures:
    """Counts the workspace's records and entities, and lists the entities behind each count."""

    def __init__(self, core: Core, queue: ReviewQueue, spot_checks: SpotChecks) -> None:
        self._core, self._store = core, core.store
        self._queue, self._spot_checks = queue, spot_checks

    def summary(self) -> Summary:
        """Return the workspace's totals."""
        store = self._store
        with store.connection.reading():
            records = sum(store.facts.counts_by_source().values())
            return Summary(records, store.derived.status_counts(), self._queue.length(), self._queue.decided_today())

    def overview(self) -> Overview:
        """Return the totals, with the overlap between sources and the latest match and spot check."""
        store = self._store
        with store.connection.reading():
            overlap: Counter[tuple[str, str]] = Counter()
            for names, entities in store.figures.source_mixes():
                for one, other in itertools.product(names, repeat=2):
                    overlap[one, other] += entities if one != other or len(names) == 1 else 0
            summary, report, run = self.summary(), store.figures.last_match(), store.matches.last_run()
            matched = store.log.action(run.updated_in) if run else None
            return Overview(
                summary.records,
                sum(summary.entities.values()),
                summary.review_items,
                self._spot_checks.latest(),
                [source.name for source in self._core.sources()],
                dict(overlap),
                MatchReport(**report) if report else None,
                matched.at if matched else "",
            )

    def completeness(self, progress: Progress = silent) -> list[Completeness]:
        """Return how well each field is filled. It reads every record.

        Consent is left out, since a blank there is no gap. So is a full name, which its parts stand for.
        """
        with self._store.connection.reading():
            in_use = self._core.fields()
            has_parts = "last_name" in in_use
            fields = [
                each for each in in_use.values() if not (each.is_consent or (has_parts and each.name == "full_name"))
            ]
            entities, having = self._entities_having(fields, progress)
        return [Completeness(each, len(having[each.name]), len(entities - having[each.name])) for each in fields]

    def entities_lacking(self, field: str, progress: Progress = silent) -> list[str]:
        """Return the ids of the entities with no value for a field. It reads every record."""
        with self._store.connection.reading():
            fields = [each for each in self._core.fields().values() if each.name == field]
            entities, having = self._entities_having(fields, progress)
        return _ids(entities - having.get(field, set()))

    def entities_shared(self, one: str, other: str) -> list[str]:
        """Return the ids of the entities that two sources share. Name one twice for those that no other has."""
        figures = self._store.figures
        return _ids(figures.entities_only_in(one) if one == other else figures.entities_in_both(one, other))

    def merged_entities(self) -> list[str]:
        """Return the ids of the entities with more than one record."""
        return _ids(self._store.figures.merged_entities())

    def entities_changed(self, change: str) -> list[str]:
        """Return the present ids of the entities under one key of the last match's `MatchReport.changes`."""
        figures = self._store.figures
        report = figures.last_match()
        anchors = map(anchor_of, report["changes"].get(change, ()) if report else ())
        return _ids(figures.entities_holding([each for each in anchors if each]))

    def _entities_having(self, fields: list[Field], progress: Progress) -> tuple[set[int], dict[str, set[int]]]:
        """Return all the entities, and by field those with a value."""
        types = {each.name: each.type for each in fields}
        having: dict[str, set[int]] = {name: set() for name in types}
        entity_of, read = self._store.figures.entity_of_records(), 0
        for packed in self._store.facts.packed_cells():
            batch = packed.unpacked(types)
            progress("Reading records", read / len(entity_of))
            entities = [entity_of[record] for record in batch.ids]
            for name, cells in batch.cells.items():
                found = having[name]
                open_cells = [pair for pair in zip(entities, cells, strict=True) if pair[1] and pair[0] not in found]
                real = {cell for cell in {cell for _, cell in open_cells} if real_values(types[name], cell)}
                found.update(entity for entity, cell in open_cells if cell in real)
            read += len(entities)
        for lock in self._store.log.locks():
            if lock.field in having and lock.record in entity_of:
                (having[lock.field].add if lock.value else having[lock.field].discard)(entity_of[lock.record])
        return set(entity_of.values()), having


def _ids(entities: Iterable[int]) -> list[str]:
    return [entity_id(each) for each in sorted(entities)]
