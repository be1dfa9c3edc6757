"""Pauses that a steward can cancel."""

from collections.abc import Callable
from time import sleep as _sleep

from steward.support.progress import Progress, silent

_SECONDS_BETWEEN_REPORTS = 0.2


class Waiting:
    """Reports progress, and goes on reporting through a pause, so that Cancel is heard."""

    def __init__(self, progress: Progress = silent, sleep: Callable[[float], None] | None = None) -> None:
        self._progress = progress
        self._sleep = sleep or _sleep
        self._done = 0.0

    def report(self, step: str, done: float) -> None:
        """Pass on a report. Use this as the work's `Progress`, and a pause keeps the bar where it was."""
        self._done = done
        self._progress(step, done)

    def pause(self, seconds: float, step: str) -> None:
        """Wait, showing `step`. Raise `CancelledError` if the steward cancels."""
        while seconds > 0:
            self._progress(step, self._done)
            self._sleep(min(seconds, _SECONDS_BETWEEN_REPORTS))
            seconds -= _SECONDS_BETWEEN_REPORTS
