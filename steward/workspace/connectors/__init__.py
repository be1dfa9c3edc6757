"""What feeds a workspace again and again: databases, and the files of the weekly run."""

from steward.workspace.connectors.next_files import FileStatus, NextFile
from steward.workspace.connectors.service import RefreshReport, ShrunkError
from steward.workspace.connectors.weekly import WeeklyReport, opt_outs_at_risk
from steward.workspace.connectors.weekly_plan import WeeklyPlan

__all__ = ["FileStatus", "NextFile", "RefreshReport", "ShrunkError", "WeeklyPlan", "WeeklyReport", "opt_outs_at_risk"]
