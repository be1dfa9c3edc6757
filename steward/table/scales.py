"""Reading a column as dates or numbers, for ranges and for sorting."""

import re
from functools import lru_cache
from math import nan
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from steward.fields.dates import DateOrder, parse_date
from steward.table.amounts import amount, amounts
from steward.table.table import Table

Scale = Literal["date", "number"]
_TIME = re.compile(r"[T ,]+\d{1,2}:\d\d(?::[\d.]+)?(?: ?[AP]M)?(?: ?(?:Z|UTC|[+-][\d:]+))?$", re.IGNORECASE)
_SAMPLE, _MOST = 200, 2 / 3
"""Not nearly all: among few distinct amounts, one "Unknown" weighs much."""


def scale_of(table: Table, name: str) -> Scale | None:
    """Return whether a column holds dates, numbers or neither. One that keeps its own header is judged by a sample."""
    column = table.column(name)
    if column.field.type == "date":
        return "date"
    texts = column.distinct.texts
    sample: list[str] = texts[1 :: len(texts) // _SAMPLE + 1].tolist() if column.field.type in ("note", "text") else []
    sample = [text for text in sample if any(map(str.isdigit, text)) or len(text) > len("n/a")]
    scales: dict[Scale, list[float]] = {"number": list(map(amount, sample)), "date": list(map(_month_first, sample))}
    return next((scale for scale, read in scales.items() if read and np.isfinite(read).mean() >= _MOST), None)


def measures(table: Table, name: str, scale: Scale) -> NDArray[np.float64]:
    """Return each row's number, or the ordinal of its day as written. It is NaN where the cell is neither."""
    column = table.column(name)
    if scale == "number":
        return amounts(column)
    days, is_day_first = column.each(_month_first, float), table.day_first(name)
    return np.where(is_day_first, column.each(_day_first, float), days) if is_day_first.any() else days


def _month_first(cell: str) -> float:
    return _ordinal(_TIME.sub("", cell) if ":" in cell else cell, "mdy")


def _day_first(cell: str) -> float:
    return _ordinal(_TIME.sub("", cell) if ":" in cell else cell, "dmy")


@lru_cache(maxsize=65536)
def _ordinal(day: str, order: DateOrder) -> float:
    # A date that cannot be read in its source's order, as a typed one may not be, can only be meant the other way.
    moment = parse_date(day, order) or parse_date(day, "dmy" if order == "mdy" else "mdy")
    return moment.toordinal() if moment else nan
