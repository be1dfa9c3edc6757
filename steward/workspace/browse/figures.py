"""Counting a workspace's records, entities and missing values, and listing the entities behind each count."""

import itertools
import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from steward.model.entities import Status
from steward.model.records import anchor_of, entity_id
from steward.support.progress import Progress, silent
from steward.support.wording import percent
from steward.workspace.browse.completeness import Completeness, fields_to_count, lacking, of_golden_records, of_records
from steward.workspace.core.core import Core
from steward.workspace.entities.service import EntityService
from steward.workspace.matcher.report import MatchReport
from steward.workspace.review.queue import ReviewQueue
from steward.workspace.review.spot_checks import SpotCheck, SpotChecks


@dataclass(frozen=True)
class Overview:
    """A workspace's totals, how its sources overlap, and its latest match and spot check."""

    records: int
    entities: int
    """Those with a golden record."""
    gone: int
    """The other entities, which are no longer in any source."""
    unmatched: int
    in_review: int
    review_items: int
    spot_check: SpotCheck
    spot_check_at: str
    sources: list[str]
    overlap: dict[tuple[str, str], int]
    """The entities that two sources share. A source paired with itself counts those that no other has."""
    last_match: MatchReport | None
    """As it was then."""
    matched_at: str
    changes: dict[str, int]
    """How many `Figures.entities_changed` gives today, for each change that it gives any for."""

    @property
    def duplicates(self) -> int:
        """Return the number of records beyond each entity's first."""
        return self.records - self.entities - self.gone

    @property
    def duplicates_share(self) -> str:
        """Return the duplicates as a percentage of the records."""
        return percent(self.duplicates / self.records) if self.duplicates else "0%"

    @property
    def precision_shown(self) -> str:
        """Return the spot check's precision, rounded down so that 100% means that no merge was wrong."""
        check = self.spot_check
        return f"{1000 * check.right // max(check.right + check.wrong, 1) / 10:g}%"

    @property
    def interval_shown(self) -> str:
        """Return the range of the spot check's precision, rounded outwards."""
        low, high = self.spot_check.interval
        return f"{math.floor(100 * low)}% to {math.ceil(100 * high)}%"


@dataclass(frozen=True)
class Summary:
    """The number of records, of entities with each status, of open review items and of today's answers."""

    records: int
    entities: dict[Status, int]
    review_items: int
    decided_today: int


class Figures:
    """Counts the workspace's records and entities, and lists the entities behind each count."""

    def __init__(self, core: Core, entities: EntityService, queue: ReviewQueue, spot_checks: SpotChecks) -> None:
        self._core, self._store = core, core.store
        self._entities, self._queue, self._spot_checks = entities, queue, spot_checks

    def summary(self) -> Summary:
        """Return the workspace's totals."""
        store = self._store
        with store.connection.reading():
            records = store.facts.count()
            return Summary(records, store.derived.status_counts(), self._queue.length(), self._queue.decided_today())

    def overview(self) -> Overview:
        """Return the totals, with the overlap between sources and the latest match and spot check."""
        store = self._store
        with store.connection.reading():
            overlap: Counter[tuple[str, str]] = Counter()
            for names, entities in store.figures.source_mixes():
                for one, other in itertools.product(names, repeat=2):
                    overlap[one, other] += entities if one != other or len(names) == 1 else 0
            summary, report, run = self.summary(), self._last_match(), store.matches.last_run()
            matched = store.log.action(run.updated_in) if run else None
            gone = store.figures.count_gone()
            return Overview(
                summary.records,
                sum(summary.entities.values()) - gone,
                gone,
                summary.entities[Status.UNMATCHED],
                summary.entities[Status.REVIEW],
                summary.review_items,
                self._spot_checks.latest(),
                store.figures.spot_check_drawn_at(),
                [source.name for source in self._core.sources()],
                dict(overlap),
                report,
                matched.at if matched else "",
                {change: len(found) for change, found in self._changed_today(report).items() if found},
            )

    def completeness(self, progress: Progress = silent) -> list[Completeness]:
        """Return how well each field of the golden records is filled, the main ones first. It reads them all."""
        with self._store.connection.reading():
            return of_golden_records(self._entities.table, fields_to_count(self._core.fields()), progress)

    def completeness_of_records(self, progress: Progress = silent) -> list[Completeness]:
        """Return the same of the records as they were imported, less the retired ones. It reads them all."""
        with self._store.connection.reading():
            return of_records(self._store, fields_to_count(self._core.fields()), progress)

    def entities_lacking(self, field: str, progress: Progress = silent) -> list[str]:
        """Return the ids of the entities whose golden record lacks a field. Raise `StewardError` for an unknown one."""
        with self._store.connection.reading():
            return _ids(lacking(self._entities.table, self._core.field(field), progress))

    def entities_shared(self, one: str, other: str) -> list[str]:
        """Return the ids of the entities that two sources share. Name one twice for those that no other has."""
        figures = self._store.figures
        return _ids(figures.entities_only_in(one) if one == other else figures.entities_in_both(one, other))

    def merged_entities(self) -> list[str]:
        """Return the ids of the entities with more than one record."""
        return _ids(self._store.figures.merged_entities())

    def entities_changed(self, change: str) -> list[str]:
        """Return the present ids of those under one key of the last match's `MatchReport.changes`.

        Whoever has been decided since is no longer "in doubt", and whoever was split up is no longer "merged".
        """
        with self._store.connection.reading():
            return _ids(self._changed_today(self._last_match()).get(change, ()))

    def _last_match(self) -> MatchReport | None:
        saved = self._store.figures.last_match()
        return MatchReport(**saved) if saved else None

    def _changed_today(self, report: MatchReport | None) -> dict[str, set[int]]:
        figures, found = self._store.figures, {}
        still = {"in doubt": figures.entities_in_review}
        still |= dict.fromkeys(("grown", "merged", "joined by id"), figures.merged_entities)
        for change, ids in report.changes.items() if report else ():
            # That everyone was new is no news, and a later split would make it fewer than everyone.
            if not (report and change == "new" and len(ids) == report.entities):
                found[change] = set(figures.entities_holding([each for each in map(anchor_of, ids) if each]))
                if change in still:
                    found[change].intersection_update(still[change]())
        return found


def _ids(entities: Iterable[int]) -> list[str]:
    return [entity_id(each) for each in sorted(entities)]
