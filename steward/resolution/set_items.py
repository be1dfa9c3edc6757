"""Review items that are set, and not worked out from pairs: those of clashes, and those that a hand-out was given."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from steward.model.clashes import CHANGED_SINCE, DISAGREE, OpenClash
from steward.model.decisions import Judgement, Verdict
from steward.model.entities import Entity, Item, Status
from steward.model.hand_outs import KeptItem
from steward.resolution.decisions import join, part
from steward.resolution.graph import Graph

_FIRST_IN_THE_QUEUE = 1e6


def still_kept(kept: Iterable[KeptItem], judgements: Sequence[Judgement]) -> list[KeptItem]:
    """Return the items that the recipient has not begun to answer."""
    last: dict[int, int] = {}
    for each in judgements if kept else ():
        if each.verdict != Verdict.LATER:
            last.update({record: max(each.action, last.get(record, 0)) for record in each.records})
    return [each for each in kept if all(last.get(record, 0) <= each.until for record in each.records)]


def hold_as_kept(graph: Graph, kept: Iterable[KeptItem]) -> None:
    """Join and part records as the main workspace had them, before the matcher has any say."""
    for each in kept:
        part(graph, [entity.members for entity in each.entities])
        for entity in each.entities:
            join(graph, entity.members)


def add_kept(kept: Iterable[KeptItem], items: dict[int, Item], entity_of: dict[int, Entity]) -> None:
    """Put in the items as the main workspace had them."""
    for each in kept:
        for given in each.entities:
            entity = entity_of[given.id]
            items.pop(entity.item or 0, None)
            entity.status, entity.suggested, entity.item = given.status, given.suggested, given.item
        if each.item:
            items[each.item.id] = replace(each.item, postponed=0)


def add_clashes(clashes: Iterable[OpenClash], items: dict[int, Item], entity_of: dict[int, Entity]) -> None:
    """Make one item of each clash's entities, with all that were in an item with any of them."""
    in_item: dict[int, dict[int, Entity]] = {}
    for entity in entity_of.values() if clashes else ():
        in_item.setdefault(entity.item or 0, {})[entity.id] = entity
    for clash in sorted(clashes, key=lambda each: (not each.is_changed, each.records)):
        entities = {entity_of[record].id: entity_of[record] for record in clash.records}
        (left, *others), earlier = sorted(entities), sorted({each.item for each in entities.values() if each.item})
        for entity in entities.values():
            entity.status = Status.REVIEW
        for key in earlier:
            entities |= in_item.pop(key)
            del items[key]
        reason, size = (
            CHANGED_SINCE if clash.is_changed else DISAGREE,
            sum(len(each.members) for each in entities.values()),
        )
        item = Item(min(entities), 0.5, reason, _FIRST_IN_THE_QUEUE, size, left, min(others, default=left))
        items[item.id], in_item[item.id] = item, entities
        for entity in entities.values():
            entity.item = item.id
