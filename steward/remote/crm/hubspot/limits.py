"""Keeping under HubSpot's limits, which Steward shares with everything else that is connected to the portal."""

from collections.abc import Mapping
from time import monotonic

from steward.remote.crm.quota import Quota
from steward.remote.crm.waiting import Waiting

WAITING = "Waiting for HubSpot"

_SEARCHES_A_SECOND = 4  # of the portal's 5
_SPARE_IN_TEN_SECONDS = 0.1


class Limits:
    """Counts calls, and reads what is left from the headers of HubSpot's answers."""

    def __init__(self, waiting: Waiting) -> None:
        self._waiting = waiting
        self._searches = 0
        self._searched_at = self._rest_until = 0.0
        self._quota = Quota("HubSpot")

    def wait_for_a_turn(self, is_search: bool) -> None:
        """Return when a call may be made. Raise `QuotaError` if that is not today."""
        self._quota.check()
        if is_search and self._searches == _SEARCHES_A_SECOND:
            self._waiting.pause(self._searched_at + 1 - monotonic(), WAITING)
            self._searches = 0
        self._waiting.pause(self._rest_until - monotonic(), WAITING)
        self._rest_until = 0.0

    def note(self, headers: Mapping[str, str], is_search: bool) -> None:
        """Count a call that was answered. The answer to a search says nothing of the limits."""
        if is_search:
            self._searches, self._searched_at = self._searches + 1, monotonic()
        daily, left_today, most, left, milliseconds = (
            whole_number(headers, f"X-HubSpot-RateLimit-{name}")
            for name in ("Daily", "Daily-Remaining", "Max", "Remaining", "Interval-Milliseconds")
        )
        self._quota.note((daily - left_today, daily) if daily and left_today is not None else None)
        if most and left is not None and left <= most * _SPARE_IN_TEN_SECONDS:
            self._rest_until = monotonic() + (milliseconds or 10_000) / 1000


def whole_number(headers: Mapping[str, str], name: str) -> int | None:
    """Return the number in a header, or None if it has none."""
    text = headers.get(name, "")
    return int(text) if text.isdecimal() else None
