"""Entities and review items as a function of pairs, decisions and rules.

Records that no pair or decision connects never affect each other. So resolving one neighbourhood after a click gives
exactly what resolving the whole workspace would.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from steward.model.decisions import Judgement, Lock, Verdict
from steward.model.entities import BETWEEN_NAMES, Entity, Item, RecordState, Resolution, Status
from steward.model.link_clues import Relative
from steward.model.pairs import FROM_POINTER, Pair
from steward.resolution.decisions import apply_decisions
from steward.resolution.families import mark_families
from steward.resolution.graph import Graph
from steward.resolution.merging import Merger
from steward.resolution.questions import LARGEST_ITEM, Group, OpenEdge, QueueBuilder
from steward.rules import Matching

REPLACED = "someone else under the same id?"


@dataclass(frozen=True)
class Neighbourhood:
    """Some records, with every pair, judgement and lock that touches them and none that reaches outside."""

    records: Sequence[RecordState]
    pairs: Sequence[Pair]
    judgements: Sequence[Judgement]
    locks: Sequence[Lock]
    loaded: Sequence[Pair] = ()
    """Pairs that another engine scored. They join the graph after the merging, so they can only ask."""
    relatives: Sequence[Relative] = ()


def torn_records(around: Neighbourhood, rules: Matching) -> set[int]:
    """Return a record of each entity that fits two others which cannot be one."""
    return _merged(around, rules)[1].ambiguous


def _merged(around: Neighbourhood, rules: Matching) -> tuple[Graph, Merger]:
    graph = Graph((record.id for record in around.records), around.pairs)
    if rules.across_sources_only or rules.duplicate_free_sources:
        for state in around.records:
            graph.cluster_of(state.id).sources = Counter([state.source])
    apply_decisions(graph, around.judgements, around.locks)
    mark_families(graph, around.relatives)
    merger = Merger(graph, rules)
    if any(pair.step == FROM_POINTER for pair in around.pairs):
        merger.follow_pointers()
    merger.run()
    return graph, merger


def resolve(around: Neighbourhood, rules: Matching) -> Resolution:
    """Return the entities and review items that some records make."""
    graph, merger = _merged(around, rules)
    entities = _entities(graph, around)
    entity_of = {record: entity for entity in entities.values() for record in entity.members}

    graph.add_loaded(around.loaded)
    queue = QueueBuilder(graph, rules, merger)
    for guess in queue.best_guesses():
        # An approved entity is settled, so the guess goes by its id.
        leader = min(guess, key=lambda entity: (entities[entity].status != Status.APPROVED, entity))
        for guessed in guess:
            entities[guessed].suggested = leader
            _mark_for_review(entities[guessed])
    items = {item.id: item for group in queue.open_groups() for item in _items(group, entities, entity_of)}
    for record in _replaced_unanswered(around):
        entity = entity_of[record]
        entity.status, entity.item = Status.REVIEW, entity.item or entity.id
        item = items.setdefault(entity.item, Item(entity.id, 0.5, REPLACED, 1, len(entity.members), record, record))
        item.reason = REPLACED
    for judgement in around.judgements:
        if judgement.verdict == Verdict.LATER:
            for waiting in {entity_of[record].item for record in judgement.records}:
                if waiting:
                    items[waiting].postponed = max(items[waiting].postponed, judgement.id)
    _name_sources(items, entity_of, around.records)
    return Resolution(list(entities.values()), sorted(items.values(), key=lambda item: item.id))


def _entities(graph: Graph, around: Neighbourhood) -> dict[int, Entity]:
    never_matched = {record.id for record in around.records if not record.ever_matched}
    entities = {}
    for cluster in graph.clusters():
        if cluster.approved:
            status = Status.APPROVED
        elif len(cluster.members) > 1:
            status = Status.AUTO
        else:
            status = Status.UNMATCHED if cluster.id in never_matched else Status.SINGLE
        entities[cluster.id] = Entity(cluster.id, tuple(sorted(cluster.members)), status, cluster.id)
    return entities


def _mark_for_review(entity: Entity) -> None:
    if entity.status != Status.APPROVED:
        entity.status = Status.REVIEW


def _items(group: Group, entities: dict[int, Entity], entity_of: dict[int, Entity]) -> Iterator[Item]:
    """Yield one item for a group, or one for each part of a large group. The rest is asked as those are answered."""
    part_of = {entity: position // LARGEST_ITEM for position, entity in enumerate(group.entities)}
    edges_in: dict[int, list[OpenEdge]] = {}
    for edge in group.edges:
        one, other = (part_of[entity_of[record].id] for record in edge.pair[:2])
        if one == other:
            edges_in.setdefault(one, []).append(edge)
    for part, edges in edges_in.items():
        members = [entities[entity] for entity in group.entities[part * LARGEST_ITEM : (part + 1) * LARGEST_ITEM]]
        weakest = min(edges)
        item = Item(
            id=min(entity.id for entity in members),
            probability=round(weakest.probability, 4),
            reason=weakest.reason,
            priority=round(sum(edge.gain for edge in edges), 4),
            records=sum(len(entity.members) for entity in members),
            left=weakest.pair.left,
            right=weakest.pair.right,
        )
        for entity in members:
            entity.item = item.id
            _mark_for_review(entity)
        yield item


def _name_sources(items: dict[int, Item], entity_of: dict[int, Entity], records: Sequence[RecordState]) -> None:
    names: dict[int, set[str]] = {item: set() for item in items}
    for record in records:
        if item := entity_of[record.id].item:
            names[item].add(record.source)
    for item, sources in names.items():
        items[item].sources = BETWEEN_NAMES.join(["", *sorted(sorted(sources), key=str.casefold), ""])


def _replaced_unanswered(around: Neighbourhood) -> list[int]:
    replaced = {record.id: record.replaced_in for record in around.records if record.replaced_in}
    for judgement in around.judgements if replaced else ():
        if judgement.verdict != Verdict.LATER:
            for record in judgement.records:
                if judgement.action > replaced.get(record, judgement.action):
                    del replaced[record]
    return sorted(replaced)
