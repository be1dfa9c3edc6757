"""What each recipient answered on the items that they were given, for measuring agreement."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

from steward.model.decisions import Groups, Judgement, Verdict
from steward.model.entity_links import LinkDecision
from steward.model.hand_outs import GivenRecord
from steward.resolution.decisions import apply_decisions, join
from steward.resolution.graph import Graph
from steward.store import Store
from steward.store.team.hand_outs import HandOut


@dataclass(frozen=True)
class StewardAnswer:
    """What all of one recipient's decisions on an item, or on a question about a link, come to."""

    hand_out: int
    author: str
    at: str
    actions: tuple[int, ...]
    groups: Groups
    """The item's records as they grouped them. For a question, the records of the chosen company, if any."""
    is_suspended: bool
    is_overturned: bool
    """Whether the workspace now has it otherwise, though it is not suspended."""
    parents: tuple[tuple[int, int], ...] = ()
    """(child, parent) for each link that they made between an item's `groups`, which go by their first records."""


@dataclass
class ItemAnswers:
    """An item or question that was handed out, and the answers that have come back."""

    item: int
    is_question: bool
    records: tuple[int, ...]
    given_to: list[str] = field(default_factory=list)
    answers: dict[str, StewardAnswer] = field(default_factory=dict)
    """By recipient."""

    @property
    def agree(self) -> bool | None:
        """Return whether all the answers are the same, or None if there are fewer than two."""
        if len(self.answers) < 2:
            return None
        links = {link for each in self.answers.values() for link in each.parents}
        links_clash = len(dict(links)) < len(links) or any((parent, child) in links for child, parent in links)
        return len({each.groups for each in self.answers.values()}) == 1 and not links_clash


class AnswerReader:
    """Reads the answers that were handed in and are not undone."""

    def __init__(self, store: Store) -> None:
        self._store, self._stored = store, store.suspensions
        self._suspended = {sort: self._stored.suspended_ids(sort) for sort in ("grouping", "link")}
        self._found: dict[tuple[int, bool, tuple[int, ...]], ItemAnswers] = {}

    def of(self, hand_outs: Iterable[HandOut]) -> list[ItemAnswers]:
        """Return every item and question of some hand-outs. An item that changed between two of them counts as two."""
        for each in hand_outs:
            self._read(each)
        return [self._found[key] for key in sorted(self._found)]

    def _read(self, hand_out: HandOut) -> None:
        actions, given = self._store.carried.in_force(hand_out.id), self._store.hand_outs.given(hand_out.id)
        judged, linked, tasks = defaultdict(list), defaultdict(list), defaultdict(list)
        for judgement in self._stored.judgements("action_id", actions):
            for record in judgement.records if judgement.verdict != Verdict.LATER else ():
                judged[record].append(judgement)
        for link in self._stored.links("action_id", actions):
            linked[link.from_record].append(link)
        for each in given:
            for key in [(each.item, False)] * bool(each.item) + [(each.entity, True)] * each.is_asked:
                tasks[key].append(each)
        now = self._store.derived.entities_of([each.record for each in given])
        self._entity_now = {record: each.id for each in now for record in each.members}
        for (item, is_question), members in tasks.items():
            records = tuple(each.record for each in members)
            found = self._found.setdefault((item, is_question, records), ItemAnswers(item, is_question, records))
            found.given_to += [hand_out.to] * (hand_out.to not in found.given_to)
            if is_question and (links := sorted(link for record in records for link in linked[record])):
                found.answers[hand_out.to] = self._on_link(hand_out.id, links)
            elif not is_question and (judgements := {each.id: each for record in records for each in judged[record]}):
                answer = self._on_item(hand_out.id, members, list(judgements.values()))
                parents = _parents(answer.groups, sorted(link for record in records for link in linked[record]))
                found.answers[hand_out.to] = replace(answer, parents=parents)

    def _on_item(self, hand_out: int, members: Sequence[GivenRecord], judgements: Sequence[Judgement]) -> StewardAnswer:
        records = [each.record for each in members]
        graph = Graph({*records, *(record for each in judgements for record in each.records)}, ())
        apply_decisions(graph, judgements, ())
        for entity in sorted({each.entity for each in members}):
            join(graph, [each.record for each in members if each.entity == entity])
        groups = _grouped({record: graph.cluster_of(record).id for record in records})
        today = _grouped({record: self._entity_now.get(record, record) for record in records})
        is_suspended = any(each.id in self._suspended["grouping"] for each in judgements)
        return self._answer(hand_out, [each.action for each in judgements], groups, is_suspended, groups != today)

    def _on_link(self, hand_out: int, links: Sequence[LinkDecision]) -> StewardAnswer:
        chosen = 0
        for each in links:
            chosen = each.to_record if each.is_yes else 0 if each.to_record == chosen else chosen
        company = self._store.derived.entities_of([chosen])
        linked = self._store.links.links_from([self._entity_now.get(links[0].from_record, 0)])
        today = {each.to_entity for each in linked if not each.is_past}
        refused = {self._entity_now.get(each.to_record) for each in links}
        differs = today != {company[0].id} if company else not today.isdisjoint(refused)
        is_suspended = any(each.id in self._suspended["link"] for each in links)
        groups = tuple(each.members for each in company)
        return self._answer(hand_out, [each.action for each in links], groups, is_suspended, differs)

    def _answer(
        self, hand_out: int, actions: Collection[int], groups: Groups, is_suspended: bool, differs: bool
    ) -> StewardAnswer:
        last = self._store.log.action(max(actions))
        assert last
        numbers = tuple(sorted(set(actions)))
        return StewardAnswer(
            hand_out, last.author, last.at, numbers, groups, is_suspended, differs and not is_suspended
        )


def _parents(groups: Groups, links: Sequence[LinkDecision]) -> tuple[tuple[int, int], ...]:
    """Return the links between some groups that stand after these decisions, taken in order."""
    first, found = {record: group[0] for group in groups for record in group}, dict[int, int]()
    for each in links:
        child, parent = first[each.from_record], first.get(each.to_record, 0)
        if each.is_yes or found.get(child) == parent:
            found[child] = parent if each.is_yes else 0
    return tuple(sorted((child, parent) for child, parent in found.items() if parent))


def _grouped(places: dict[int, int]) -> Groups:
    groups = defaultdict(list)
    for record in sorted(places):
        groups[places[record]].append(record)
    return tuple(map(tuple, groups.values()))
