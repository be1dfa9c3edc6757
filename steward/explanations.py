"""Why two records were or were not matched, in a steward's words."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Evidence:
    label: str
    says: str
    weight: float | None
    """In bits: each +1 doubles the odds of a match. None where there is nothing to compare."""


@dataclass(frozen=True)
class RuleLine:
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
    evidence: list[Evidence] = field(default_factory=list)
    """The learned model's lines, which add up to `total`. Empty where it is not one of the steps."""
    total: float | None = None
    probability: float | None = None
    caution: str = ""
    steps: list[StepResult] = field(default_factory=list)
    outcome: str = ""
    """Where the two records stand now, and why."""
