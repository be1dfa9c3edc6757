"""A steward's decisions: the queue, merges, splits, approvals and locks."""

from steward.resolution.resolver import REPLACED
from steward.store.queue import QueueFilter
from steward.workspace.review.bulk import BulkPreview
from steward.workspace.review.partitions import LockClashError
from steward.workspace.review.queue import QUEUE_ORDERS
from steward.workspace.review.reapproval import ChangedEntity
from steward.workspace.review.sheets import SheetReport

__all__ = ["QUEUE_ORDERS", "REPLACED", "BulkPreview", "ChangedEntity", "LockClashError", "QueueFilter", "SheetReport"]
