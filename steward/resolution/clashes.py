"""Which decisions are suspended, as a function of the decisions and of who had seen which.

Nothing here depends on the order in which hand-outs came back, or on the matcher.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

from steward.model.clashes import Decisions, Suspensions
from steward.model.decisions import Verdict
from steward.resolution.clashing_groups import GroupingClashes
from steward.resolution.clashing_values import LinkClashes, LockClashes
from steward.resolution.decisions import join
from steward.resolution.graph import Graph

T = TypeVar("T")


def suspensions(decisions: Decisions) -> Suspensions:
    """Return what is suspended among all the decisions on some records."""
    found = Suspensions(set(), [])
    cycles = LinkClashes.cycles(decisions)
    for part in _unconnected_parts(decisions):
        if any(origin.hand_out for origin in part.origins.values()) or any(each.id in cycles for each in part.links):
            groupings = GroupingClashes(part, found)
            groupings.find_contradictions()
            groupings.find_merges_of_clashing_locks()
            groupings.find_changed()
            LockClashes(part, found, groupings.standing()).find()
            LinkClashes(part, found, groupings.standing()).find(cycles)
    return Suspensions(found.parts, sorted(set(found.clashes)))


def _unconnected_parts(decisions: Decisions) -> Iterator[Decisions]:
    """Yield the decisions in sets that share no record, and so cannot bear on each other."""
    judgements = [each for each in decisions.judgements if each.verdict != Verdict.LATER and each.records]
    ties: list[Sequence[int]] = [
        *(each.records for each in judgements),
        *(each.records for each in decisions.locks),
        *((each.from_record, *each.holds) for each in decisions.links),
    ]
    graph = Graph({record for tie in ties for record in tie}, ())
    for tie in ties:
        join(graph, tie)

    def by_part(found: Iterable[tuple[int, T]]) -> dict[int, list[T]]:
        parts = defaultdict(list)
        for record, each in found:
            parts[graph.cluster_of(record).id].append(each)
        return parts

    judged = by_part((each.records[0], each) for each in judgements)
    locked = by_part((each.record, each) for each in decisions.locks)
    linked = by_part((each.from_record, each) for each in decisions.links)
    for key in sorted({*judged, *locked, *linked}):
        actions = {each.action for found in (judged, locked, linked) for each in found[key]}
        origins = {action: decisions.origins[action] for action in actions}
        yield Decisions(judged[key], locked[key], linked[key], origins, decisions.handed_as)
