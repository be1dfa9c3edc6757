"""Each steward's progress, how often stewards agree, and the decisions that were overturned."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from steward.support.shares import likely_range, range_in_words
from steward.support.wording import counted
from steward.workspace.core.core import Core
from steward.workspace.review.overturned import Overturned, overturned

_ENOUGH_TO_GO_BY = 30


class HandedOut(NamedTuple):
    """What the hand-outs add to the figures."""

    held: Sequence[tuple[str, str]]
    """For each item that someone holds: their name, and since when."""
    agreements: Sequence[bool]
    """For each item that several recipients answered, whether their answers were the same."""


@dataclass(frozen=True)
class StewardProgress:
    """What one steward has done, and has yet to do."""

    name: str
    decided: int
    """Merges, splits, rejections, approvals and links in force. Each item of a bulk answer is one."""
    held: int
    """Open items and questions about links that are in their hand-outs."""
    overturned: int
    """Their decisions that someone else contradicted or undid."""


@dataclass(frozen=True)
class TeamFigures:
    """The work of several stewards on one kind of record."""

    stewards: list[StewardProgress]
    """Those who decided most come first."""
    overturned: list[Overturned]
    agreed: int
    compared: int
    """The items that two or more recipients of hand-outs answered, unseen by each other."""

    @property
    def agreement(self) -> str:
        """Return how often they gave the same answer, with the count and what it leaves open."""
        if not self.compared:
            return "Agreement is not measured yet. It takes hand-outs that overlap."
        likely = range_in_words(*likely_range(self.agreed, self.compared))
        few = ", so that is too few to go by" * (self.compared < _ENOUGH_TO_GO_BY)
        return (
            f"Agreement: {self.agreed:,} of {counted(self.compared, 'overlapping item')} got the same answer. "
            f"The true share is likely {likely}{few}."
        )


def team_figures(core: Core, handed_out: Callable[[], HandedOut]) -> TeamFigures | None:
    """Return the figures, or None while the deciding has been one steward's alone. It reads no record."""
    store, stewards, decided, held = core.store, core.names.stewards(), Counter[str](), Counter[str]()
    with store.connection.reading():
        for author, at, count in store.log.answers_by_author():
            decided[stewards.today(author, at)] += count
        decided.update(stewards.today(*each) for each in store.suspensions.links_by_author())
        hand_outs = handed_out()
        held.update(stewards.today(*each) for each in hand_outs.held)
        found = overturned(store, stewards) if core.names.everyone()[1:] else []
    lost = Counter(each.decided_by for each in found)
    names = {*decided, *held, *lost, *(each.overturned_by for each in found)}
    if len(names) < 2 and not (held or hand_outs.agreements):
        return None
    rows = [StewardProgress(name, decided[name], held[name], lost[name]) for name in names]
    rows.sort(key=lambda each: (-each.decided, each.name.casefold()))
    return TeamFigures(rows, found, sum(hand_outs.agreements), len(hand_outs.agreements))
