"""The whole list as a table: filters, facets, segments, and edits of all the rows in view."""

from steward.table.facets import Facet, Spread
from steward.table.health import Issue
from steward.table.table import RETIRED, Table
from steward.workspace.table.edits import BulkEdit, RowChange
from steward.workspace.table.fixes import FIXES, fields_in_capitals
from steward.workspace.table.reading import OTHER_CONTACTS, Suppression
from steward.workspace.table.segments import Segment, described
from steward.workspace.table.views import View, as_pasted

__all__ = [
    "FIXES",
    "OTHER_CONTACTS",
    "RETIRED",
    "BulkEdit",
    "Facet",
    "Issue",
    "RowChange",
    "Segment",
    "Spread",
    "Suppression",
    "Table",
    "View",
    "as_pasted",
    "described",
    "fields_in_capitals",
]
