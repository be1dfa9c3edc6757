"""Choosing whom a send list takes, among those who may be mailed, where several share an address, account or home."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from steward.fields.email import mailbox_key

SAME_ADDRESS = "address already on the list"
ACCOUNT_IS_FULL, HOUSEHOLD_IS_FULL = "over the limit for the account", "household already on the list"


class Limit(NamedTuple):
    """At most so many people from each of some groups. Whoever is in no group is not limited."""

    most: int
    group_of: Mapping[int, int]
    """By record."""
    reason: str


class Refusal(NamedTuple):
    """Why someone is not taken, and an entity that was taken in their place."""

    reason: str
    taken: int


class Places:
    """Gives out the places on one send list, to those who ask first."""

    def __init__(self, limits: Sequence[Limit], repeat_addresses: bool) -> None:
        self._limits, self._repeat_addresses = limits, repeat_addresses
        self._addresses: dict[str, int] = {}
        self._taken: dict[tuple[str, int], list[int]] = defaultdict(list)

    def ask(self, entity: int, members: Collection[int], address: str) -> Refusal | None:
        """Give someone a place and return None, or else return why there is none for them."""
        key = mailbox_key(address)
        if key in self._addresses and not self._repeat_addresses:
            return Refusal(SAME_ADDRESS, self._addresses[key])
        groups = []
        for limit in self._limits:
            for group in sorted({limit.group_of[each] for each in members if each in limit.group_of}):
                groups.append(taken := self._taken[limit.reason, group])
                if len(taken) >= limit.most:
                    return Refusal(limit.reason, taken[0])
        self._addresses[key] = entity
        for taken in groups:
            taken.append(entity)
        return None
