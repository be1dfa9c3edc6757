"""Searching for entities, showing them side by side, and counting them."""

from steward.workspace.browse.clusters import ClusterView, FieldRow, standardised
from steward.workspace.browse.figures import Completeness, Figures, Overview

__all__ = ["ClusterView", "Completeness", "FieldRow", "Figures", "Overview", "standardised"]
