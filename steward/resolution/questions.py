"""What is left for a person: the matcher's best guess, and the review items."""

from dataclasses import dataclass, field
from typing import NamedTuple

from steward.model.pairs import FROM_IMPORT, Caution, Pair, probability, probability_despite
from steward.resolution.graph import Cluster, Edge, Graph
from steward.resolution.merging import Merger
from steward.rules import LearnedStep, Matching

BEST_GUESS_AT = 0.3
_DESPITE_A_CONFLICT = 0.99
LARGEST_ITEM = 8
"""In entities. Unlikely ones join an item only while it stays within `_LARGEST_UNLIKELY_ITEM`."""
_LARGEST_UNLIKELY_ITEM = 4


class OpenEdge(NamedTuple):
    """An edge between two entities that a person must decide."""

    probability: float
    pair: Pair
    reason: str
    gain: float
    """How many true pairs of records an answer is expected to bring together."""


@dataclass
class Group:
    """Entities that may be one, each likely to be near its best match in the list."""

    entities: list[int]
    edges: list[OpenEdge] = field(default_factory=list)


class QueueBuilder:
    """Goes on merging the graph past what is sure, and notes each edge that it crosses as a question."""

    def __init__(self, graph: Graph, rules: Matching, merger: Merger) -> None:
        self._graph, self._rules, self._merger = graph, rules, merger
        self._learned = rules.learned
        self._ambiguous = {graph.cluster_of(record).id for record in merger.ambiguous}
        self._found_in = {
            record: cluster.found_in
            for cluster in graph.clusters()
            if cluster.found_in is not None and len(rules.steps) > 1
            for record in cluster.members
        }
        self._groups: dict[int, Group] = {}
        self._lowest = self._learned.review_at if self._learned else 0.01

    def best_guesses(self) -> list[list[int]]:
        """Join the entities that are probably one, and return the ids in each such group. Call it first."""
        self._graph.agglomerate(self._strength, max(BEST_GUESS_AT, self._lowest), self._accept_guess)
        return [list(group.entities) for group in self._groups.values()]

    def open_groups(self) -> list[Group]:
        """Join the less likely entities too, and return every group to ask about."""
        self._graph.agglomerate(self._strength, self._lowest, self._accept_unlikely)
        return list(self._groups.values())

    def _strength(self, one: Cluster, other: Cluster, edge: Edge) -> float:
        own = self._own_strength(one, other, edge)
        return max(own, probability(edge.loaded.weight)) if edge.loaded else own

    def _own_strength(self, one: Cluster, other: Cluster, edge: Edge) -> float:
        by_model = self._merger.likelihood(one, other, edge)
        pair = self._open_direct(edge)
        if pair is None:
            return by_model
        by_rule = pair.step != FROM_IMPORT and not self._is_learned(pair)
        return max(by_model, probability(pair.weight), self._lowest if by_rule else 0)

    def _open_direct(self, edge: Edge) -> Pair | None:
        """Return the first direct pair that still asks. A rule does not reopen entities that earlier steps found."""
        for pair in edge.direct:
            found = [self._found_in.get(record, pair.step) < pair.step for record in pair[:2]]
            if self._is_learned(pair) or not all(found):
                return pair
        return None

    def _is_learned(self, pair: Pair) -> bool:
        return pair.step >= 0 and isinstance(self._rules.steps[pair.step], LearnedStep)

    def _accept_guess(self, one: Cluster, other: Cluster, edge: Edge, strength: float) -> bool:
        if edge.conflict and (strength < _DESPITE_A_CONFLICT or _best_pair_probability(edge) < BEST_GUESS_AT):
            return False
        return self._join(one, other, edge, strength)

    def _accept_unlikely(self, one: Cluster, other: Cluster, edge: Edge, strength: float) -> bool:
        entities = len(self._group_of(one).entities) + len(self._group_of(other).entities)
        return entities <= _LARGEST_UNLIKELY_ITEM and self._join(one, other, edge, strength)

    def _join(self, one: Cluster, other: Cluster, edge: Edge, strength: float) -> bool:
        if self._merger.is_ruled_out(one, other):
            return False
        group, smaller = sorted(map(self._group_of, (one, other)), key=lambda group: -len(group.entities))
        pair = self._open_direct(edge) or edge.best
        if edge.loaded and pair.step != FROM_IMPORT and strength > self._own_strength(one, other, edge):
            pair = edge.loaded
        gain = strength * len(one.members) * len(other.members)
        shown = _best_pair_probability(edge) if pair is edge.best and edge.pairs and not pair.direct else strength
        if len(group.entities) > 1 and edge.is_doubted and edge.best.caution == Caution.THIN:
            # "M. Holt" fits Maya and Megan, who differ. The best pair says nothing of whether all three are one.
            shown = min(shown, strength)
        group.edges += [*smaller.edges, OpenEdge(shown, pair, self._reason(one, other, edge, pair), gain)]
        group.entities += smaller.entities
        self._groups.pop(max(one.id, other.id), None)
        self._groups[min(one.id, other.id)] = group
        return True

    def _group_of(self, cluster: Cluster) -> Group:
        return self._groups.get(cluster.id) or Group([cluster.id])

    def _reason(self, one: Cluster, other: Cluster, edge: Edge, pair: Pair) -> str:
        if one.clashes_with(other):
            return "locked values clash"
        if one.is_related_to(other):
            return "in one family of companies"
        if edge.conflict:
            return edge.conflict.reason
        if one.id in self._ambiguous or other.id in self._ambiguous:
            return "fits more than one"
        return "approved separately" if one.approved and other.approved else pair.reason


def _best_pair_probability(edge: Edge) -> float:
    """Return the best pair's probability, capped by the edge's gravest caution. The average would understate it."""
    gravest = Caution.CONFLICT if edge.conflict else Caution.DOUBT if edge.is_doubted else edge.best.caution
    standing = 0 if edge.best.doubts & edge.settles else edge.best.doubts
    return probability_despite(edge.best.weight, gravest, standing)
