"""The manual under Help: the pages of docs/, shown and searched with no connection."""

from steward.gui.manual.window import show_manual

__all__ = ["show_manual"]
