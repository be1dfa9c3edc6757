"""Checking, previewing and saving the rules."""

from steward.workspace.ruleset.previewing import RulesPreview
from steward.workspace.ruleset.service import SharedValue

__all__ = ["RulesPreview", "SharedValue"]
