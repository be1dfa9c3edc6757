"""Locks and links that contradict each other, and those whose records changed before they were handed in."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from typing import Generic, TypeVar

from steward.model.clashes import About, Decisions, LockChange, OpenClash, Origin, Suspensions, in_order
from steward.model.decisions import Judgement
from steward.model.entity_links import LinkDecision
from steward.resolution.clashing_groups import graph_of, newest_changes, newest_locks
from steward.resolution.decisions import join

T = TypeVar("T", LockChange, LinkDecision)


class _Clashes(ABC, Generic[T]):
    """Finds what to suspend among connected decisions of one sort, and adds it to `found`."""

    about: About

    def __init__(self, decisions: Decisions, found: Suspensions, standing: Sequence[Judgement]) -> None:
        self._decisions, self._found, self._standing = decisions, found, standing

    @abstractmethod
    def _records(self, each: T) -> Sequence[int]:
        """Return the records that a decision is about, its own first."""

    @abstractmethod
    def _differ(self, one: T, other: T) -> bool:
        """Return whether two decisions cannot both hold."""

    @abstractmethod
    def _replaces(self, later: T, earlier: T) -> bool:
        """Return whether a decision takes the place of an earlier one."""

    def _origin(self, each: T | Judgement) -> Origin:
        return self._decisions.origins[each.action]

    def _knows(self, one: T | Judgement, other: T) -> bool:
        return self._origin(one).knows(self._origin(other))

    def _is_changed(self, each: T) -> bool:
        return not self._origin(each).changed.isdisjoint(self._records(each))

    def _settle(self, rivals: Sequence[T], records: Collection[int]) -> set[int]:
        """Suspend among the decisions on one value of an entity's `records`. Return the suspended actions."""
        clashing: list[Sequence[T]] = [
            (one, other)
            for one, other in combinations(rivals, 2)
            if self._origin(one).is_unaware_of(self._origin(other))
            and self._differ(one, other)
            and self._is_last_word(one, other, rivals)
            and self._is_last_word(other, one, rivals)
        ]
        # Those that they replaced go too, or else one author's earlier choice would win.
        sides = {self._origin(each) for two in clashing for each in two}
        suspended = {each.action for each in rivals if any(map(self._origin(each).is_unaware_of, sides))}
        stale = [each for each in rivals if self._is_changed(each)]
        if waiting := [each for two in clashing if not self._is_answered(two, rivals, records) for each in two]:
            self._open(waiting)
        elif waiting := [each for each in stale if not self._is_answered([each], rivals, records)]:
            self._open(waiting, is_changed=True)
        return suspended.union(each.action for each in stale)

    def _is_last_word(self, one: T, other: T, rivals: Sequence[T]) -> bool:
        """Return whether nobody replaced a decision before they had seen the other."""
        return not any(
            each.action != one.action
            and self._knows(each, one)
            and not self._knows(each, other)
            and self._replaces(each, one)
            for each in rivals
        )

    def _is_answered(self, waiting: Sequence[T], rivals: Sequence[T], records: Collection[int]) -> bool:
        """Return whether someone who saw them all has since decided the value, or the entity."""
        blind = {self._origin(each).file for each in waiting if self._is_changed(each)}
        answers: list[T | Judgement] = [each for each in rivals if not self._is_changed(each)]
        answers += [each for each in self._standing if not set(records).isdisjoint(each.records)]
        return any(
            self._origin(answer).file not in blind
            and all(answer.action != each.action and self._knows(answer, each) for each in waiting)
            for answer in answers
        )

    def _suspend(self, each: T) -> None:
        self._found.parts.add((self.about, each.id, self._records(each)[0]))

    def _open(self, waiting: Sequence[T], is_changed: bool = False) -> None:
        records = in_order(self._records(each)[0] for each in waiting)
        parts = tuple(sorted({(self.about, each.id) for each in waiting}))
        self._found.clashes.append(OpenClash(self.about, is_changed, records, parts))


class LockClashes(_Clashes[LockChange]):
    """Finds the locks, and the choices of a survivor, to suspend."""

    about = "lock"

    def find(self) -> None:
        """Suspend the changes that disagree on a field of one entity, and those whose records had changed."""
        changes = self._decisions.locks
        graph = graph_of(self._decisions, self._standing)
        origins = self._decisions.origins
        for lock in sorted(newest_locks(self._decisions), key=lambda each: (-origins[each.action].after, -each.id)):
            join(graph, lock.holds)
        # An edit releases the old lock before it sets the new one, and that release says nothing of its own.
        setting = {(each.action, each.field) for each in changes if each.value is not None}
        rivals = defaultdict(list)
        for each in changes:
            if each.value is not None or (each.action, each.field) not in setting:
                rivals[graph.cluster_of(each.record), each.field].append(each)
        suspended = {
            (action, field)
            for (cluster, field), found in rivals.items()
            for action in self._settle(found, cluster.members)
        }
        standing = [each for each in changes if (each.action, each.field) not in suspended]
        for each in {*changes}.difference(standing).union(self._arrived_too_late(standing)):
            self._suspend(each)

    def _arrived_too_late(self, standing: Sequence[LockChange]) -> list[LockChange]:
        """Return the changes that agree with another on the same record, and would hide it only by arriving later."""
        newest = sorted(
            newest_changes(self._decisions, standing),
            key=lambda each: (each.value is not None, self._origin(each).after, each.id),
        )
        counting = {(each.record, each.field): each.id for each in newest}
        return [each for each in standing if each.id > counting[each.record, each.field]]

    def _records(self, each: LockChange) -> Sequence[int]:
        return each.records

    def _differ(self, one: LockChange, other: LockChange) -> bool:
        return one.value != other.value

    def _replaces(self, later: LockChange, earlier: LockChange) -> bool:
        return later.value is not None or later.record == earlier.record


class LinkClashes(_Clashes[LinkDecision]):
    """Finds the yeses and noes to links to suspend."""

    about = "link"

    def find(self, cycles: Mapping[int, Sequence[LinkDecision]]) -> None:
        """Suspend the decisions that disagree on an account or parent, close a cycle, or had their records changed."""
        graph, rivals = graph_of(self._decisions, ()), defaultdict(list)
        for each in self._decisions.links:
            join(graph, self._records(each))
        for each in self._decisions.links:
            rivals[graph.cluster_of(each.from_record)].append(each)
        # Choosing a parent also keeps the two apart, and falls if that does.
        with_their_judgements = {each.action for each in self._decisions.judgements if each not in self._standing}
        for cluster, found in rivals.items():
            suspended = self._settle(found, cluster.members) | with_their_judgements
            for each in found:
                if each.action in suspended or each.id in cycles:
                    self._suspend(each)
                if each.id in cycles and not self._is_answered([each], [], cluster.members):
                    parts = tuple(sorted((self.about, other.id) for other in cycles[each.id]))
                    self._found.clashes.append(OpenClash(self.about, False, (each.from_record,), parts))

    @staticmethod
    def cycles(decisions: Decisions) -> dict[int, Sequence[LinkDecision]]:
        """Return, by id, each link that with others made unaware of it would make a company its own ancestor."""
        parent: dict[int, LinkDecision] = {}
        for each in sorted(decisions.links, key=lambda each: (decisions.origins[each.action].after, each.id)):
            if each.is_yes:
                parent.update(dict.fromkeys((each.from_record, *each.holds), each))
            elif (link := parent.get(each.from_record)) and link.to_record == each.to_record:
                del parent[each.from_record]
        found: dict[int, Sequence[LinkDecision]] = {}
        for start in parent.values():
            path = [start]
            while (link := parent.get(path[-1].to_record)) and link not in path:
                path.append(link)
            if link is start:
                unaware = decisions.unaware([each.action for each in path])
                found.update({each.id: path for each in path if each.action in unaware})
        return found

    def _records(self, each: LinkDecision) -> Sequence[int]:
        return each.from_record, *each.holds

    def _is_changed(self, each: LinkDecision) -> bool:
        return not self._origin(each).changed.isdisjoint([*self._records(each), each.to_record])

    def _differ(self, one: LinkDecision, other: LinkDecision) -> bool:
        if one.is_yes and other.is_yes:
            return not self._have_one_target(one, other)
        return one.is_yes != other.is_yes and self._have_one_target(one, other)

    def _replaces(self, later: LinkDecision, earlier: LinkDecision) -> bool:
        return (later.is_yes and earlier.is_yes) or self._have_one_target(later, earlier)

    def _have_one_target(self, one: LinkDecision, other: LinkDecision) -> bool:
        handed_as, targets = self._decisions.handed_as, (one.to_record, other.to_record)
        hand_outs = (self._origin(each).hand_out for each in (one, other))
        return any(len({handed_as.get((each, target), target) for target in targets}) == 1 for each in hand_outs)
