"""Why two records were or were not matched, in a steward's words."""

import math
from dataclasses import dataclass, field, replace
from enum import StrEnum

from steward.model.pairs import weight_of

AT_THE_OUTSET = "At the outset"
"""The label of the line that gives the chance before any value is compared."""
_NOT_WORTH_A_LINE, _LARGEST_TOTAL = 0.001, math.log2(10_000)


class Agreement(StrEnum):
    """How far two values agree."""

    SAME = "same"
    ALIKE = "alike"
    DIFFERENT = "different"
    UNTELLING = "untelling"
    """However they compare, it says nothing of whether the records are one."""


@dataclass(frozen=True)
class Finding:
    """How two records compare on one point, in words that need no glossary."""

    field: str
    agreement: Agreement
    verdict: str
    """A word or two for the field's row, or "" if the point is about no one field."""
    noun: str
    """What was compared, as in "Same surname" or "The surname differs"."""
    clause: str = ""
    """What to say in place of those."""
    rarity: str = ""
    """For a shared value, "rare" or "common" if it is either among these records."""
    objection: str = ""
    """The reason that a review item gives for it, if it is a ground for doubt."""


@dataclass(frozen=True)
class Evidence:
    """One line of a score's breakdown."""

    label: str
    says: str
    weight: float | None
    """In bits: each +1 doubles the odds of a match. None where there is nothing to compare."""
    finding: Finding | None = None
    """For a line that compares two values."""


@dataclass(frozen=True)
class RuleLine:
    """How two records fare on one condition or weighted field of a team's own step."""

    label: str
    says: str
    holds: bool


@dataclass(frozen=True)
class StepResult:
    """How one of a team's own steps sees the two records."""

    name: str
    outcome: str
    """"merge", "review", or "" if the step does not fire."""
    says: str
    lines: list[RuleLine]


@dataclass
class Explanation:
    """All that is shown about why two records do or do not match."""

    evidence: list[Evidence] = field(default_factory=list)
    """The learned model's lines, which add up to `total`. Empty where it is not one of the steps."""
    total: float | None = None
    probability: float | None = None
    caution: str = ""
    steps: list[StepResult] = field(default_factory=list)
    outcome: str = ""
    """Where the two records stand now, and why."""
    loaded: "Explanation | None" = None
    """Another engine's evidence, if its score for the two was loaded. Its `outcome` says who loaded it."""
    proof: str = ""
    """A clause on the CRM's own pointer that makes the two one, if there is any."""

    def ending_at(self, chance: float, label: str, says: str) -> "Explanation":
        """Return a copy with one more line, which takes the probability to `chance`, unless it is as good as there."""
        if self.total is None or self.probability is None:
            return self
        if abs(chance - self.probability) < _NOT_WORTH_A_LINE:
            return replace(self, probability=chance)
        total = min(max(weight_of(chance), -_LARGEST_TOTAL), _LARGEST_TOTAL)
        weighed = max((n + 1 for n, line in enumerate(self.evidence) if line.weight is not None), default=0)
        evidence = [*self.evidence[:weighed], Evidence(label, says, total - self.total), *self.evidence[weighed:]]
        return replace(self, evidence=evidence, total=total, probability=chance)

    def shown_weights(self) -> tuple[list[int | None], int]:
        """Return each line's weight and the total, in tenths, rounded so that the lines still add up."""
        exact = {n: line.weight * 10 for n, line in enumerate(self.evidence) if line.weight is not None}
        total, parts = round((self.total or 0) * 10), {n: math.floor(each) for n, each in exact.items()}
        for n in sorted(parts, key=lambda n: parts[n] - exact[n])[: max(total - sum(parts.values()), 0)]:
            parts[n] += 1
        return [parts.get(n) for n in range(len(self.evidence))], total
