"""Applying imports, and undoing them."""

from steward.workspace.imports.report import ImportReport
from steward.workspace.imports.service import SourceSummary
from steward.workspace.imports.undoing import ImportUndo

__all__ = ["ImportReport", "ImportUndo", "SourceSummary"]
