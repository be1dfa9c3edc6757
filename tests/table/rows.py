"""Shorthand for filters and for what is in view."""

from steward.rules.filters import ColumnFilter


def wanted(**columns):
    return {name.replace("__", " "): ColumnFilter(**each) for name, each in columns.items()}


def cells(view, column="first_name"):
    return [view.cell(position, column) for position in range(len(view))]


def names(desk, sort_by=None, descending=False, **columns):
    return cells(desk.ws.table.rows.view(None, wanted(**columns), sort_by=sort_by, descending=descending))
