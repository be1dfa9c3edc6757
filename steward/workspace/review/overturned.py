"""The decisions that another steward contradicted or undid: who is the same, locked values, survivors and links."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from steward.model.actions import ActionType
from steward.model.clashes import About
from steward.model.decisions import Judgement, contradicts
from steward.model.stewards import Stewards
from steward.store import Store
from steward.workspace.review.standing import Judgements, replaces

_NOT_ANSWERS = (ActionType.LATER, ActionType.FLAG, ActionType.BULK_APPROVAL)


@dataclass(frozen=True)
class Overturned:
    """A decision that another steward contradicted or undid."""

    action: int
    decided_by: str
    overturned_in: int
    overturned_by: str
    records: tuple[int, ...]


class _Said(NamedTuple):
    """A yes or no to one value of an entity: a locked value, its survivor, or the company that it is linked to."""

    action: int
    value: str | int | None
    """None is an unlocked value."""
    is_yes: bool
    is_suspended: bool

    def contradicts(self, other: "_Said") -> bool:
        if self.is_yes and other.is_yes:
            return self.value != other.value
        return self.is_yes != other.is_yes and self.value == other.value

    def repeats(self, other: "_Said") -> bool:
        return (self.value, self.is_yes) == (other.value, other.is_yes)


T = TypeVar("T", Judgement, _Said)
_Against = tuple[int, list[int], tuple[int, ...]]
"""An action, the later ones that contradict what it decided, and the records that this was about."""


def overturned(store: Store, stewards: Stewards) -> list[Overturned]:
    """Return those on one kind's records. An author who contradicted their own decision was not overturned."""
    contradicted = [each for each in (*_on_groups(store), *_on_values(store)) if each[1]]
    actions = store.log.numbered({number for action, later, _ in contradicted for number in (action, *later)})
    by = {number: stewards.behind(each) for number, each in actions.items()}
    found = [
        Overturned(action, by[action], later[-1], by[later[-1]], records)
        for action, later, records in contradicted
        if by[action] not in map(by.get, later)
    ]
    for undo, target in store.log.undos_after():
        author, undoer = stewards.behind(target), stewards.behind(undo)
        if author != undoer and target.type not in _NOT_ANSWERS:
            found += [Overturned(target.id, author, undo.id, undoer, each) for each in _decided_by(store, target.id)]
    return _once_each(found)


def _against(
    earlier: T, later: Sequence[T], differs: Callable[[T, T], bool], puts_back: Callable[[T, T], bool]
) -> list[int]:
    """Return the actions that contradict a decision, or none if it was put back since, as in settling a clash."""
    against = [each for each in later if differs(each, earlier)]
    if against and any(puts_back(each, earlier) for each in later[later.index(against[-1]) + 1 :]):
        return []
    return [each.action for each in against]


def _on_groups(store: Store) -> Iterator[_Against]:
    for each, _, later in Judgements(store, None):
        yield each.action, _against(each, later, contradicts, replaces), tuple(each.records)


def _on_values(store: Store) -> Iterator[_Against]:
    for (records, _), said in _said_of_each_value(store).items():
        for position, each in enumerate(said):
            later = [other for other in said[position + 1 :] if not other.is_suspended]
            if each.value is not None:
                yield each.action, _against(each, later, _Said.contradicts, _Said.repeats), records


def _said_of_each_value(store: Store) -> dict[tuple[tuple[int, ...], str], list[_Said]]:
    """Return, by an entity's records and a field or "" for its link, what was said of it, oldest first."""
    stored = store.suspensions
    entities = store.derived.entities_of(stored.records_decided_again())
    decisions = stored.decisions_on([record for each in entities for record in each.members])
    entities += store.derived.entities_of({each.to_record for each in decisions.links})
    entity_of = {record: each for each in entities for record in each.members}
    sorts: tuple[About, ...] = ("lock", "link")
    locks, links = map(stored.suspended_ids, sorts)
    found = defaultdict(list)
    # An edit releases the old lock before it sets the new one, so only an action's last change says anything.
    last = {(e.action, entity_of[e.record].members, e.field): e for e in decisions.locks if e.record in entity_of}
    for (action, records, field), lock in last.items():
        found[records, field].append(_Said(action, lock.value, True, lock.id in locks))
    for link in decisions.links:
        if link.from_record in entity_of and link.to_record in entity_of:
            said = _Said(link.action, entity_of[link.to_record].id, link.is_yes, link.id in links)
            found[entity_of[link.from_record].members, ""].append(said)
    return {key: sorted(said, key=lambda each: decisions.origins[each.action].after) for key, said in found.items()}


def _decided_by(store: Store, action: int) -> list[tuple[int, ...]]:
    """Return the records of this kind that each of an action's decisions was about."""
    groups = [tuple(each.records) for each in store.log.judgements_of(action)]
    locked = [each.record for each in store.suspensions.lock_changes("action_id", [action]) if each.value is not None]
    linked = [each.from_record for each in store.suspensions.links("action_id", [action])]
    groups += [each.members for each in store.derived.entities_of([*locked, *linked])]
    own = set(store.scope.among([record for each in groups for record in each]))
    return [each for each in groups if not own.isdisjoint(each)]


def _once_each(found: Sequence[Overturned]) -> list[Overturned]:
    """Keep one for each action and entity, since a choice of parent, say, both links two and keeps them apart."""
    kept, seen = [], set[tuple[int, int]]()
    for each in found:
        if seen.isdisjoint(about := {(each.action, record) for record in each.records}):
            kept.append(each)
        seen |= about
    return kept
