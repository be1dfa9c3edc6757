"""A file's rows in groups that are surely one, each with the stored entities that it is, or may be."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from steward.model.entities import Entity
from steward.model.pairs import Pair
from steward.rules import LearnedStep, Matching
from steward.support.wording import joined
from steward.workspace.exports.lookup.placing import Placement


@dataclass
class Candidate:
    """A stored entity that some rows are, or may be."""

    entity: Entity
    pair: Pair | None
    """The best pair of one of its records and a row. None if only others connect them."""
    doubt: str = ""
    """Why an import would ask about it."""
    evidence: str = ""
    """A few words on what they share."""


@dataclass
class RowGroup:
    """The rows that would merge unseen, by their positions in the file."""

    rows: list[int]
    same: list[Candidate] = field(default_factory=list)
    """What they would merge with, oldest first. A row can show that two entities are one."""
    possible: list[Candidate] = field(default_factory=list)
    """What an import would ask about, the likeliest first."""
    alike_rows: list[int] = field(default_factory=list)
    """The file's other rows that it would ask about."""


def row_groups(placement: Placement, first: int, stored: Sequence[Entity]) -> list[RowGroup]:
    """Return the groups in the file's order. `first` is the first row's id; `stored` are the entities placed."""
    entity_of = {record: each for each in stored for record in each.members}
    asked_with: dict[tuple[str, int], list[Entity]] = defaultdict(list)
    for each in placement.resolution.entities:
        for question in _questions_of(each):
            asked_with[question].append(each)
    pairs_of, doubts = defaultdict(list), {item.id: item.reason for item in placement.resolution.items}
    for pair in placement.pairs:
        if pair.left < first:
            pairs_of[pair.right].append(pair)
    groups = []
    for each in placement.resolution.entities:
        if not (rows := [record for record in each.members if record >= first]):
            continue
        pairs = sorted((pair for row in rows for pair in pairs_of[row]), key=lambda pair: pair.weight)
        best = {entity_of[pair.left].id: pair for pair in pairs}
        others = {record for question in _questions_of(each) for one in asked_with[question] for record in one.members}
        same = _entities_among(each.members, entity_of)
        doubt = doubts.get(each.item or 0, "")
        possible = [
            Candidate(entity, best.get(entity.id), doubt)
            for entity in _entities_among(sorted(others), entity_of)
            if entity not in same
        ]
        groups.append(
            RowGroup(
                [row - first for row in rows],
                [Candidate(entity, best.get(entity.id)) for entity in same],
                sorted(possible, key=lambda one: -one.pair.weight if one.pair else math.inf),
                sorted(record - first for record in others.difference(rows) if record >= first),
            )
        )
    _add_evidence([each for group in groups for each in (*group.same, *group.possible)], placement)
    return sorted(groups, key=lambda group: group.rows)


def _questions_of(entity: Entity) -> list[tuple[str, int]]:
    """Return what it shares with its possible duplicates: a review item, or the matcher's best guess."""
    return [("guess", entity.suggested), *([("item", entity.item)] if entity.item else [])]


def _entities_among(records: Sequence[int], entity_of: Mapping[int, Entity]) -> list[Entity]:
    found = {entity_of[record].id: entity_of[record] for record in records if record in entity_of}
    return [found[key] for key in sorted(found)]


def _add_evidence(candidates: Sequence[Candidate], placement: Placement) -> None:
    from steward.matching.agreements import agreements

    paired = [(each, each.pair) for each in candidates if each.pair]
    shared = agreements(placement.cleaned, [(pair.left, pair.right) for _, pair in paired])
    for (candidate, pair), fields in zip(paired, shared, strict=True):
        candidate.evidence = _evidence(pair, fields, placement.scoring.settings.rules)


def _evidence(pair: Pair, fields: list[str], rules: Matching) -> str:
    step = rules.steps[pair.step]
    by_rule = [] if isinstance(step, LearnedStep) else [f"your rule “{step.name}”"]
    return "; ".join([*by_rule, *([f"same {joined(fields)}"] if fields else [])]) or "similar details"
