"""What the API returns from the layers below it, for callers who need to name it."""

from steward.golden.disputes import Dispute
from steward.golden.timeline import JOB_CHANGE, PROMOTION, Position
from steward.golden.values import GoldenValue
from steward.resolution.resolver import REPLACED
from steward.store.outputs import Snapshot

__all__ = ["JOB_CHANGE", "PROMOTION", "REPLACED", "Dispute", "GoldenValue", "Position", "Snapshot"]
