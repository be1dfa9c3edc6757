"""The entities that come out the same in whatever order records are merged, found without building a graph.

They are most of a workspace: records with no pair worth asking about, and groups in which every two records are
likely, none is in doubt, and sure pairs connect them all.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from steward.model.entities import Status
from steward.model.memberships import STATUSES, Memberships, Numbers, PairArrays
from steward.model.pairs import Caution, weight_of
from steward.rules import Matching
from steward.support.components import components

_BATCH = 1000
_MARGIN = 2
"""In thousandths of a weight. A pair that lies on a threshold is left to the graph, whose rounding decides."""


def plain_entities(
    records: Numbers,
    ever_matched: NDArray[np.bool_],
    pairs: PairArrays,
    decided: Sequence[tuple[int, int]],
    rules: Matching,
) -> tuple[Memberships, list[Numbers]]:
    """Return the entities that need no graph, and the other records in batches that cannot affect each other.

    `decided` are the pairs of records that a decision or a loaded score ties; one may be paired with itself.
    """
    size, position = len(records), np.zeros(records.max(initial=0) + 1, np.int64)
    position[records] = np.arange(size)
    left, right = position[pairs.left], position[pairs.right]
    sure_at, weak_below = _thresholds(rules)
    tied = np.array(decided, np.int64).reshape(-1, 2)
    tied = position[tied[np.isin(tied, records).all(axis=1)]]
    needs_graph = np.isin(np.arange(size), tied)
    needs_graph[left[pairs.direct > 0]] = needs_graph[right[pairs.direct > 0]] = True

    matters = (pairs.thousandths >= weak_below) | needs_graph[left] | needs_graph[right]
    left, right, weight, caution = left[matters], right[matters], pairs.thousandths[matters], pairs.caution[matters]
    group = components(size, np.append(left, tied[:, 0]), np.append(right, tied[:, 1]))
    # A group is plain if sure pairs connect it, and every two of its records are likelier one than not.
    sure = (weight >= sure_at) & (caution == Caution.NONE)
    likely = (weight >= _MARGIN) & (caution < Caution.DOUBT)
    members = np.bincount(group, minlength=size)
    is_plain = np.bincount(group[left[likely]], minlength=size) == members * (members - 1) // 2
    is_plain[group[needs_graph | (components(size, left[sure], right[sure]) != group)]] = False

    plain = is_plain[group]
    alone = np.where(ever_matched, STATUSES.index(Status.SINGLE), STATUSES.index(Status.UNMATCHED))
    status = np.where(members[group] > 1, STATUSES.index(Status.AUTO), alone)
    entity = records[group[plain]]
    placed = Memberships(records[plain], entity, status[plain], entity, np.zeros_like(entity))
    return placed, _in_batches(records[~plain], group[~plain])


def _in_batches(records: Numbers, group: Numbers) -> list[Numbers]:
    """Split the records into batches of whole groups, since a small graph is quicker for each record."""
    order = np.argsort(group, kind="stable")
    starts = np.unique(np.searchsorted(group[order], group[order][::_BATCH]))
    return np.split(records[order], starts[1:])


def _thresholds(rules: Matching) -> tuple[float, float]:
    """Return the weights, in thousandths, from which a pair surely merges and below which it has no effect."""
    step = rules.learned
    if step is None:
        return math.inf, -math.inf
    merges = step.then == "merge" and not (rules.across_sources_only or rules.duplicate_free_sources)
    sure_at = _thousandths(step.merge_at) + _MARGIN if merges else math.inf
    return sure_at, _thousandths(min(step.review_at, step.merge_at, 0.5)) - _MARGIN


def _thousandths(probability: float) -> float:
    # Near 0 and 1, the graph's rounding is coarser than the margin.
    return 1000 * weight_of(probability if 0.001 <= probability <= 0.999 else round(probability))
