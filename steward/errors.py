"""Failures that a steward can read and act on."""


class StewardError(Exception):
    """The request was refused and nothing changed. The message is one plain sentence or two."""


class CancelledError(StewardError):
    def __init__(self) -> None:
        super().__init__("Cancelled. Nothing was changed.")
