"""Everything that is written out: exports, snapshots and screened files."""

from steward.store.outputs import Snapshot
from steward.workspace.exports.catalogue import EXPORTS, Group
from steward.workspace.exports.crm.survivors import CRMS
from steward.workspace.exports.options import CellChange, ExportReport
from steward.workspace.exports.screening import ScreenReport
from steward.workspace.exports.service import ExportService
from steward.workspace.exports.table import ExportTable

__all__ = [
    "CRMS",
    "EXPORTS",
    "CellChange",
    "ExportReport",
    "ExportService",
    "ExportTable",
    "Group",
    "ScreenReport",
    "Snapshot",
]
