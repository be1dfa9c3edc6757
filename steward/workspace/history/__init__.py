"""The history of actions, with undo and redo."""

from steward.workspace.history.service import HistoryService, ReasonNeededError

__all__ = ["HistoryService", "ReasonNeededError"]
