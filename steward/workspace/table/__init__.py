"""The whole list as a table: filters, facets, segments, and edits of all the rows in view."""

from steward.table.facets import Facet, Spread
from steward.table.health import Issue
from steward.table.scales import scale_of
from steward.table.table import CHANGED, RETIRED, Table
from steward.workspace.table.edits import BulkEdit, RowChange
from steward.workspace.table.fixes import FIXES
from steward.workspace.table.segments import Segment, described
from steward.workspace.table.views import View

__all__ = [
    "CHANGED",
    "FIXES",
    "RETIRED",
    "BulkEdit",
    "Facet",
    "Issue",
    "RowChange",
    "Segment",
    "Spread",
    "Table",
    "View",
    "described",
    "scale_of",
]
