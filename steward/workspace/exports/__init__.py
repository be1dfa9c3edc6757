"""Everything that is written out: exports, snapshots, screened or looked-up files, and the report for a manager."""

from steward.store.outputs import Snapshot
from steward.workspace.exports.catalogue import EXPORTS, Group
from steward.workspace.exports.crm.survivors import CRMS
from steward.workspace.exports.lookup.comparing import SideBySide
from steward.workspace.exports.lookup.result import LookupReport, LookupResult, Question
from steward.workspace.exports.lookup.rows import LookedUpRow, Match
from steward.workspace.exports.lookup.service import MatchDueError
from steward.workspace.exports.options import CellChange, ExportReport, Options
from steward.workspace.exports.report.figures import ReportFigures
from steward.workspace.exports.report.markup import REPORT_WIDTH
from steward.workspace.exports.screening import ScreenReport
from steward.workspace.exports.service import ExportService
from steward.workspace.exports.table import ExportTable
from steward.workspace.exports.tables.places import WHO_IS_TAKEN

__all__ = [
    "CRMS",
    "EXPORTS",
    "REPORT_WIDTH",
    "WHO_IS_TAKEN",
    "CellChange",
    "ExportReport",
    "ExportService",
    "ExportTable",
    "Group",
    "LookedUpRow",
    "LookupReport",
    "LookupResult",
    "Match",
    "MatchDueError",
    "Options",
    "Question",
    "ReportFigures",
    "ScreenReport",
    "SideBySide",
    "Snapshot",
]
