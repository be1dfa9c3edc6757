"""Decisions that count as approved only once a second steward agrees. Every screen, export and push asks here."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from steward.model.actions import Action, ActionType
from steward.model.entities import Entity
from steward.resolution.families import lowest_connected
from steward.support.errors import StewardError
from steward.support.progress import Progress, reporting, silent
from steward.support.wording import counted, joined
from steward.workspace.core.core import Core, Outcome, Ref
from steward.workspace.core.shown_state import Seen
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.review.standing import Decision, unconfirmed

_BATCH = 1000
_QUICK_TO_UPDATE = 200


@dataclass(frozen=True)
class Waiting:
    """Some entities, and the decisions on them that wait for a second steward."""

    entities: tuple[int, ...]
    """Their ids, oldest first. Each is a `Ref`."""
    records: tuple[int, ...]
    decisions: tuple[Decision, ...]
    """Oldest first."""

    def open_to(self, name: str) -> list[Decision]:
        """Return the decisions that a steward may agree with, which are all but their own."""
        return [each for each in self.decisions if not each.is_by(name)]


@dataclass(frozen=True)
class WaitingList:
    """All that waited at one revision, by oldest entity, the longest waiting first."""

    rows: Mapping[int, Waiting]
    revision: int
    reader: str
    """The name of whoever read it, since a change of name changes whose the decisions are."""


class SecondApprovals:
    """Says which decisions wait for a second steward under `rules.team`, and records that steward's agreement.

    Nothing is stored but the agreements, so the answer follows every undo, import, hand-in and change of rules. To
    overturn a decision, make another. That one then waits in its turn.
    """

    def __init__(self, core: Core, entities: EntityService, checks: ConsentChecks) -> None:
        self._core, self._store = core, core.store
        self._entities, self._checks = entities, checks

    def of_kind(self, name: str) -> "SecondApprovals":
        """Return the same for another kind of record."""
        core, entities = self._core.of_kind(name), self._entities.of_kind(name)
        return SecondApprovals(core, entities, ConsentChecks(core, entities))

    @property
    def is_required(self) -> bool:
        """Return whether the rules ask for a second approval of anything."""
        return bool(self._core.rules().team.second_approval)

    def held(self, records: Collection[int] | None = None) -> set[int]:
        """Return the records of every entity that waits, among all of this kind or near some records.

        Such an entity does not count as approved, and nothing about it but an opt-out may go to a CRM.
        """
        return {record for each in self.waiting(records) for record in each.records}

    def waiting(self, records: Collection[int] | None = None, progress: Progress = silent) -> list[Waiting]:
        """Return what waits, among all of this kind or on the entities of some records, the longest waiting first."""
        if not self.is_required:
            return []
        with self._store.connection.reading():
            near = None if records is None else self._decided_with(records)
            decisions = unconfirmed(self._store, self._core.names.stewards(), near)
            entities = self._store.derived.entities_of({record for each in decisions for record in each.records})
            entity_of = {record: each for each in entities for record in each.members}
            # A decision on records that an undone import withdrew has nothing left to approve.
            decisions = [each for each in decisions if entity_of.keys() >= set(each.records)]
            rows = _grouped(self._chosen(decisions, entity_of, progress), entity_of)
        wanted = set(records or ())
        return [each for each in rows if records is None or not wanted.isdisjoint(each.records)]

    def read(self, progress: Progress = silent) -> WaitingList:
        """Return all that waits, as a list that `updated` can keep true."""
        with self._store.connection.reading():
            return self._listed(self.waiting(None, progress))

    def updated(self, earlier: WaitingList) -> WaitingList | None:
        """Return a list as it stands now if that is quick, as after a few decisions. Otherwise `read` it again."""
        with self._store.connection.reading():
            since = self._core.revision() - earlier.revision
            if earlier.reader != self._core.author or not 0 <= since <= _QUICK_TO_UPDATE:
                return None
            if not since:
                return earlier
            if not self.is_required:
                return self._listed(())
            changes = self._store.log.changed_after(earlier.revision)
            named = [self._borne_on_by(each) for each in changes]
            # An action that names no record, such as an import or a change of rules, can bear on any.
            if not all(named):
                return None
            touched = set[int]().union(*named)
            # A change to an account bears on everyone who works there.
            if len(touched) > _QUICK_TO_UPDATE or self._store.scope.by_kind(touched).keys() - {self._core.kind.name}:
                return None
            near = self._entities.rebuilder().connected_to(touched)
            kept = (each for each in earlier.rows.values() if near.isdisjoint(each.records))
            return self._listed([*kept, *self.waiting(near)])

    def agree(self, refs: Iterable[Ref], note: str = "", seen: Seen = None) -> Outcome:
        """Agree with other stewards' decisions that wait on some entities, and return the outcome.

        Raise `StewardError` if none waits, or all are your own, and `StaleError` if anything changed since `seen`.
        """
        with self._core.write(ActionType.AGREE, note) as action:
            self._core.check_unchanged(seen)
            rows = self.waiting([record for each in self._entities.named(refs) for record in each.members])
            agreed = self._agree(action, [each for row in rows for each in row.decisions])
            about = self._entities.label(rows[0].entities[0]) if len(rows) == 1 else counted(len(rows), "item")
            return self._core.finish(action, f"Agreed with {_authors(agreed)} about {about}.")

    def agree_with_action(self, number: int, note: str = "") -> Outcome:
        """Agree with all that still waits of one action, such as a bulk answer. Raise as `agree` does."""
        with self._core.write(ActionType.AGREE, note) as action:
            named = self._store.scope.by_kind(self._store.log.records_named_by(number))
            rows = [row for kind, records in named.items() for row in self.of_kind(kind).waiting(records)]
            agreed = self._agree(action, [each for row in rows for each in row.decisions if each.action.id == number])
            decisions = counted(len(agreed), "decision")
            return self._core.finish(action, f"Agreed with {_authors(agreed)} on {decisions} of action {number}.")

    def _borne_on_by(self, action: Action) -> set[int]:
        """Return the records that an action touched. Linking a person changes nothing about the account."""
        touched = self._store.log.records_touched_by(action.id)
        if action.type not in (ActionType.LINK, ActionType.UNLINK):
            return touched
        return set(self._store.scope.among(touched)) or touched

    def _agree(self, action: int, waiting: Sequence[Decision]) -> list[Decision]:
        own = self._core.author
        if not waiting:
            raise StewardError("No decision there is waiting for a second approval.")
        if not (others := [each for each in waiting if not each.is_by(own)]):
            raise StewardError("That is your own decision, so someone else must agree with it.")
        for number, records in {(each.action.id, each.records): None for each in others}:
            self._store.comments.add(action, records, about=number)
        return others

    def _listed(self, rows: Iterable[Waiting]) -> WaitingList:
        in_order = {each.entities[0]: each for each in sorted(rows, key=_since)}
        return WaitingList(in_order, self._core.revision(), self._core.author)

    def _decided_with(self, records: Collection[int]) -> set[int]:
        """Return the records, and all that a chain of entities and judgements joins them to."""
        found, frontier = set(records), set(records)
        while frontier:
            reached = {record for each in self._store.derived.entities_of(frontier) for record in each.members}
            reached.update(record for each in self._store.log.judgements(frontier) for record in each.records)
            frontier = reached - found
            found |= frontier
        return found

    def _chosen(self, decisions: list[Decision], entity_of: Mapping[int, Entity], progress: Progress) -> list[Decision]:
        """Return those of some decisions that the rules ask a second approval for."""
        checked = self._core.rules().team.second_approval
        if "all" in checked or not decisions:
            return decisions
        entities = list({each.id: each for each in entity_of.values()}.values())
        customers = self._customers(entities, progress) if "customers" in checked else set()
        in_crm = self._in_a_crm(entity_of) if "crm" in checked else set()
        return [
            each
            for each in decisions
            for ids in [{entity_of[record].id for record in each.records}]
            if ids & customers or (ids & in_crm and not each.only_parts)
        ]

    def _customers(self, entities: Sequence[Entity], progress: Progress) -> set[int]:
        """Return those that the consent check calls a customer: by a list, their own cells or their account."""
        found = set[int]()
        for start in reporting(range(0, len(entities), _BATCH), "Looking for customers", progress, every=1):
            batch = entities[start : start + _BATCH]
            check = self._checks.around(self._entities.load(batch))
            found.update(each.id for each in batch for one in check.on_people(each.members) if one.reason == "customer")
        return found

    def _in_a_crm(self, entity_of: Mapping[int, Entity]) -> set[int]:
        """Return the entities with a record in a connected CRM or, if none is, in a source that can get CRM files."""
        sources = self._core.sources()
        names = {each.source for each in self._store.crm_feeds.in_force(sources)}
        names = names or {each.name for each in sources if each.id_column}
        return {entity_of[each.id].id for each in self._store.facts.states(entity_of) if each.source in names}


def _grouped(decisions: Sequence[Decision], entity_of: Mapping[int, Entity]) -> list[Waiting]:
    """Return one row for each set of entities that decisions join."""
    entities = [[entity_of[record].id for record in each.records] for each in decisions]
    oldest, groups = lowest_connected([(ids[0], other) for ids in entities for other in ids]), defaultdict(list)
    for decision, ids in zip(decisions, entities, strict=True):
        groups[oldest[ids[0]]].append(decision)
    rows = []
    for group in groups.values():
        ids = sorted({entity_of[record].id for each in group for record in each.records})
        rows.append(Waiting(tuple(ids), tuple(each for key in ids for each in entity_of[key].members), tuple(group)))
    return sorted(rows, key=_since)


def _since(row: Waiting) -> tuple[int, int]:
    return row.decisions[0].action.id, row.entities[0]


def _authors(decisions: Iterable[Decision]) -> str:
    return joined(list(dict.fromkeys(each.by for each in decisions)))
