"""Reading a file and proposing how to import it. Nothing here reads or changes a workspace."""

from steward.files.reading.parquet import whole_table
from steward.workspace.planning.checks import ChangedColumnsError, LargeRetirementError, UnclearDatesError
from steward.workspace.planning.likeness import Likeness
from steward.workspace.planning.notes import cautions, findings
from steward.workspace.planning.plan import ImportPlan
from steward.workspace.planning.reading import plan_import
from steward.workspace.planning.together import kinds_together

__all__ = [
    "ChangedColumnsError",
    "ImportPlan",
    "LargeRetirementError",
    "Likeness",
    "UnclearDatesError",
    "cautions",
    "findings",
    "kinds_together",
    "plan_import",
    "whole_table",
]
