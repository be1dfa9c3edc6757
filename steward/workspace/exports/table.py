"""What every export is given, and what it gives back."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from steward.store import Store
from steward.support.progress import Progress
from steward.workspace.core.core import Core
from steward.workspace.entities.goldens import EveryEntity, GoldenEntity
from steward.workspace.entities.service import EntityService
from steward.workspace.exports.options import CellChange, Companion, ExportReport, Options
from steward.workspace.exports.snapshots import Snapshots
from steward.workspace.lists.service import ListService
from steward.workspace.privacy.personal_data import PersonalDataFinder
from steward.workspace.review.spot_checks import SpotChecks
from steward.workspace.table.service import TableService


@dataclass
class Request:
    """The services that an export reads from, and the options that it was asked for with."""

    core: Core
    entities: EntityService
    lists: ListService
    spot_checks: SpotChecks
    finder: PersonalDataFinder
    snapshots: Snapshots
    table: TableService
    options: Options
    report: ExportReport
    progress: Progress
    """For the work that comes before the first row."""
    records_written: set[int] = field(default_factory=set)
    """Each export adds the records whose data it writes, so that an erasure can name the file."""
    also_reached: dict[int, list[int]] = field(default_factory=dict)
    """By entity on a send list, those who have no row because they have the same address."""

    @property
    def store(self) -> Store:
        """Return the workspace's tables."""
        return self.core.store

    def without_limit(self) -> "Request":
        """Return this request for all the rows, where they are only what the export's own rows are made from."""
        return replace(self, options=replace(self.options, limit=None))

    def every_entity(self) -> EveryEntity:
        """Return all the entities, with their records' earlier versions."""
        return self.entities.every(with_earlier=True, progress=self.progress)

    @cached_property
    def segment(self) -> set[int] | None:
        """Return the records of everyone in the segment that was asked for, or None if none was."""
        if self.options.segment is None:
            return None
        entities = self.table.rows.entities(self.table.segments.get(self.options.segment), self.options.today)
        return set(self.store.derived.memberships_of(entities).record.tolist())

    def is_in_segment(self, records: Iterable[int]) -> bool:
        """Return whether any of some records is of someone in the segment, or no segment was asked for."""
        return self.segment is None or not self.segment.isdisjoint(records)

    def entities_in_segment(self) -> Iterator[GoldenEntity]:
        """Yield those of `every_entity` that are in the segment, or all if none was asked for."""
        return (each for each in self.every_entity() if self.is_in_segment(each.entity.members))


@dataclass
class ExportTable:
    """An export's headers and rows. The rows may be an iterator, and the report is complete once they are read."""

    headers: list[str]
    rows: Iterable[Sequence[str]]
    report: ExportReport
    expected_rows: int
    companions: list[Companion] = field(default_factory=list)
    changes: list[CellChange] = field(default_factory=list)
    """Of an update for a CRM: each cell's old and new value."""
    on_request: list[str] = field(default_factory=list)
    """Further columns, which it has only if the `columns` option names them."""

    @classmethod
    def of(cls, request: Request, headers: list[str], rows: Sequence[Sequence[str]]) -> "ExportTable":
        """Return a table of rows that are all at hand, cut to the request's limit."""
        return cls(headers, rows[: request.options.limit], request.report, len(rows))
