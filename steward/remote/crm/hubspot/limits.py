"""Keeping under HubSpot's limits, which Steward shares with everything else that is connected to the portal."""

from collections.abc import Mapping
from time import monotonic

from steward.remote.crm.client import QuotaError
from steward.remote.crm.waiting import Waiting

WAITING = "Waiting for HubSpot"

_SEARCHES_A_SECOND = 4  # of the portal's 5
_SPARE_IN_TEN_SECONDS = 0.1
_SHARE_OF_THE_DAY = 0.25
_RESERVE_OF_THE_DAY = 0.2


class Limits:
    """Counts calls, and reads what is left from the headers of HubSpot's answers."""

    def __init__(self, waiting: Waiting) -> None:
        self._waiting = waiting
        self._calls = self._searches = 0
        self._searched_at = self._rest_until = 0.0
        self._daily: tuple[int, int] | None = None

    def wait_for_a_turn(self, is_search: bool) -> None:
        """Return when a call may be made. Raise `QuotaError` if that is not today."""
        self._check_the_day()
        if is_search and self._searches == _SEARCHES_A_SECOND:
            self._waiting.pause(self._searched_at + 1 - monotonic(), WAITING)
            self._searches = 0
        self._waiting.pause(self._rest_until - monotonic(), WAITING)
        self._rest_until = 0.0

    def note(self, headers: Mapping[str, str], is_search: bool) -> None:
        """Count a call that was answered. The answer to a search says nothing of the limits."""
        self._calls += 1
        if is_search:
            self._searches, self._searched_at = self._searches + 1, monotonic()
        daily, left_today, most, left, milliseconds = (
            whole_number(headers, f"X-HubSpot-RateLimit-{name}")
            for name in ("Daily", "Daily-Remaining", "Max", "Remaining", "Interval-Milliseconds")
        )
        if daily and left_today is not None:
            self._daily = daily, left_today
        if most and left is not None and left <= most * _SPARE_IN_TEN_SECONDS:
            self._rest_until = monotonic() + (milliseconds or 10_000) / 1000

    def _check_the_day(self) -> None:
        if self._daily is None:
            return
        daily, left = self._daily
        if left <= daily * _RESERVE_OF_THE_DAY:
            raise QuotaError(
                f"HubSpot has only {left:,} of today's {daily:,} calls left, and Steward leaves those to your other "
                "tools. Try again tomorrow."
            )
        if self._calls >= daily * _SHARE_OF_THE_DAY:
            raise QuotaError(
                f"Steward has made {self._calls:,} of the {daily:,} calls that HubSpot allows in a day, and leaves "
                "the rest to your other tools. Go on tomorrow."
            )


def whole_number(headers: Mapping[str, str], name: str) -> int | None:
    """Return the number in a header, or None if it has none."""
    text = headers.get(name, "")
    return int(text) if text.isdecimal() else None
