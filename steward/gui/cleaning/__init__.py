"""The dialogs for the lasting cleaning rules. Each takes a field as `Workspace.fields` gives it, or by name."""

from steward.gui.cleaning.replacement import offer_replacement
from steward.gui.cleaning.rule_list import show_cleaning_rules
from steward.gui.cleaning.spelling_groups import offer_spelling_groups
from steward.gui.cleaning.standard import offer_standard, standards_for

__all__ = ["offer_replacement", "offer_spelling_groups", "offer_standard", "show_cleaning_rules", "standards_for"]
