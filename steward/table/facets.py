"""Counting one column's values among some rows."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date

import numpy as np

from steward.fields.text import fold
from steward.model.kinds import Field
from steward.table.columns import NAMES, Column, Flags, names_in
from steward.table.filtering import padded_words
from steward.table.scales import Scale, measures, scale_of
from steward.table.table import Table

MOST_VALUES = 200
_BARS = 24


@dataclass(frozen=True)
class Spread:
    """How a column's dates or numbers lie."""

    scale: Scale
    lowest: date | float
    highest: date | float
    bars: list[int]
    """The rows in each equal step from the lowest to the highest."""
    unreadable: int
    """The filled cells that are no date or number. No range finds them."""


@dataclass(frozen=True)
class Facet:
    """One column's values, counted among the rows that pass the other columns' filters."""

    field: Field
    values: dict[str, int]
    """The commonest first, then any chosen ones that are not among those."""
    distinct: int
    """How many there are in all, of those that fit the search."""
    filled: int
    empty: int
    spread: Spread | None


def count_facet(
    table: Table, name: str, rows: Flags, chosen: Collection[str] = (), search: str = "", most: int = MOST_VALUES
) -> Facet:
    """Return a column's facet among some rows. `search` keeps only the values that contain it."""
    column = table.column(name)
    counts = np.bincount(column.codes[rows], minlength=len(column.distinct.texts))
    counts[0] = 0
    values, distinct = (_named if column.field.type == NAMES else _commonest)(column, counts, chosen, search, most)
    filled = rows & ~column.empty()
    values |= {each: 0 for each in chosen if each and each not in values}
    empty = np.count_nonzero(rows) - np.count_nonzero(filled)
    return Facet(column.field, values, distinct, int(filled.sum()), int(empty), _spread(table, name, filled))


def _commonest(
    column: Column, counts: np.ndarray, chosen: Collection[str], search: str, most: int
) -> tuple[dict[str, int], int]:
    found = np.flatnonzero(counts)
    if part := fold(search):
        found = found[np.array([part in text for text in column.distinct.each(padded_words, object)[found]], bool)]
    first = found[np.argsort(-counts[found], kind="stable")[:most]].tolist()
    codes = sorted(first, key=lambda code: (-counts[code], column.distinct.texts[code].casefold()))
    codes += filter(None, column.distinct.codes_of(chosen))
    return {column.distinct.texts[code]: int(counts[code]) for code in codes}, len(found)


def _named(
    column: Column, counts: np.ndarray, chosen: Collection[str], search: str, most: int
) -> tuple[dict[str, int], int]:
    totals = Counter[str]()
    for code in np.flatnonzero(counts):
        totals.update(dict.fromkeys(names_in(column.distinct.texts[code]), int(counts[code])))
    found = [name for name, _ in totals.most_common() if fold(search) in fold(name)]
    return {name: totals[name] for name in (*found[:most], *filter(None, chosen))}, len(found)


def _spread(table: Table, name: str, filled: Flags) -> Spread | None:
    if not (scale := scale_of(table, name)):
        return None
    every = measures(table, name, scale)[filled]
    if not len(read := every[np.isfinite(every)]):
        return None
    lowest, highest = float(read.min()), float(read.max())
    bars = np.bincount(((read - lowest) / (highest - lowest or 1) * (_BARS - 1e-9)).astype(int), minlength=_BARS)
    if scale == "date":
        return Spread(
            scale, date.fromordinal(int(lowest)), date.fromordinal(int(highest)), bars.tolist(), len(every) - len(read)
        )
    return Spread(scale, lowest, highest, bars.tolist(), len(every) - len(read))
