"""Sharing one interpreter between the window and long work, so that the window goes on answering."""

import gc
import sys

_SWITCH_SECONDS = 0.0005
_USUAL_THRESHOLDS, _NEVER = (10_000, 10, 10), 2**31 - 1


def tune_for_window() -> None:
    """Make threads switch often and garbage collection cheap. Call it once, before any widget is made."""
    # A frame calls into Python hundreds of times, and each call waits this long for a busy thread.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Modules live for good, so the collector need not walk them again.
    gc.freeze()
    resume_full_collections()


def put_off_full_collections() -> None:
    """Collect only young garbage, since a full collection stops every thread while it walks all the records."""
    gc.set_threshold(*_USUAL_THRESHOLDS[:2], _NEVER)


def resume_full_collections() -> None:
    gc.set_threshold(*_USUAL_THRESHOLDS)
