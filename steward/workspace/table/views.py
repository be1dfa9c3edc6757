"""The rows of the table that pass a filter, in some order, with their facets."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from steward.model.memberships import Numbers
from steward.rules.filters import LOCKED, Filter
from steward.table.columns import NAMES, Flags, names_in
from steward.table.facets import Facet, count_facet
from steward.table.sorting import sorted_rows
from steward.table.table import Table


@dataclass(frozen=True)
class View:
    """Some rows of a table. A position counts from 0 in their order. Reading it needs no open workspace."""

    table: Table
    rows: Numbers
    facets: dict[str, Facet]

    def __len__(self) -> int:
        return len(self.rows)

    def entities(self) -> list[int]:
        """Return each row's entity, as a `Ref`."""
        ids: list[int] = self.table.ids[self.rows].tolist()
        return ids

    def entity(self, position: int) -> int:
        """Return one row's entity, as a `Ref`."""
        return int(self.table.ids[self.rows[position]])

    def positions(self, entities: Collection[int]) -> list[int]:
        """Return where some entities are, if they are in view."""
        found: list[int] = np.flatnonzero(self.table.rows_of(entities)[self.rows]).tolist()
        return found

    def cell(self, position: int, name: str) -> str:
        """Return one cell as it is shown. Raise `StewardError` if there is no such column."""
        column = self.table.column(name)
        text = column.cell(self.rows[position])
        if column.field.type != NAMES:
            return text
        fields = self.table.fields if name == LOCKED else {}
        return ", ".join(fields[each].label if each in fields else each for each in names_in(text))

    def cells(self, positions: Sequence[int], names: Sequence[str]) -> Iterator[list[str]]:
        """Yield some rows' cells in some columns."""
        return ([self.cell(position, name) for name in names] for position in positions)

    def is_locked(self, position: int, name: str) -> bool:
        """Return whether a cell's value is a lock's."""
        return self.table.is_locked(self.rows[position], name)


def make_view(
    table: Table,
    wanted: Filter,
    passing: Mapping[str, Flags],
    order: tuple[str, bool] | None,
    facets: Mapping[str, str],
    most_values: int,
) -> View:
    """Return the rows that are in all of `passing`, which has them by column. Each facet ignores its own column's."""

    def rows_without(ignored: str | None) -> Flags:
        others = (rows for name, rows in passing.items() if name != ignored)
        found: Flags = np.all([np.ones(len(table.ids), bool), *others], axis=0)
        return found

    def chosen(name: str) -> list[str]:
        return [*(wanted[name].values or ()), *(wanted[name].except_values or ())] if name in wanted else []

    rows = np.flatnonzero(rows_without(None))
    counted = {
        name: count_facet(table, name, rows_without(name), chosen(name), search, most_values)
        for name, search in facets.items()
    }
    return View(table, sorted_rows(table, rows, *order) if order else rows, counted)
