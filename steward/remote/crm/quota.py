"""Steward's share of the calls that a whole organisation may make in a day."""

from steward.remote.crm.client import QuotaError

_FREELY_UP_TO = 0.4
_THEN_IN_ONE_RUN = 0.02  # so that an organisation that is always busy can still pull, and push a little
_NEVER_BEYOND = 0.9


class Quota:
    """Follows the organisation's use through one connection, and stops while most is left for others."""

    def __init__(self, title: str) -> None:
        self._title = title
        self._used = self._limit = self._calls = 0

    def note(self, used_and_limit: tuple[int, int] | None) -> None:
        """Count a call, given what its answer says of the day's use, if anything."""
        self._calls += 1
        self._used, self._limit = used_and_limit or (self._used + 1, self._limit)

    def check(self) -> None:
        """Raise `QuotaError` if another call would be more than Steward's share."""
        if not self._limit or self._used < self._limit * _FREELY_UP_TO:
            return
        if self._used >= self._limit * _NEVER_BEYOND or self._calls >= self._limit * _THEN_IN_ONE_RUN:
            raise QuotaError(
                f"Your organisation has used {self._used:,} of its {self._limit:,} daily {self._title} calls, so "
                "Steward stopped to leave the rest for others. Go on tomorrow."
            )
