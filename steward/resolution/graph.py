"""Clusters of records and the links between them, merged strongest first."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from operator import attrgetter

from steward.model.decisions import Lock, locks_in_force
from steward.model.pairs import Caution, Pair, probability

SCALE = 1_000_000
"""Probabilities are summed as integers, so that no result depends on the order of the sum."""
_SURE_ENOUGH_TO_SETTLE = 0.9 * SCALE


@dataclass(slots=True, eq=False)
class Edge:
    """What all the pairs between two clusters come to."""

    best: Pair
    likely: int = 0
    solid: int = 0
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
        if pair.direct:
            return cls(pair, direct=(pair,))
        likely = round(probability(pair.weight) * SCALE)
        solid = 0 if pair.caution else likely
        settles = pair.settles if likely >= _SURE_ENOUGH_TO_SETTLE else 0
        return cls(pair, likely, solid, 1, pair.doubts, settles, pair if pair.caution == Caution.CONFLICT else None)

    @property
    def is_doubted(self) -> bool:
        return bool(self.doubts & ~self.settles)

    def add(self, other: "Edge") -> None:
        if other.best.weight >= self.best.weight and rank(other.best) < rank(self.best):
            self.best = other.best
        self.likely += other.likely
        if other.solid > self.solid:
            self.solid = other.solid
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
    id: int
    """Its oldest record."""
    members: list[int]
    links: dict["Cluster", Edge]
    size: int = 0
    """How many of its records have pairs to average over."""
    apart: frozenset["Cluster"] | set["Cluster"] = frozenset()
    """The clusters that a person said are different."""
    locks: tuple[Lock, ...] = ()
    sources: Counter[str] | None = None
    """Kept only where a rule about sources needs them."""
    approved: bool = False
    found_in: int | None = None
    """The first step that merged anything into it."""
    merged_into: "Cluster | None" = None

    def clashes_with(self, other: "Cluster") -> bool:
        if not (self.locks and other.locks):
            return False
        theirs = locks_in_force(other.locks)
        return any(theirs.get(name, lock).value != lock.value for name, lock in locks_in_force(self.locks).items())


Strength = Callable[[Cluster, Cluster, Edge], float]


class Graph:
    def __init__(self, records: Iterable[int], pairs: Iterable[Pair]) -> None:
        self._first = {record: Cluster(record, [record], {}) for record in records}
        self._clusters = list(self._first.values())
        for pair in pairs:
            one, other = self._first[pair.left], self._first[pair.right]
            if not pair.direct:
                one.size = other.size = 1
            if other in one.links:
                one.links[other].add(Edge.of(pair))
            else:
                one.links[other] = other.links[one] = Edge.of(pair)

    def cluster_of(self, record: int) -> Cluster:
        cluster = self._first[record]
        while cluster.merged_into:
            cluster = self._first[record] = cluster.merged_into
        return cluster

    def clusters(self) -> list[Cluster]:
        self._clusters = [cluster for cluster in self._clusters if not cluster.merged_into]
        return sorted(self._clusters, key=attrgetter("id"))

    def add_loaded(self, pairs: Iterable[Pair]) -> None:
        for pair in pairs:
            one, other = self.cluster_of(pair.left), self.cluster_of(pair.right)
            if one is not other:
                link = one.links[other] = other.links[one] = one.links.get(other) or Edge(pair)
                link.loaded = min(link.loaded or pair, pair, key=rank)

    def separate(self, one: Cluster, other: Cluster) -> None:
        for cluster, stranger in ((one, other), (other, one)):
            if not isinstance(cluster.apart, set):
                cluster.apart = set()
            cluster.apart.add(stranger)

    def merge(self, one: Cluster, other: Cluster) -> tuple[Cluster, list[Cluster]]:
        """Returns the merged cluster, and the neighbours whose links to it changed."""
        # The smaller is folded into the larger, which keeps a huge cluster from costing its size squared.
        larger = len(one.links) + len(one.members) - len(other.links) - len(other.members)
        kept, gone = (one, other) if larger > 0 or (larger == 0 and one.id < other.id) else (other, one)
        kept.links.pop(gone, None)
        gone.links.pop(kept, None)
        for neighbour, link in gone.links.items():
            del neighbour.links[gone]
            if neighbour in kept.links:
                kept.links[neighbour].add(link)
            else:
                kept.links[neighbour] = neighbour.links[kept] = link
        for stranger in gone.apart:
            stranger.apart -= {gone}
            self.separate(kept, stranger)
        changed = list(kept.links if gone.approved and not kept.approved else gone.links)
        kept.id = min(kept.id, gone.id)
        kept.members += gone.members
        kept.size += gone.size
        kept.locks += gone.locks
        kept.approved |= gone.approved
        if gone.found_in is not None and (kept.found_in is None or gone.found_in < kept.found_in):
            kept.found_in = gone.found_in
        if gone.sources:
            kept.sources = (kept.sources or Counter()) + gone.sources
        gone.merged_into, gone.links = kept, {}
        return kept, changed

    def agglomerate(
        self,
        strength: Strength,
        at_least: float,
        accept: Callable[[Cluster, Cluster, Edge, float], bool],
        merged: Callable[[Cluster], None] = lambda cluster: None,
    ) -> None:
        """Merge the strongest link that `accept` allows, again and again, down to `at_least`."""
        heap: list[tuple[float, float, int, int]] = []

        def offer(one: Cluster, other: Cluster, link: Edge) -> None:
            value = strength(one, other, link)
            if value >= at_least:
                heapq.heappush(heap, (-value, *rank(link.best)))

        for one in self.clusters():
            for other, link in one.links.items():
                if one.id < other.id:
                    offer(one, other, link)
        while heap:
            offered, _, left, right = heapq.heappop(heap)
            one, other = self.cluster_of(left), self.cluster_of(right)
            if one is other:
                continue
            link = one.links[other]
            value = strength(one, other, link)
            if value < -offered:
                offer(one, other, link)
            elif accept(one, other, link, value):
                kept, changed = self.merge(one, other)
                merged(kept)
                for neighbour in changed:
                    offer(kept, neighbour, kept.links[neighbour])


def rank(pair: Pair) -> tuple[float, int, int]:
    """Sorts the strongest pair first, and breaks ties the same way every time."""
    return -pair.weight, pair.left, pair.right
