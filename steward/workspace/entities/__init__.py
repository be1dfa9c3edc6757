"""Entities with their golden values, and keeping what is derived true to the facts and decisions."""

from steward.golden.disputes import Dispute
from steward.golden.survivors import Survivor
from steward.golden.timeline import JOB_CHANGE, PROMOTION, Position
from steward.golden.values import GoldenValue
from steward.workspace.entities.goldens import GoldenEntity

__all__ = ["JOB_CHANGE", "PROMOTION", "Dispute", "GoldenEntity", "GoldenValue", "Position", "Survivor"]
