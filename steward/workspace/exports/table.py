"""What every export is given, and what it gives back."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress
from operator import itemgetter

from steward.support.progress import Progress
from steward.workspace.core.core import Core
from steward.workspace.entities.goldens import EveryEntity
from steward.workspace.entities.service import EntityService
from steward.workspace.exports.options import CellChange, Companion, ExportReport, Options
from steward.workspace.exports.snapshots import Snapshots
from steward.workspace.lists.service import ListService
from steward.workspace.privacy.personal_data import PersonalDataFinder
from steward.workspace.review.spot_checks import SpotChecks


@dataclass
class Request:
    """The services that an export reads from, and the options that it was asked for with."""

    core: Core
    entities: EntityService
    lists: ListService
    spot_checks: SpotChecks
    finder: PersonalDataFinder
    snapshots: Snapshots
    options: Options
    report: ExportReport
    progress: Progress
    """For the work that comes before the first row."""
    held: set[int] = field(default_factory=set)
    """Each export adds the records whose data it writes, so that an erasure can name the file."""

    def every_entity(self) -> EveryEntity:
        return self.entities.every(with_earlier=True, progress=self.progress)

    def digests(self, headers: Sequence[str]) -> Callable[[Sequence[str]], str]:
        """Of a row, to tell later whether it has changed. Blank cells do not count, so a new column changes no row."""
        in_order, keyed_hash = (
            itemgetter(*sorted(range(len(headers)), key=headers.__getitem__)),
            self.core.store.hashes.of,
        )
        labels = in_order(headers)

        def digest(row: Sequence[str]) -> str:
            cells = in_order(row)
            return keyed_hash("\x1f".join([*compress(labels, cells), *filter(None, cells)]))[:16]

        return digest


@dataclass
class ExportTable:
    headers: list[str]
    rows: Iterable[Sequence[str]]
    report: ExportReport
    expected_rows: int
    companions: list[Companion] = field(default_factory=list)
    changes: list[CellChange] = field(default_factory=list)
    """Of an update for a CRM: each cell's old and new value."""

    @classmethod
    def of(cls, request: Request, headers: list[str], rows: Sequence[Sequence[str]]) -> "ExportTable":
        return cls(headers, rows[: request.options.limit], request.report, len(rows))
