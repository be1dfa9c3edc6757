"""Accepting, rejecting, splitting, approving and postponing."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from steward.model.actions import ActionType
from steward.model.decisions import Groups, Verdict, records_in
from steward.model.entities import Entity
from steward.model.records import anchor_of
from steward.support.errors import StewardError
from steward.support.wording import counted, joined
from steward.workspace.core.core import Core, Outcome, Ref
from steward.workspace.core.pushed import kept_in_crm
from steward.workspace.core.shown_state import Seen
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.service import ListService
from steward.workspace.review.bulk import BulkAnswers
from steward.workspace.review.flags import Flags
from steward.workspace.review.follow_ups import FollowUps
from steward.workspace.review.links import LinkDecisions
from steward.workspace.review.locks import Locks
from steward.workspace.review.partitions import judge_partition
from steward.workspace.review.patterns import Patterns
from steward.workspace.review.queue import ReviewQueue
from steward.workspace.review.reapproval import Reapproval
from steward.workspace.review.second_approval import SecondApprovals
from steward.workspace.review.sheets import Sheets
from steward.workspace.review.spot_checks import SpotChecks


class ReviewService:
    """Records a steward's decisions on entities. Its parts hold the queue, locks and other ways to answer.

    A decision raises `StewardError` if a reference is unknown. Given `seen`, such as `ClusterView.seen`, it raises
    `StaleError` if the entities have changed since.
    """

    def __init__(self, core: Core, entities: EntityService, lists: ListService) -> None:
        self._core, self._store = core, core.store
        self._entities = entities
        self.queue = ReviewQueue(core)
        self.locks = Locks(core, entities, lists)
        self.links = LinkDecisions(core, entities)
        self.bulk = BulkAnswers(core, entities, lists.checks, self.queue)
        self.patterns = Patterns(core, self.bulk)
        self.follow_ups = FollowUps(core, entities)
        self.flags = Flags(core, entities)
        self.second = SecondApprovals(core, entities, lists.checks)
        self.reapproval = Reapproval(core, entities)
        self.spot_checks = SpotChecks(core)
        self.sheets = Sheets(core, entities, self.spot_checks)

    def merge(
        self, refs: Iterable[Ref], keep: Mapping[str, str] | None = None, note: str = "", seen: Seen = None
    ) -> Outcome:
        """Make the entities one, approved, and return the outcome.

        Raise `LockClashError` if their locks clash, unless `keep` gives the value to keep for each such field. Raise
        `StewardError` if a company would become its own ancestor.
        """
        with self._core.write(ActionType.MERGE, note) as action:
            self._core.check_unchanged(seen)
            self.links.check_no_cycle(entities := self._entities.named(refs))
            records = tuple(record for entity in entities for record in entity.members)
            replaced = self._partition(action, (records,), keep or {})
            label = self._entities.label(records[0])
            return self._core.finish(action, f"Merged {counted(len(records), 'record')} into {label}.{replaced}")

    def reject(self, refs: Iterable[Ref], note: str = "", seen: Seen = None) -> Outcome:
        """Keep the entities apart, confirming nothing inside them, and return the outcome.

        Raise `StewardError` if there are fewer than two.
        """
        with self._core.write(ActionType.REJECT, note) as action:
            self._core.check_unchanged(seen)
            entities = self._entities.named(refs)
            if len(entities) < 2:
                raise StewardError(f"These records are one {self._core.kind.name}. To separate them, split it.")
            groups = tuple(entity.members for entity in entities)
            self._store.log.judge(action, Verdict.APART, groups)
            self._entities.rebuild_around(records_in(groups))
            return self._core.finish(action, f"Kept apart: {self._labels(entities)}.")

    def take_out(self, ref: Ref, others: Iterable[Ref], note: str = "", seen: Seen = None) -> Outcome:
        """Keep one record apart from some others, deciding nothing among those, and return the outcome.

        Raise `StewardError` if there are no others.
        """
        with self._core.write(ActionType.REJECT, note) as action:
            self._core.check_unchanged(seen)
            record = self._core.record_id(ref)
            rest = tuple(each for each in self._records_named(others) if each != record)
            if not rest:
                raise StewardError("Name the records that it should be kept apart from.")
            self._store.log.judge(action, Verdict.APART, ((record,), rest))
            self._entities.rebuild_around([record, *rest])
            label = self._entities.label(record)
            kept = kept_in_crm(self._store, [record, *rest], only_if_parted=True)
            return self._core.finish(action, f"Took {label} out, away from {counted(len(rest), 'other record')}.{kept}")

    def split(
        self, groups: Iterable[Iterable[Ref]], keep: Mapping[str, str] | None = None, note: str = "", seen: Seen = None
    ) -> Outcome:
        """Make each group one approved entity, apart from the others, and return the outcome.

        A lone group leaves its entity. Raise `StewardError` if groups overlap or nothing would be split, and
        `LockClashError` as `merge` does.
        """
        with self._core.write(ActionType.SPLIT, note) as action:
            self._core.check_unchanged(seen)
            sides = [side for side in map(self._records_named, groups) if side]
            named = records_in(sides)
            if len(set(named)) < len(named):
                raise StewardError("A record can be in only one group.")
            if len(sides) == 1:
                rest = {record for entity in self._entities.named(named) for record in entity.members}.difference(named)
                sides += [tuple(sorted(rest))] if rest else []
            if len(sides) < 2:
                raise StewardError("A split needs at least two groups.")
            label = self._entities.label(named[0])
            replaced = self._partition(action, tuple(sides), keep or {})
            kept = kept_in_crm(self._store, named, only_if_parted=True)
            return self._core.finish(
                action, f"Split {label} into {len(sides)} {self._core.kind.plural}.{replaced}{kept}"
            )

    def approve(self, refs: Iterable[Ref], note: str = "", seen: Seen = None) -> Outcome:
        """Approve each entity's members and golden values, and return the outcome. Raise `StewardError` for none."""
        with self._core.write(ActionType.APPROVE, note) as action:
            self._core.check_unchanged(seen)
            entities = self._entities.named(refs)
            if not entities:
                raise StewardError(f"Name a {self._core.kind.name} to approve.")
            for entity in entities:
                judge_partition(self._store, self._entities, action, (entity.members,), {})
            self._entities.rebuild_around([entity.id for entity in entities])
            return self._core.finish(action, f"Approved {self._labels(entities)}.")

    def postpone(self, ref: Ref, note: str = "") -> Outcome:
        """Send a review item to the end of the queue, and return the outcome. Raise `StewardError` if it is in none."""
        with self._core.write(ActionType.LATER, note) as action:
            (entity,) = self._entities.named([ref])
            if entity.item is None:
                raise StewardError(f"{self._entities.label(entity.id)} is not in the review queue.")
            self._store.log.judge(action, Verdict.LATER, ((entity.item,),))
            self._entities.rebuild_around([entity.item])
            return self._core.finish(action, f"Left {self._entities.label(entity.item)} for later.")

    @contextmanager
    def as_seen(self, seen: Seen) -> Iterator[None]:
        """Make the calls in a `with` block succeed or fail as one. Raise `StaleError` if `seen` is out of date."""
        with self._core.together():
            self._core.check_unchanged(seen)
            yield

    def _partition(self, action: int, groups: Groups, keep: Mapping[str, str]) -> str:
        """Save a partition and rebuild its entities. Return a sentence on the decisions that it replaces, or ""."""
        replaced = judge_partition(self._store, self._entities, action, groups, keep)
        self._entities.rebuild_around(records_in(groups))
        numbers = joined([str(each) for each in replaced])
        return f" This replaces {'action' if len(replaced) == 1 else 'actions'} {numbers}." if replaced else ""

    def _records_named(self, refs: Iterable[Ref]) -> tuple[int, ...]:
        """Return the records that references name. An entity id stands for all its records."""
        records: set[int] = set()
        for ref in refs:
            is_entity = isinstance(ref, str) and anchor_of(ref.strip()) is not None
            records.update(self._entities.named([ref])[0].members if is_entity else [self._core.record_id(ref)])
        return tuple(sorted(records))

    def _labels(self, entities: Sequence[Entity]) -> str:
        if len(entities) > 3:
            return counted(len(entities), self._core.kind.name, self._core.kind.plural)
        return joined([each.label for each in self._entities.load(entities)])
