"""Finding all that is held about one person, and erasing it."""

from steward.workspace.privacy.service import NOT_CLEAN, Erasure

__all__ = ["NOT_CLEAN", "Erasure"]
