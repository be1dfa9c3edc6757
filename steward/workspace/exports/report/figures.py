"""The figures that the report shows. They are counts, and names of sources, fields and stewards: no record's data."""

from dataclasses import dataclass
from datetime import date

from steward.model.entries import OPT_OUTS
from steward.model.kinds import Kind
from steward.store.figures import SourceDuplicates
from steward.workspace.browse import Completeness, Overview, TeamFigures


@dataclass(frozen=True)
class ReportFigures:
    """A workspace at one moment."""

    name: str
    kind: Kind
    day: date
    overview: Overview
    sources: list[SourceDuplicates]
    sending: dict[str, int] | None
    """Those with a golden record, by why a send list leaves them out, or under "". None if there is no send list."""
    has_opt_out_list: bool
    completeness: list[tuple[Completeness, Completeness]]
    """For each field: in the records, and in the golden records."""
    decided_singly: int
    decided_in_bulk: int
    team: TeamFigures | None = None

    @property
    def opted_out(self) -> int | None:
        """Return how many a send list leaves out for an opt-out, or None if there is no send list."""
        return None if self.sending is None else sum(self.sending.get(each, 0) for each in OPT_OUTS)
