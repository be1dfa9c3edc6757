"""Checking, previewing and saving the rules, the cleaning rules among them."""

from steward.standardise.spelling_groups import SpellingGroup
from steward.standardise.standards import SENIORITY_AND_DEPARTMENT, standards_suiting
from steward.workspace.ruleset.cleaning_previews import CleanedValue, CleaningPreview, ValueCount
from steward.workspace.ruleset.cleaning_rules import CleaningRule
from steward.workspace.ruleset.previewing import RulesPreview
from steward.workspace.ruleset.service import SharedValue
from steward.workspace.ruleset.survivors import ColumnsFound

__all__ = [
    "SENIORITY_AND_DEPARTMENT",
    "CleanedValue",
    "CleaningPreview",
    "CleaningRule",
    "ColumnsFound",
    "RulesPreview",
    "SharedValue",
    "SpellingGroup",
    "ValueCount",
    "standards_suiting",
]
