"""Failures that a steward can read and act on."""

from steward.support.notes import Setting


class StewardError(Exception):
    """The request was refused and nothing changed. The message is one plain sentence or two.

    `needs` names the settings that the caller can give to have it accepted.
    """

    def __init__(self, message: str, *needs: Setting) -> None:
        super().__init__(message)
        self.needs = needs


class CancelledError(StewardError):
    """A progress callback stopped the work."""

    def __init__(self) -> None:
        super().__init__("Cancelled. Nothing was changed.")


class DamagedError(StewardError):
    """The file cannot be read as a workspace, so a backup is the way on."""
