"""Reading and writing the workspace without holding up the window."""

from steward.gui.backend.backend import Backend

__all__ = ["Backend"]
