"""The public API. The window, the command line and your own scripts all work through `Workspace`.

Each write is one transaction and one entry in the history. A refused request raises `StewardError` and changes nothing.
"""

from steward.consent.reading import Answer
from steward.consent.summary import ColumnValues, ValueCount
from steward.consent.verdict import Verdict
from steward.files.reading.parquet import whole_table
from steward.store.queue import QueueFilter
from steward.workspace.backing_up import BackingUp
from steward.workspace.bulk import Bulk
from steward.workspace.checking import Checking
from steward.workspace.deciding import LockClashError
from steward.workspace.editing import Editing
from steward.workspace.erasing import Erasing
from steward.workspace.explaining import Explaining
from steward.workspace.exporting import EXPORTS, Exporting
from steward.workspace.exports.crm import CRMS
from steward.workspace.exports.table import ExportReport
from steward.workspace.history import History, ReasonNeededError
from steward.workspace.import_questions import ChangedColumnsError, LargeRetirementError, UnclearDatesError
from steward.workspace.import_report import ImportReport
from steward.workspace.list_files import SeveralSheetsError
from steward.workspace.list_tables import WhichRowsError
from steward.workspace.loading import Loading
from steward.workspace.match_report import MatchReport
from steward.workspace.overview import Overviewing
from steward.workspace.planning import ImportPlan, plan_import
from steward.workspace.previewing import Previewing
from steward.workspace.reapproving import Reapproving
from steward.workspace.recognising import Likeness, Recognising
from steward.workspace.refreshing import Refreshing
from steward.workspace.reviewing import QUEUE_ORDERS, ClusterView
from steward.workspace.scores import Scoring
from steward.workspace.screening import Screening
from steward.workspace.session import Outcome, Ref, StaleError
from steward.workspace.sheets import Sheets
from steward.workspace.standings import PartialWorkspaceError
from steward.workspace.suppressing import EntryOptions, FreeMailError, ListReport


class Workspace(
    Erasing,
    Recognising,
    Loading,
    Previewing,
    Refreshing,
    Scoring,
    Explaining,
    Sheets,
    Bulk,
    Reapproving,
    Overviewing,
    Editing,
    Screening,
    History,
    Exporting,
    Checking,
    BackingUp,
):
    """One workspace file. Use it from the thread that opened it; other threads open their own."""


__all__ = [
    "CRMS",
    "EXPORTS",
    "QUEUE_ORDERS",
    "Answer",
    "ChangedColumnsError",
    "ClusterView",
    "ColumnValues",
    "EntryOptions",
    "ExportReport",
    "FreeMailError",
    "ImportPlan",
    "ImportReport",
    "LargeRetirementError",
    "Likeness",
    "ListReport",
    "LockClashError",
    "MatchReport",
    "Outcome",
    "PartialWorkspaceError",
    "QueueFilter",
    "ReasonNeededError",
    "Ref",
    "SeveralSheetsError",
    "StaleError",
    "UnclearDatesError",
    "ValueCount",
    "Verdict",
    "WhichRowsError",
    "Workspace",
    "plan_import",
    "whole_table",
]
