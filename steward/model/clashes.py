"""Who had seen which decision, and the clashes between decisions that were made without seeing each other."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from steward.model.decisions import Groups, Judgement
from steward.model.entity_links import LinkDecision

DISAGREE = "stewards disagree"
CHANGED_SINCE = "changed since it was handed out"
"""The reasons of the review items that clashes make."""

About = Literal["grouping", "lock", "link"]
"""Which a decision is: a judgement, a change of a lock, or a yes or no to a link."""


@dataclass(frozen=True)
class Origin:
    """Where an action was made, and so what its author could see."""

    action: int
    since: int
    """The action from which on it has been in force in the main workspace."""
    after: int
    """The last of the main workspace's actions that its author could see."""
    hand_out: int = 0
    """0 for the main workspace."""
    number: int = 0
    """Its number in the hand-out."""
    branch: str = ""
    """Tells apart copies of one hand-out that were both worked on."""
    branch_from: int = 0
    """The number from which on its copy differs from the others."""
    changed: frozenset[int] = frozenset()
    """Those of its records that had changed in the main workspace when it was handed in."""

    @property
    def file(self) -> tuple[int, str]:
        """Return what is the same for all the actions that were made in one file."""
        return self.hand_out, self.branch

    def knows(self, other: "Origin") -> bool:
        """Return whether the other action is this one, or was there to be seen when this one was made."""
        if self.hand_out != other.hand_out:
            return other.since <= self.after
        if not self.hand_out:
            return other.action <= self.action
        return other.number <= self.number and (other.branch == self.branch or other.number < self.branch_from)

    def is_unaware_of(self, other: "Origin") -> bool:
        """Return whether neither of two actions was made with the other in sight."""
        return not (self.knows(other) or other.knows(self))


class LockChange(NamedTuple):
    """The setting or release of a lock. For a choice of survivor, `field` and `value` are as in `Lock`."""

    id: int
    action: int
    record: int
    field: str
    value: str | None
    """None releases it."""
    holds: tuple[int, ...]

    @property
    def records(self) -> tuple[int, ...]:
        """Return its anchor and the records that it holds."""
        return self.record, *self.holds


class Decisions(NamedTuple):
    """Every decision on some records that is not undone, suspended or not, each oldest first."""

    judgements: Sequence[Judgement]
    locks: Sequence[LockChange]
    links: Sequence[LinkDecision]
    origins: Mapping[int, Origin]
    """By action."""
    handed_as: Mapping[tuple[int, int], int]
    """By hand-out and record, the entity that the record was in when it was handed out."""

    def unaware(self, actions: Collection[int]) -> set[int]:
        """Return those of some actions that were made unaware of another of them."""
        found = [self.origins[each] for each in set(actions)]
        return {one.action for one in found if any(map(one.is_unaware_of, found))}


class OpenClash(NamedTuple):
    """Suspended decisions that wait for a person's answer. Their records make one review item."""

    about: About
    is_changed: bool
    """Whether the records changed, and nobody disagreed."""
    records: tuple[int, ...]
    parts: tuple[tuple[About, int], ...]
    """The decisions to show, each by its id."""
    parted: tuple[Groups, ...] = ()
    """Groups that someone said differ. They stay apart, whatever was decided before."""
    unjoined: tuple[Groups, ...] = ()
    """Entities that someone merged. The matcher may not do it for them."""


class Suspensions(NamedTuple):
    """The decisions that do not count, and the clashes that are still open."""

    parts: set[tuple[About, int, int]]
    """Each with its id, and one of its records."""
    clashes: list[OpenClash]


def in_order(records: Iterable[int]) -> tuple[int, ...]:
    """Return records sorted, each once."""
    return tuple(sorted(set(records)))
