"""Everything that is written out: exports, snapshots, screened files and the report for a manager."""

from steward.store.outputs import Snapshot
from steward.workspace.exports.catalogue import EXPORTS, Group
from steward.workspace.exports.crm.survivors import CRMS
from steward.workspace.exports.options import CellChange, ExportReport, Options
from steward.workspace.exports.report.figures import ReportFigures
from steward.workspace.exports.report.markup import REPORT_WIDTH
from steward.workspace.exports.screening import ScreenReport
from steward.workspace.exports.service import ExportService
from steward.workspace.exports.table import ExportTable

__all__ = [
    "CRMS",
    "EXPORTS",
    "REPORT_WIDTH",
    "CellChange",
    "ExportReport",
    "ExportService",
    "ExportTable",
    "Group",
    "Options",
    "ReportFigures",
    "ScreenReport",
    "Snapshot",
]
