"""What merges with nobody looking."""

import math
from collections.abc import Iterable

from steward.model.pairs import FROM_IMPORT, FROM_POINTER, Caution, Pair, probability
from steward.resolution.graph import SCALE, Cluster, Edge, Graph
from steward.rules import LearnedStep, Matching

_LIKELY_ON_AVERAGE = 0.5
_NEARLY_SURE = 0.9
_ABOUT_EQUAL = 5
"""A rival whose weight is within this of the best fit makes the choice a person's."""


class Merger:
    """Merges the clusters of a graph that are surely the same."""

    def __init__(self, graph: Graph, rules: Matching) -> None:
        self._graph, self._rules = graph, rules
        self._step, self._is_learned = 0, False
        self._merge_at = rules.learned.merge_at if rules.learned else math.inf
        self._across_sources_only = rules.across_sources_only
        self.ambiguous: set[int] = set()
        """A record of each cluster that fits two others which cannot be one."""

    def follow_pointers(self) -> None:
        """Merge what a CRM's own pointers prove to be one, as far as decisions and locks allow. Call it first."""
        self._step = FROM_POINTER
        self._graph.agglomerate(self._rule_fired, 1, self._accept, _vouch_for)

    def run(self) -> None:
        """Apply each matching step in turn."""
        for number, step in enumerate(self._rules.steps):
            self._step, self._is_learned = number, isinstance(step, LearnedStep)
            if not self._is_learned:
                self._graph.agglomerate(self._rule_fired, 1, self._accept, self._note_step)
            elif step.then == "merge":
                self._graph.agglomerate(self._sureness, _LIKELY_ON_AVERAGE, self._accept, self._note_step)

    def likelihood(self, one: Cluster, other: Cluster, edge: Edge) -> float:
        """Return the chance that two clusters are the same, by the learned model."""
        if not edge.pairs:
            return 0
        pairs = one.size * other.size
        if self._across_sources_only and one.sources and other.sources:
            pairs -= sum(count * other.sources[source] for source, count in one.sources.items())
        average = edge.probability_sum / (max(pairs, edge.pairs) * SCALE)
        if (one.vouched_for or other.vouched_for) and not edge.is_doubted:
            # The members are known to be one, so one that is surely the newcomer's match is enough.
            return max(average, edge.best_uncautioned / SCALE)
        return average

    def is_ruled_out(self, one: Cluster, other: Cluster) -> bool:
        """Return whether two clusters must differ: a person said so, or both are in a source without duplicates."""
        if other in one.apart:
            return True
        if not (one.sources and other.sources) or self._step == FROM_POINTER:
            return False
        return not (one.sources.keys() & other.sources.keys()).isdisjoint(self._rules.duplicate_free_sources)

    def _sureness(self, one: Cluster, other: Cluster, edge: Edge) -> float:
        """Return an edge's average probability if one of its pairs is sure, else 0. The others often lack a field."""
        pair, surest = edge.direct and self._direct(edge), edge.best_uncautioned / SCALE
        if pair:
            surest = max(surest, probability(pair.weight))
        if surest < self._merge_at or edge.is_doubted:
            return 0
        return surest if pair else self.likelihood(one, other, edge)

    def _rule_fired(self, one: Cluster, other: Cluster, edge: Edge) -> float:
        # Unmatched records are tried against the entities found so far before each other.
        return 1 + (self._is_found(one) or self._is_found(other)) if self._direct(edge) else 0

    def _direct(self, edge: Edge) -> Pair | None:
        return next((pair for pair in edge.direct if pair.step == self._step and pair.caution == Caution.NONE), None)

    def _is_found(self, cluster: Cluster) -> bool:
        return cluster.found_in is not None and cluster.found_in < self._step

    def _note_step(self, cluster: Cluster) -> None:
        if cluster.found_in is None:
            cluster.found_in = self._step

    def _accept(self, one: Cluster, other: Cluster, edge: Edge, strength: float) -> bool:
        if self._cannot_merge(one, other):
            return False
        for cluster, fit in ((one, other), (other, one)):
            if len(cluster.edges) > 1 and self._has_rival(cluster, fit, edge):
                self.ambiguous.add(cluster.id)
                return False
        return True

    def _cannot_merge(self, one: Cluster, other: Cluster) -> bool:
        edge = one.edges.get(other)
        if edge and edge.conflict and self._is_learned:
            return True
        if edge and edge.direct and any(pair.step == FROM_IMPORT for pair in edge.direct):
            return True
        return (
            (one.approved and other.approved)
            or (self._step > 0 and self._is_found(one) and self._is_found(other))
            or self.is_ruled_out(one, other)
            or one.clashes_with(other)
            or one.is_related_to(other)
        )

    def _has_rival(self, cluster: Cluster, fit: Cluster, edge: Edge) -> bool:
        """Return whether `cluster` fits some third cluster about as well, and that one cannot be the same as `fit`."""
        is_bound = fit.apart or fit.approved or fit.locks or fit.places or fit.sources or self._is_found(fit)
        thirds: Iterable[Cluster] = cluster.edges
        if not is_bound and len(fit.edges) <= 2 * len(cluster.edges):
            # Only a doubt, a conflict or an import's question can then part it from a third.
            thirds = [each for each, to in fit.edges.items() if to.doubts or to.conflict or to.direct]
        for third in thirds:
            rival = cluster.edges.get(third)
            if rival is None or third is fit or not self._fits_as_well(cluster, third, rival, edge):
                continue
            if (self._cannot_merge(fit, third) or self._may_be_two(fit, third, edge)) and not (
                self._cannot_merge(cluster, third) or self._are_doubted(cluster, third)
            ):
                return True
        return False

    def _fits_as_well(self, cluster: Cluster, third: Cluster, rival: Edge, edge: Edge) -> bool:
        if not self._is_learned:
            return self._direct(rival) is not None
        return (
            rival.best.weight >= edge.best.weight - _ABOUT_EQUAL
            and self.likelihood(cluster, third, rival) >= _LIKELY_ON_AVERAGE
        )

    def _are_doubted(self, one: Cluster, other: Cluster) -> bool:
        edge = one.edges.get(other)
        return self._is_learned and edge is not None and edge.is_doubted

    def _may_be_two(self, one: Cluster, other: Cluster, with_newcomer: Edge) -> bool:
        """Return whether a doubt parts two clusters, and the newcomer shows nothing that puts it with `one`."""
        if not self._are_doubted(one, other):
            return False
        edge = one.edges[other]
        undecided = edge.doubts & ~edge.settles & ~with_newcomer.settles
        return bool(undecided) and self.likelihood(one, other, edge) < _NEARLY_SURE


def _vouch_for(cluster: Cluster) -> None:
    cluster.vouched_for = True
