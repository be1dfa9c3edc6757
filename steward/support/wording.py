"""Small helpers for messages."""

from collections.abc import Sequence
from datetime import datetime

ERASED = "[erased]"
"""Stands wherever an erased person was named."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """Return a number with its noun, as in "1 row" and "1,200 rows"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def joined(words: Sequence[str], most: int | None = None) -> str:
    """Return a list as "a, b and c". Words beyond the first `most` are only counted."""
    if most is not None and len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def percent(probability: float) -> str:
    """Return a probability as a percentage, but never 0% or 100%, since no match is certain."""
    return ">99%" if probability >= 0.995 else "<1%" if probability < 0.005 else f"{probability:.0%}"


def local_time(moment: str) -> str:
    """Return an ISO timestamp in this computer's time zone, to the minute."""
    return f"{datetime.fromisoformat(moment).astimezone():%Y-%m-%d %H:%M}"


def system_reason(error: OSError) -> str:
    """Return the operating system's own words for a failure, to end a sentence with."""
    reason = error.strerror or str(error)
    return reason[:1].lower() + reason[1:]
