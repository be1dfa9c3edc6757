"""What the steward asks of the table."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from steward.gui.screens.records.arrangement import USUAL_FACETS
from steward.rules.filters import HEALTH, SEARCH, SUPPRESSED, ColumnFilter, Filter


@dataclass(frozen=True)
class Listed:
    """Some entities that another screen has asked to have listed."""

    title: str
    entities: frozenset[int]


@dataclass(frozen=True)
class Query:
    """Which rows are wanted, in which order, and what is to be counted."""

    wanted: Filter = field(default_factory=dict)
    among: Listed | None = None
    sort_by: str | None = None
    descending: bool = False
    facets: dict[str, str] = field(default_factory=lambda: dict.fromkeys(USUAL_FACETS, ""))
    """The columns to count, each with the search among its values."""
    shows_health: bool = False
    """Whether the health column is among those shown."""

    @property
    def search(self) -> str:
        return self.wanted[SEARCH].words or "" if SEARCH in self.wanted else ""

    @property
    def is_narrowed(self) -> bool:
        return bool(self.wanted or self.among)

    @property
    def needs_lists(self) -> bool:
        """Tell whether its rows depend on the consent check."""
        return SUPPRESSED in (*self.wanted, self.sort_by)

    @property
    def wants_health(self) -> bool:
        return self.shows_health or HEALTH in self.facets

    def has_rows_of(self, other: "Query") -> bool:
        """Tell whether another asks for the same rows in the same order."""
        return replace(self, facets=other.facets, shows_health=other.shows_health) == other

    def filtering(self, name: str, condition: ColumnFilter | None) -> "Query":
        """Return it with one column's filter set, or taken away."""
        rest = {other: each for other, each in self.wanted.items() if other != name}
        return self.with_filter(self.wanted | {name: condition} if condition else rest)

    def with_filter(self, wanted: Filter) -> "Query":
        """Return it with another filter, and with a facet for each column in that."""
        new = [name for name in wanted if name not in (*self.facets, SEARCH)]
        return replace(self, wanted=wanted, facets=dict.fromkeys(new, "") | self.facets)

    def within(self, columns: Collection[str]) -> "Query":
        """Return it less what it asks of any other column."""
        return replace(
            self,
            wanted={name: each for name, each in self.wanted.items() if name in columns or name == SEARCH},
            sort_by=self.sort_by if self.sort_by in columns else None,
            facets={name: search for name, search in self.facets.items() if name in columns},
        )
