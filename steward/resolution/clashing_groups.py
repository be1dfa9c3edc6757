"""Judgements that cannot all hold, and those whose records changed before they were handed in."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import combinations, product

from steward.model.clashes import About, Decisions, LockChange, OpenClash, Suspensions, in_order
from steward.model.decisions import Groups, Judgement, Verdict, group_numbers
from steward.resolution.decisions import apply_decisions, join
from steward.resolution.graph import Graph


class GroupingClashes:
    """Finds the judgements to suspend among connected decisions, and adds them to `found`."""

    def __init__(self, decisions: Decisions, found: Suspensions) -> None:
        self._decisions, self._origins, self._found = decisions, decisions.origins, found
        self._suspended: set[int] = set()
        self._stale = [each for each in decisions.judgements if self._changed(each)]

    def standing(self) -> list[Judgement]:
        """Return the judgements that nothing has suspended so far."""
        return [
            each for each in self._decisions.judgements if each.id not in self._suspended and not self._changed(each)
        ]

    def find_contradictions(self) -> None:
        """Suspend the judgements that join, in any number of steps, what another parts, and that other."""
        judgements = self._decisions.judgements
        places = {each.id: self._places(each) for each in judgements}
        joins = {each.id: list(_still_joined(each, places[each.id])) for each in judgements}
        graph = graph_of(self._decisions, ())
        for group in (group for groups in joins.values() for group in groups):
            join(graph, group)
        involved: dict[int, dict[int, Judgement]] = defaultdict(dict)
        for each in judgements:
            for together in _divided(each.records, lambda record: graph.cluster_of(record).id):
                if _still_parts(each, together, places[each.id]):
                    involved[graph.cluster_of(together[0]).id][each.id] = each
        for each in judgements:
            for key in {graph.cluster_of(group[0]).id for group in joins[each.id]} & involved.keys():
                involved[key][each.id] = each
        clashing = []
        for key, found in involved.items():
            unaware = self._decisions.unaware([each.action for each in found.values()])
            clashing.append((key, [each for each in found.values() if each.action in unaware]))
            self._suspend(clashing[-1][1])
        for key, suspended in clashing:
            if suspended:
                self._open(suspended, graph.cluster_of(key).members)

    def find_merges_of_clashing_locks(self) -> None:
        """Suspend a merge that would settle, unasked, a clash between locks that its author had not both seen."""
        standing, origins = self.standing(), self._origins
        graph = graph_of(self._decisions, standing)
        locks = [
            each for each in newest_locks(self._decisions) if origins[each.action].changed.isdisjoint(each.records)
        ]
        for one, other in combinations(locks, 2):
            cluster, both = graph.cluster_of(one.record), (origins[one.action], origins[other.action])
            differ = one.field == other.field and one.value != other.value
            is_held = one.record in other.records or other.record in one.records
            if not differ or is_held or cluster is not graph.cluster_of(other.record) or both[0].is_unaware_of(both[1]):
                continue
            merges = [each for each in standing if _joins_any(each, cluster.members)]
            blind = [each for each in merges if any(map(origins[each.action].is_unaware_of, both))]
            seeing = (group for each in merges if each not in blind for group in each.groups)
            if blind and not any({one.record, other.record} <= set(group) for group in seeing):
                self._suspend(blind)
                self._open(blind, (), [("lock", one.id), ("lock", other.id)])

    def find_changed(self) -> None:
        """Suspend the judgements whose records had changed, and ask about those that nobody has answered since."""
        contradicted = set(self._suspended)
        self._suspend(self._stale)
        if waiting := [each for each in self._stale if each.id not in contradicted and not self._is_answered(each)]:
            self._open(waiting, (), is_changed=True)

    def _changed(self, judgement: Judgement) -> frozenset[int]:
        return self._origins[judgement.action].changed.intersection(judgement.records)

    def _places(self, judgement: Judgement) -> dict[int, tuple[int, ...]]:
        """Return each record's cluster in each file that has later judgements, which may supersede this one.

        Files are taken one at a time, since two of them together may overturn it though neither author meant to.
        """
        origin, later = self._origins[judgement.action], defaultdict(list)
        for each in self._decisions.judgements:
            if each.order > judgement.order and self._origins[each.action].knows(origin):
                later[self._origins[each.action].file].append(each)
        graphs = [graph_of(self._decisions, [judgement, *each]) for each in later.values()]
        return {record: tuple(graph.cluster_of(record).id for graph in graphs) for record in judgement.records}

    def _answers_to(self, judgement: Judgement) -> list[Judgement]:
        origin = self._origins[judgement.action]
        return [each for each in self.standing() if not origin.knows(self._origins[each.action])]

    def _is_answered(self, judgement: Judgement) -> bool:
        """Return whether judgements that its author had not seen decide all that it does."""
        answers = self._answers_to(judgement)
        if all(self._changed(judgement).isdisjoint(each.records) for each in answers):
            return False
        graph = graph_of(self._decisions, answers)
        sides = (two for groups in (judgement.groups, *self._unjoined(judgement)) for two in combinations(groups, 2))
        clusters = (map(graph.cluster_of, pair) for two in sides for pair in product(*two))
        return all(one is other or other in one.apart for one, other in clusters)

    def _parted(self, judgement: Judgement) -> Groups:
        """Return its groups, less the records that an answer has since joined to another group."""
        graph, side = graph_of(self._decisions, self._answers_to(judgement)), group_numbers(judgement.groups)

        def is_apart(record: int) -> bool:
            return all(side.get(each, side[record]) == side[record] for each in graph.cluster_of(record).members)

        return tuple(tuple(filter(is_apart, group)) for group in judgement.groups)

    def _unjoined(self, judgement: Judgement) -> list[Groups]:
        """Return, for each group that it merges, the entities that were handed out and that nothing else merges."""
        hand_out, handed_as = self._origins[judgement.action].hand_out, self._decisions.handed_as
        if judgement.verdict != Verdict.PARTITION or not hand_out:
            return []
        graph = graph_of(self._decisions, self.standing())
        for entity in _divided(judgement.records, lambda record: handed_as.get((hand_out, record), record)):
            join(graph, entity)
        return [_divided(group, lambda record: graph.cluster_of(record).id) for group in judgement.groups]

    def _suspend(self, judgements: Iterable[Judgement]) -> None:
        for each in judgements:
            self._suspended.add(each.id)
            self._found.parts.add(("grouping", each.id, min(each.records)))

    def _open(
        self,
        judgements: Sequence[Judgement],
        records: Iterable[int],
        others: Iterable[tuple[About, int]] = (),
        is_changed: bool = False,
    ) -> None:
        parts: list[tuple[About, int]] = [("grouping", each.id) for each in judgements]
        self._found.clashes.append(
            OpenClash(
                "grouping",
                is_changed,
                in_order([*records, *(record for each in judgements for record in each.records)]),
                tuple(sorted([*parts, *others])),
                tuple(sorted(self._parted(each) for each in judgements if len(each.groups) > 1)),
                tuple(sorted(groups for each in judgements for groups in self._unjoined(each) if len(groups) > 1)),
            )
        )


def graph_of(decisions: Decisions, judgements: Iterable[Judgement]) -> Graph:
    """Return the records of some decisions, joined and parted by these judgements alone."""
    records = {record for each in decisions.judgements for record in each.records}
    records.update(record for each in decisions.locks for record in each.records)
    records.update(record for each in decisions.links for record in (each.from_record, *each.holds))
    apply_decisions(graph := Graph(records, ()), judgements, ())
    return graph


def newest_locks(decisions: Decisions) -> list[LockChange]:
    """Return the locks that nobody who had seen them has replaced or released."""
    return [each for each in newest_changes(decisions, decisions.locks) if each.value is not None]


def newest_changes(decisions: Decisions, changes: Sequence[LockChange]) -> list[LockChange]:
    """Return those of some changes that no other, made with them in sight, follows on the same record and field."""
    origins, on_the_same = decisions.origins, defaultdict(list)
    for each in changes:
        on_the_same[each.record, each.field].append(each)
    return [
        each
        for each in changes
        if not any(
            other.id > each.id and origins[other.action].knows(origins[each.action])
            for other in on_the_same[each.record, each.field]
        )
    ]


def _divided(records: Iterable[int], key: Callable[[int], Hashable]) -> Groups:
    found = defaultdict(list)
    for record in records:
        found[key(record)].append(record)
    return tuple(map(tuple, found.values()))


def _still_joined(judgement: Judgement, places: dict[int, tuple[int, ...]]) -> Iterator[tuple[int, ...]]:
    for group in judgement.groups if judgement.verdict == Verdict.PARTITION else ():
        yield from (each for each in _divided(group, places.__getitem__) if len(each) > 1)


def _still_parts(judgement: Judgement, records: Iterable[int], places: dict[int, tuple[int, ...]]) -> bool:
    """Return whether a judgement parts any two of these records, and no later one has joined them."""
    side = group_numbers(judgement.groups)
    different = {(side[record], places[record]) for record in records}
    return any(
        one != other and all(a != b for a, b in zip(ours, theirs, strict=True))
        for (one, ours), (other, theirs) in combinations(different, 2)
    )


def _joins_any(judgement: Judgement, records: Iterable[int]) -> bool:
    among = set(records)
    return judgement.verdict == Verdict.PARTITION and any(
        len(among.intersection(each)) > 1 for each in judgement.groups
    )
