"""Entities with their golden values, and keeping what is derived true to the facts and decisions."""

from steward.golden.disputes import Dispute
from steward.golden.survivors import Survivor
from steward.golden.timeline import JOB_CHANGE, PROMOTION, Position
from steward.golden.values import GoldenValue
from steward.model.entity_links import (
    CHILD_OF,
    WORKS_AT,
    Candidate,
    How,
    Link,
    LinkCounts,
    LinkQuestion,
    UnknownEmployer,
)
from steward.workspace.entities.goldens import GoldenEntity

__all__ = [
    "CHILD_OF",
    "JOB_CHANGE",
    "PROMOTION",
    "WORKS_AT",
    "Candidate",
    "Dispute",
    "GoldenEntity",
    "GoldenValue",
    "How",
    "Link",
    "LinkCounts",
    "LinkQuestion",
    "Position",
    "Survivor",
    "UnknownEmployer",
]
