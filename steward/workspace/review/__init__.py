"""A steward's decisions: the queues, merges, splits, approvals and locks."""

from steward.resolution.resolver import REPLACED
from steward.store.queue import QueueFilter
from steward.workspace.review.bulk import BulkPreview
from steward.workspace.review.flags import Flag
from steward.workspace.review.follow_ups import FollowUpList, FollowUpRow
from steward.workspace.review.partitions import LockClashError
from steward.workspace.review.pattern_checks import Answer, PatternCheck
from steward.workspace.review.patterns import PatternGroup
from steward.workspace.review.queue import LIKELY, QUEUE_ORDERS, UNLIKELY, how_likely
from steward.workspace.review.reapproval import ChangedEntity
from steward.workspace.review.second_approval import Waiting, WaitingList
from steward.workspace.review.sheets import SheetReport
from steward.workspace.review.standing import Decision

__all__ = [
    "LIKELY",
    "QUEUE_ORDERS",
    "REPLACED",
    "UNLIKELY",
    "Answer",
    "BulkPreview",
    "ChangedEntity",
    "Decision",
    "Flag",
    "FollowUpList",
    "FollowUpRow",
    "LockClashError",
    "PatternCheck",
    "PatternGroup",
    "QueueFilter",
    "SheetReport",
    "Waiting",
    "WaitingList",
    "how_likely",
]
