"""Applying what people decided, before the matcher has any say."""

import itertools
import math
from collections.abc import Iterable, Sequence

from steward.model.decisions import Judgement, Lock, Verdict
from steward.resolution.graph import Cluster, Graph


def apply_decisions(graph: Graph, judgements: Iterable[Judgement], locks: Iterable[Lock]) -> None:
    """Join, part and lock clusters as people decided. An older decision yields where a newer one contradicts it."""
    for judgement in sorted(judgements, key=lambda judgement: judgement.order, reverse=True):
        if judgement.verdict == Verdict.PARTITION:
            for group in judgement.groups:
                for cluster in join(graph, group):
                    cluster.approved = cluster.vouched_for = True
        if judgement.verdict != Verdict.LATER:
            part(graph, judgement.groups)
    for lock in sorted(locks, key=lambda lock: lock.order, reverse=True):
        graph.cluster_of(lock.record).locks += (lock,)
        join(graph, lock.holds)


def part(graph: Graph, groups: Iterable[Sequence[int]]) -> None:
    """Keep the groups' clusters apart, except where a newer decision has made two of them one."""
    sides = [{graph.cluster_of(record) for record in group} for group in groups]
    for side, other_side in itertools.combinations(sides, 2):
        for one, other in itertools.product(side, other_side):
            if one is not other:
                graph.separate(one, other)


def join(graph: Graph, records: Sequence[int]) -> list[Cluster]:
    """Make the records one cluster or, if a newer decision parts some of them, as few as it allows."""
    clusters = {graph.cluster_of(record) for record in records}
    joined: list[Cluster] = []
    for cluster in sorted(clusters, key=lambda cluster: (cluster.apart.isdisjoint(clusters), cluster.id)):
        hosts = [host for host in joined if host not in cluster.apart]
        if hosts:
            host = max(hosts, key=lambda host: cluster.edges[host].best.weight if host in cluster.edges else -math.inf)
            joined[joined.index(host)] = graph.merge(host, cluster)[0]
        else:
            joined.append(cluster)
    return joined
