"""Families of companies, whose members look alike and never merge unseen."""

from collections.abc import Iterable, Sequence

import numpy as np

from steward.model.decisions import Judgement
from steward.model.link_clues import Relative
from steward.resolution.graph import Graph
from steward.support.components import components


def mark_families(graph: Graph, relatives: Sequence[Relative]) -> None:
    """Note each cluster's places in families, and part a subsidiary from its parent unless a person joined them."""
    present = {each.record for each in relatives}
    for each in relatives:
        cluster = graph.cluster_of(each.record)
        cluster.places |= {(each.family, each.place)}
        if each.differs_from in present and (parent := graph.cluster_of(each.differs_from)) is not cluster:
            graph.separate(cluster, parent)


def relatives_by_decision(judgements: Iterable[Judgement]) -> list[Relative]:
    """Return the families that answers of "parent and child" make. Each group of records in one takes one place.

    They are numbered below zero. Joined to the families of parent ids, they would part the records that two systems
    have for one company.
    """
    groups = [each.groups for each in judgements]
    within = [(group[0], record) for sides in groups for group in sides for record in group]
    between = [(sides[0][0], group[0]) for sides in groups for group in sides]
    place, family = lowest_connected(within), lowest_connected(within + between)
    return [Relative(record, -family[record], place[record]) for record in place]


def lowest_connected(pairs: Sequence[tuple[int, int]]) -> dict[int, int]:
    """Return, for each record in some pairs, the lowest record that a chain of them leads to."""
    if not pairs:
        return {}
    records, edges = np.unique(np.array(pairs), return_inverse=True)
    lowest = records[components(len(records), *edges.reshape(-1, 2).T)]
    return dict(zip(records.tolist(), lowest.tolist(), strict=True))
