"""How a steward has arranged the table, which is remembered between runs."""

from collections.abc import Callable
from dataclasses import dataclass, field

from steward.rules.filters import HEALTH, STATUS, SUPPRESSED

USUAL_FACETS = (HEALTH, STATUS, SUPPRESSED)


@dataclass(frozen=True)
class Arrangement:
    """The table's columns, order and facets. Of the filter it holds only the statuses, since the rest is data."""

    columns: list[str] = field(default_factory=list)
    """In order, or none for the usual ones."""
    widths: dict[str, int] = field(default_factory=dict)
    sort_by: str | None = None
    descending: bool = False
    facets: list[str] = field(default_factory=lambda: list(USUAL_FACETS))
    statuses: list[str] = field(default_factory=list)

    def renamed(self, name_for: Callable[[str], str | None]) -> "Arrangement":
        """Return it with each column under another name, less those that get none."""
        return Arrangement(
            list(filter(None, map(name_for, self.columns))),
            {new: int(width) for name, width in self.widths.items() if (new := name_for(name))},
            name_for(self.sort_by) if self.sort_by else None,
            bool(self.descending),
            list(filter(None, map(name_for, self.facets))),
            list(map(str, self.statuses)),
        )
