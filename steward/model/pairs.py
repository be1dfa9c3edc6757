"""What the matcher tells the resolver about two records."""

import math
from enum import IntEnum
from typing import NamedTuple

FROM_IMPORT = -1
"""The step of a question that an import raised, rather than the matcher."""
FROM_ELSEWHERE = -2
"""The step of a pair that another engine scored."""
SCORED_ELSEWHERE = "scored elsewhere"
"""The reason of such a pair."""
FROM_POINTER = -3
"""The step of a pair that a CRM's own pointer proves, such as a lead's Converted Contact ID."""
BY_POINTER = "their CRM says they are one"
"""The reason of such a pair."""
PROVEN = 20.0
"""The weight of such a pair."""
NEVER = -100.0
"""The weight of a pair that is kept only for its caution."""


class Caution(IntEnum):
    """What holds a pair back from merging unseen, whatever its score."""

    NONE = 0
    THIN = 1
    """Too little agrees, such as a name alone. Another pair between the two entities can make up for it."""
    DOUBT = 2
    """Something suggests two relatives or neighbours. It forbids the merge, unless another pair settles it."""
    CONFLICT = 3
    """The two cannot both be right, as with Jr and Sr. It forbids the merge."""


GRAVE = 1 << 30
"""Set among a pair's `doubts` if they are more often right than not: there are two, or one of a telling sort."""
_HIGHEST = (1.0, 0.95, 0.9, 0.4)
"""By caution, the highest chance that a pair can have."""
_WITH_GRAVE_DOUBTS = 0.4
_WITH_A_CONFLICT, _OVERWHELMING = 0.25, 20
"""Below that weight, a pair with a conflict is asked about but is never the best guess."""


class Pair(NamedTuple):
    """Two records by id, the lower first, and how surely they are the same."""

    left: int
    right: int
    weight: float
    """The log2 odds that the two records are the same."""
    caution: int = Caution.NONE
    reason: str = ""
    """A few words on what a steward should look at."""
    step: int = 0
    """The matching step that found it."""
    direct: bool = False
    """Whether it links the two by itself. Other pairs are averaged over both entities."""
    doubts: int = 0
    """A bit for each doubt that it raises, such as differing first names, and `GRAVE`."""
    settles: int = 0
    """A bit for each doubt that it would settle, as agreeing first names do."""


class FieldWeight(NamedTuple):
    """One comparison's part in a score that another engine gave."""

    name: str
    weight: float
    rarity: float
    """How much of the weight is for the value being rare or common."""
    level: int | None


def probability_despite(weight: float, caution: int, doubts: int = 0) -> float:
    """Return the chance that two records are the same, which a caution keeps short of certainty."""
    chance = probability(weight)
    if caution == Caution.CONFLICT and weight < _OVERWHELMING:
        return min(chance, _WITH_A_CONFLICT)
    return min(chance, _HIGHEST[caution], _WITH_GRAVE_DOUBTS if doubts & GRAVE else 1)


def probability(weight: float) -> float:
    """Return the probability that a weight stands for."""
    return float(1 / (1 + 2 ** -max(weight, -100)))


def weight_of(chance: float) -> float:
    """Return the weight, or log2 odds, of a probability. It is infinite at 0 and 1."""
    return math.log2(chance / (1 - chance)) if 0 < chance < 1 else math.copysign(math.inf, chance - 0.5)
