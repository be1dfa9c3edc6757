"""The rows of the table that pass a filter, in some order, with their facets."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from steward.files.formulas import neutralise
from steward.model.memberships import Numbers
from steward.rules.filters import LOCKED, Filter
from steward.table.columns import NAMES, Flags, names_in
from steward.table.facets import Facet, count_facet
from steward.table.sorting import sorted_rows
from steward.table.table import Table

_NEEDS_QUOTES = re.compile(r'[\t\r\n"]')


@dataclass(frozen=True)
class View:
    """Some rows of a table. A position counts from 0 in their order. Reading it needs no open workspace."""

    table: Table
    rows: Numbers
    facets: dict[str, Facet]

    def __len__(self) -> int:
        return len(self.rows)

    def entities(self, most: int | None = None) -> list[int]:
        """Return each row's entity as a `Ref`, or only the first rows'."""
        ids: list[int] = self.table.ids[self.rows[:most]].tolist()
        return ids

    def entities_in(self, positions: range) -> list[int]:
        """Return the entities of some neighbouring rows."""
        ids: list[int] = self.table.ids[self.rows[positions.start : positions.stop]].tolist()
        return ids

    def has_rows_of(self, other: "View") -> bool:
        """Return whether another view has the same entities in the same order."""
        return len(self) == len(other) and np.array_equal(self.table.ids[self.rows], other.table.ids[other.rows])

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

    def names(self, position: int, name: str) -> list[str]:
        """Return what a cell lists, such as its sources, as a filter names them. Most cells hold one value, or none."""
        column = self.table.column(name)
        text = column.cell(self.rows[position])
        return names_in(text) if column.field.type == NAMES else [text] * bool(text)

    def cells(self, positions: Sequence[int], names: Sequence[str]) -> Iterator[list[str]]:
        """Yield some rows' cells in some columns."""
        return ([self.cell(position, name) for name in names] for position in positions)

    def is_locked(self, position: int, name: str) -> bool:
        """Return whether a cell's value is a lock's."""
        return self.table.is_locked(self.rows[position], name)


def as_pasted(cells: Iterable[str]) -> str:
    """Return one row as a spreadsheet takes it from the clipboard. No cell can run as a formula, or spill over."""
    return "\t".join(
        '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell for cell in map(neutralise, cells)
    )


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
