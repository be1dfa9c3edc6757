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
"""In entities. Long shots join an item only while it stays within `_ROOM_FOR_LONG_SHOTS`."""
_ROOM_FOR_LONG_SHOTS = 4


class Doubt(NamedTuple):
    """One undecided link."""

    probability: float
    pair: Pair
    reason: str
    gain: float
    """How many true pairs of records an answer is expected to bring together."""


@dataclass
class Group:
    """Entities that may be one, each likely to be near its best match in the list."""

    entities: list[int]
    doubts: list[Doubt] = field(default_factory=list)


class QueueBuilder:
    """Goes on merging the graph past what is sure, and notes each such link as a doubt."""

    def __init__(self, graph: Graph, rules: Matching, merger: Merger) -> None:
        self._graph, self._rules, self._merger = graph, rules, merger
        self._learned = rules.learned
        self._torn = {graph.cluster_of(record).id for record in merger.torn}
        self._found_in = {
            record: cluster.found_in
            for cluster in graph.clusters()
            if cluster.found_in is not None and len(rules.steps) > 1
            for record in cluster.members
        }
        self._groups: dict[int, Group] = {}
        self._lowest = self._learned.review_at if self._learned else 0.01

    def best_guesses(self) -> list[list[int]]:
        self._graph.agglomerate(self._strength, max(BEST_GUESS_AT, self._lowest), self._accept_guess)
        return [list(group.entities) for group in self._groups.values()]

    def open_groups(self) -> list[Group]:
        self._graph.agglomerate(self._strength, self._lowest, self._accept_long_shot)
        return list(self._groups.values())

    def _strength(self, one: Cluster, other: Cluster, link: Edge) -> float:
        own = self._own_strength(one, other, link)
        return max(own, probability(link.loaded.weight)) if link.loaded else own

    def _own_strength(self, one: Cluster, other: Cluster, link: Edge) -> float:
        by_model = self._merger.likelihood(one, other, link)
        pair = self._open_direct(link)
        if pair is None:
            return by_model
        by_rule = pair.step != FROM_IMPORT and not self._is_learned(pair)
        return max(by_model, probability(pair.weight), self._lowest if by_rule else 0)

    def _open_direct(self, link: Edge) -> Pair | None:
        """The first direct pair that still asks. A rule does not reopen two entities that earlier steps found."""
        for pair in link.direct:
            found = [self._found_in.get(record, pair.step) < pair.step for record in pair[:2]]
            if self._is_learned(pair) or not all(found):
                return pair
        return None

    def _is_learned(self, pair: Pair) -> bool:
        return pair.step != FROM_IMPORT and isinstance(self._rules.steps[pair.step], LearnedStep)

    def _accept_guess(self, one: Cluster, other: Cluster, link: Edge, strength: float) -> bool:
        if link.conflict and (strength < _DESPITE_A_CONFLICT or _of_the_best_pair(link) < BEST_GUESS_AT):
            return False
        return self._join(one, other, link, strength)

    def _accept_long_shot(self, one: Cluster, other: Cluster, link: Edge, strength: float) -> bool:
        entities = len(self._group_of(one).entities) + len(self._group_of(other).entities)
        return entities <= _ROOM_FOR_LONG_SHOTS and self._join(one, other, link, strength)

    def _join(self, one: Cluster, other: Cluster, link: Edge, strength: float) -> bool:
        if self._merger.is_ruled_out(one, other):
            return False
        group, smaller = sorted(map(self._group_of, (one, other)), key=lambda group: -len(group.entities))
        pair = self._open_direct(link) or link.best
        if link.loaded and pair.step != FROM_IMPORT and strength > self._own_strength(one, other, link):
            pair = link.loaded
        gain = strength * len(one.members) * len(other.members)
        shown = _of_the_best_pair(link) if pair is link.best and link.pairs and not pair.direct else strength
        group.doubts += [*smaller.doubts, Doubt(shown, pair, self._reason(one, other, link, pair), gain)]
        group.entities += smaller.entities
        self._groups.pop(max(one.id, other.id), None)
        self._groups[min(one.id, other.id)] = group
        return True

    def _group_of(self, cluster: Cluster) -> Group:
        return self._groups.get(cluster.id) or Group([cluster.id])

    def _reason(self, one: Cluster, other: Cluster, link: Edge, pair: Pair) -> str:
        if one.clashes_with(other):
            return "locked values clash"
        if link.conflict:
            return link.conflict.reason
        if one.id in self._torn or other.id in self._torn:
            return "fits more than one"
        return "approved separately" if one.approved and other.approved else pair.reason


def _of_the_best_pair(link: Edge) -> float:
    """The average would understate the chance, as most pairs between two entities lack the deciding field."""
    gravest = Caution.CONFLICT if link.conflict else Caution.DOUBT if link.is_doubted else link.best.caution
    return probability_despite(link.best.weight, gravest)
