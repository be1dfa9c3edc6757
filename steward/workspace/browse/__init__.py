"""Searching for entities, showing them side by side, counting them, and saying what to do next."""

from steward.workspace.browse.clusters import ClusterView, FieldRow, standardised
from steward.workspace.browse.completeness import Completeness
from steward.workspace.browse.figures import Figures, Overview
from steward.workspace.browse.next_steps import Step, Task
from steward.workspace.browse.team import TeamFigures

__all__ = [
    "ClusterView",
    "Completeness",
    "FieldRow",
    "Figures",
    "Overview",
    "Step",
    "Task",
    "TeamFigures",
    "standardised",
]
