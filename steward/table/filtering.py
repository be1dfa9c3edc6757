"""Finding the rows that pass a filter."""

from datetime import date

import numpy as np

from steward.fields.text import fold
from steward.rules.filters import ColumnFilter
from steward.table.columns import Flags
from steward.table.scales import measures
from steward.table.table import Table


def padded_words(text: str) -> str:
    """Return a text in the form in which one has another's words if it contains it: "Active" is not in "Inactive"."""
    return f" {fold(text)} "


def rows_passing(table: Table, name: str, wanted: ColumnFilter, today: date) -> Flags:
    """Return which rows pass one column's filter. Raise `StewardError` if there is no such column."""
    column, rows = table.column(name), np.ones(len(table.ids), bool)
    if wanted.values:
        rows &= column.having(wanted.values)
    if wanted.except_values:
        rows &= ~column.having(wanted.except_values)
    if wanted.words is not None:
        words = padded_words(wanted.words)
        rows &= np.array([words in text for text in column.distinct.each(padded_words, object)])[column.codes]
    if wanted.filled is not None:
        rows &= column.empty() != wanted.filled
    for bound, is_within in ((wanted.at_least, np.greater_equal), (wanted.at_most, np.less_equal)):
        if isinstance(bound, date):
            rows &= is_within(measures(table, name, "date"), bound.toordinal())
        elif bound is not None:
            rows &= is_within(measures(table, name, "number"), bound)
    if wanted.last_days is not None:
        age = today.toordinal() - measures(table, name, "date")
        rows &= (age >= 0) & (age <= wanted.last_days)
    return rows
