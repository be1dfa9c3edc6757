"""Clusters of records and the edges between them, merged strongest first."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter

from steward.model.decisions import Lock, clashing_locks
from steward.model.pairs import GRAVE, Caution, Pair, probability

SCALE = 1_000_000
"""Probabilities are summed as integers, so that no result depends on the order of the sum."""
_SURE_ENOUGH_TO_SETTLE = 0.9 * SCALE


@dataclass(slots=True, eq=False)
class Edge:
    """What all the pairs between two clusters come to."""

    best: Pair
    probability_sum: int = 0
    best_uncautioned: int = 0
    """The best probability among pairs with no caution."""
    pairs: int = 0
    doubts: int = 0
    settles: int = 0
    conflict: Pair | None = None
    direct: tuple[Pair, ...] = ()
    """The best direct pair of each step."""
    loaded: Pair | None = None
    """The best pair that another engine scored."""

    @classmethod
    def of(cls, pair: Pair) -> "Edge":
        """Return the edge that one pair makes."""
        if pair.direct:
            return cls(pair, direct=(pair,))
        likely = round(probability(pair.weight) * SCALE)
        best_uncautioned = 0 if pair.caution else likely
        settles = pair.settles if likely >= _SURE_ENOUGH_TO_SETTLE else 0
        conflict = pair if pair.caution == Caution.CONFLICT else None
        return cls(pair, likely, best_uncautioned, 1, pair.doubts & ~GRAVE, settles, conflict)

    @property
    def is_doubted(self) -> bool:
        """Return whether a pair raises a doubt that no other pair settles."""
        return bool(self.doubts & ~self.settles)

    def add(self, other: "Edge") -> None:
        """Take in the pairs of another edge."""
        if other.best.weight >= self.best.weight and rank(other.best) < rank(self.best):
            self.best = other.best
        self.probability_sum += other.probability_sum
        if other.best_uncautioned > self.best_uncautioned:
            self.best_uncautioned = other.best_uncautioned
        self.pairs += other.pairs
        self.doubts |= other.doubts
        self.settles |= other.settles
        if other.conflict:
            self.conflict = min(self.conflict or other.conflict, other.conflict, key=rank)
        if other.loaded:
            self.loaded = min(self.loaded or other.loaded, other.loaded, key=rank)
        if other.direct:
            worst_first = sorted(self.direct + other.direct, key=lambda pair: (pair.caution, rank(pair)), reverse=True)
            self.direct = tuple(sorted({pair.step: pair for pair in worst_first}.values(), key=lambda pair: pair.step))


@dataclass(slots=True, eq=False)
class Cluster:
    """Records that have been merged so far, with their edges to other clusters."""

    id: int
    """Its oldest record."""
    members: list[int]
    edges: dict["Cluster", Edge]
    size: int = 0
    """How many of its records have pairs to average over."""
    apart: frozenset["Cluster"] | set["Cluster"] = frozenset()
    """The clusters that a person said are different."""
    locks: tuple[Lock, ...] = ()
    sources: Counter[str] | None = None
    """Kept only where a rule about sources needs them."""
    approved: bool = False
    vouched_for: bool = False
    """Whether a person, or a CRM's own pointer, said that its records are one."""
    found_in: int | None = None
    """The first step that merged anything into it."""
    merged_into: "Cluster | None" = None
    places: frozenset[tuple[int, int]] = frozenset()
    """(family, place in it) for each family of companies that its records are in."""

    def is_related_to(self, other: "Cluster") -> bool:
        """Return whether the two clusters are different members of one family of companies."""
        if not (self.places and other.places):
            return False
        ours, theirs = ({family for family, _ in each.places} for each in (self, other))
        return bool((ours & theirs).difference(family for family, _ in self.places & other.places))

    def clashes_with(self, other: "Cluster") -> bool:
        """Return whether the two clusters have one field locked to different values."""
        return bool(self.locks and other.locks and clashing_locks([self.locks, other.locks]))


Strength = Callable[[Cluster, Cluster, Edge], float]


class Graph:
    """Clusters, which start as one for each record, and the edges between them."""

    def __init__(self, records: Iterable[int], pairs: Iterable[Pair]) -> None:
        self._first = {record: Cluster(record, [record], {}) for record in records}
        self._clusters = list(self._first.values())
        for pair in pairs:
            one, other = self._first[pair.left], self._first[pair.right]
            if not pair.direct:
                one.size = other.size = 1
            if other in one.edges:
                one.edges[other].add(Edge.of(pair))
            else:
                one.edges[other] = other.edges[one] = Edge.of(pair)

    def cluster_of(self, record: int) -> Cluster:
        """Return the cluster that a record is in now."""
        cluster = self._first[record]
        while cluster.merged_into:
            cluster = self._first[record] = cluster.merged_into
        return cluster

    def clusters(self) -> list[Cluster]:
        """Return the clusters as they are now, by id."""
        self._clusters = [cluster for cluster in self._clusters if not cluster.merged_into]
        return sorted(self._clusters, key=attrgetter("id"))

    def add_loaded(self, pairs: Iterable[Pair]) -> None:
        """Add the pairs that another engine scored to the edges between their clusters."""
        for pair in pairs:
            one, other = self.cluster_of(pair.left), self.cluster_of(pair.right)
            if one is not other:
                edge = one.edges[other] = other.edges[one] = one.edges.get(other) or Edge(pair)
                edge.loaded = min(edge.loaded or pair, pair, key=rank)

    def separate(self, one: Cluster, other: Cluster) -> None:
        """Note that a person said two clusters are different."""
        for cluster, stranger in ((one, other), (other, one)):
            if not isinstance(cluster.apart, set):
                cluster.apart = set()
            cluster.apart.add(stranger)

    def merge(self, one: Cluster, other: Cluster) -> tuple[Cluster, list[Cluster]]:
        """Merge two clusters. Return the result, and the neighbours whose edges to it changed."""
        # The smaller is folded into the larger, which keeps a huge cluster from costing its size squared.
        larger = len(one.edges) + len(one.members) - len(other.edges) - len(other.members)
        kept, gone = (one, other) if larger > 0 or (larger == 0 and one.id < other.id) else (other, one)
        kept.edges.pop(gone, None)
        gone.edges.pop(kept, None)
        for neighbour, edge in gone.edges.items():
            del neighbour.edges[gone]
            if neighbour in kept.edges:
                kept.edges[neighbour].add(edge)
            else:
                kept.edges[neighbour] = neighbour.edges[kept] = edge
        for stranger in gone.apart:
            stranger.apart -= {gone}
            self.separate(kept, stranger)
        changed = list(kept.edges if gone.vouched_for and not kept.vouched_for else gone.edges)
        kept.id = min(kept.id, gone.id)
        kept.members += gone.members
        kept.size += gone.size
        kept.locks += gone.locks
        if gone.places:
            kept.places |= gone.places
        kept.approved |= gone.approved
        kept.vouched_for |= gone.vouched_for
        if gone.found_in is not None and (kept.found_in is None or gone.found_in < kept.found_in):
            kept.found_in = gone.found_in
        if gone.sources:
            kept.sources = (kept.sources or Counter()) + gone.sources
        gone.merged_into, gone.edges = kept, {}
        return kept, changed

    def agglomerate(
        self,
        strength: Strength,
        at_least: float,
        accept: Callable[[Cluster, Cluster, Edge, float], bool],
        merged: Callable[[Cluster], None] = lambda cluster: None,
    ) -> None:
        """Merge the strongest edge that `accept` allows, again and again, down to `at_least`."""
        heap: list[tuple[float, float, int, int]] = []

        def offer(one: Cluster, other: Cluster, edge: Edge) -> None:
            value = strength(one, other, edge)
            if value >= at_least:
                heapq.heappush(heap, (-value, *rank(edge.best)))

        for one in self.clusters():
            for other, edge in one.edges.items():
                if one.id < other.id:
                    offer(one, other, edge)
        while heap:
            offered, _, left, right = heapq.heappop(heap)
            one, other = self.cluster_of(left), self.cluster_of(right)
            if one is other:
                continue
            edge = one.edges[other]
            value = strength(one, other, edge)
            if value < -offered:
                offer(one, other, edge)
            elif accept(one, other, edge, value):
                kept, changed = self.merge(one, other)
                merged(kept)
                for neighbour in changed:
                    offer(kept, neighbour, kept.edges[neighbour])


def rank(pair: Pair) -> tuple[float, int, int]:
    """Return a key that sorts the strongest pair first, and breaks ties the same way every time."""
    return -pair.weight, pair.left, pair.right
