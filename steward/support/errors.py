"""Failures that a steward can read and act on."""

import re

_OPTION_HINT = re.compile(r" \(--[a-z][^()]*\)")


class StewardError(Exception):
    """The request was refused and nothing changed. The message is one plain sentence or two."""


class CancelledError(StewardError):
    def __init__(self) -> None:
        super().__init__("Cancelled. Nothing was changed.")


class DamagedError(StewardError):
    """The file cannot be read as a workspace, so a backup is the way on."""


def without_option_hints(error: StewardError | str) -> str:
    """The message, less hints such as "(--source)" that only mean something on the command line."""
    return _OPTION_HINT.sub("", str(error))
