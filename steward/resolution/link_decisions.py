"""What a steward's decisions on links come to for one entity. A later one supersedes what it contradicts."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from steward.model.entity_links import LinkDecision
from steward.model.link_clues import Party

BY_A_STEWARD = "A steward linked them."


class Decided(NamedTuple):
    """The entity that a steward linked an entity to, if any, and those that a steward ruled out."""

    yes: LinkDecision | None = None
    target: int = 0
    rejected: Collection[int] = frozenset()
    rivals: Sequence[int] = ()
    """Other entities that its records were linked to before they were merged."""


_NOTHING = Decided()


def decided(party: Party, entity_of: Callable[[int], int | None]) -> Decided:
    """Return what stands of an entity's decisions. One on a record that is gone, or now its own, counts for nothing."""
    if not party.decisions:
        return _NOTHING
    standing: dict[int, LinkDecision] = {}
    rejected, superseded = set[int](), set[int]()
    for each in party.decisions:
        target = entity_of(each.to_record)
        if target not in (None, party.id, *rejected, *standing):
            assert target
            if not each.is_yes:
                rejected.add(target)
            elif each.from_record not in superseded:
                standing[target] = each
        superseded.update(each.holds)
    if not standing:
        return Decided(rejected=rejected)
    target, *rivals = standing
    return Decided(standing[target], target, rejected, rivals)
