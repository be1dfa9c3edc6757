"""The open file, references to records, and the one route for writes. Every service is built on it."""

from steward.workspace.core.core import Core, Outcome, Ref
from steward.workspace.core.errors import StaleError
from steward.workspace.core.names import Names
from steward.workspace.core.shown_state import Seen, ShownState

__all__ = ["Core", "Names", "Outcome", "Ref", "Seen", "ShownState", "StaleError"]
