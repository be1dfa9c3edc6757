"""Accepting, rejecting, splitting, approving and postponing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from steward.model.actions import ActionType
from steward.model.decisions import Groups, Judgement, Lock, Verdict, locks_in_force
from steward.model.entities import Entity
from steward.model.records import anchor_of
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.wording import counted, joined
from steward.workspace.goldens import as_approved
from steward.workspace.number_holders import note_other_holders
from steward.workspace.session import Outcome, Ref, Session, StaleError
from steward.workspace.sighting import ShownState

Seen = Sequence[Sequence[int]] | None
"""The entities as a person saw them, each as its records. If they have been regrouped since, nothing is saved."""


class LockClashError(StewardError):
    def __init__(self, clashes: dict[str, list[Lock]]) -> None:
        self.clashes = clashes
        field, locks = next(iter(clashes.items()))
        values = joined([f"“{lock.value}”" for lock in locks])
        super().__init__(
            f"These are locked to different values of {field}: {values}. Choose one.", Setting("keep", f"{field}=VALUE")
        )


class Deciding(Session):
    def merge(
        self, refs: Iterable[Ref], keep: Mapping[str, str] | None = None, note: str = "", seen: Seen = None
    ) -> Outcome:
        """Make the entities one, approved. `keep` gives the value to keep for each field whose locks clash."""
        with self._action(ActionType.MERGE, note) as action:
            self._check_unchanged(seen)
            records = tuple(record for entity in self._entities(refs) for record in entity.members)
            replaced = self._partition(action, (records,), keep or {})
            return self._done(
                action, f"Merged {counted(len(records), 'record')} into {self._label(records[0])}.{replaced}"
            )

    def reject(self, refs: Iterable[Ref], note: str = "", seen: Seen = None) -> Outcome:
        """Say that the entities differ from each other. This confirms nothing inside them."""
        with self._action(ActionType.REJECT, note) as action:
            self._check_unchanged(seen)
            entities = self._entities(refs)
            if len(entities) < 2:
                raise StewardError("These records are one entity. To separate them, split it.")
            groups = tuple(entity.members for entity in entities)
            self._store.log.judge(action, Verdict.APART, groups)
            self._resolve_around([record for group in groups for record in group])
            return self._done(action, f"Kept apart: {self._labels(entities)}.")

    def split(
        self, groups: Iterable[Iterable[Ref]], keep: Mapping[str, str] | None = None, note: str = "", seen: Seen = None
    ) -> Outcome:
        """The records within each group are the same, and the groups differ. A lone group leaves its entity."""
        with self._action(ActionType.SPLIT, note) as action:
            self._check_unchanged(seen)
            sides = [side for side in map(self._records_named, groups) if side]
            named = [record for side in sides for record in side]
            if len(set(named)) < len(named):
                raise StewardError("A record can be in only one group.")
            if len(sides) == 1:
                rest = {record for entity in self._entities(named) for record in entity.members}.difference(named)
                sides += [tuple(sorted(rest))] if rest else []
            if len(sides) < 2:
                raise StewardError("A split needs at least two groups.")
            label = self._label(named[0])
            replaced = self._partition(action, tuple(sides), keep or {})
            return self._done(action, f"Split {label} into {len(sides)} {self.kind.plural}.{replaced}")

    def approve(self, refs: Iterable[Ref], note: str = "", seen: Seen = None) -> Outcome:
        """Stand behind each entity as it is now, with its golden values."""
        with self._action(ActionType.APPROVE, note) as action:
            self._check_unchanged(seen)
            entities = self._entities(refs)
            if not entities:
                raise StewardError("Name an entity to approve.")
            for entity in entities:
                self._judge_partition(action, (entity.members,), {})
            self._resolve_around([entity.id for entity in entities])
            return self._done(action, f"Approved {self._labels(entities)}.")

    def postpone(self, ref: Ref, note: str = "") -> Outcome:
        """Send a review item to the end of the queue."""
        with self._action(ActionType.LATER, note) as action:
            (entity,) = self._entities([ref])
            if entity.item is None:
                raise StewardError(f"{self._label(entity.id)} is not in the review queue.")
            self._store.log.judge(action, Verdict.LATER, ((entity.item,),))
            self._resolve_around([entity.item])
            return self._done(action, f"Left {self._label(entity.item)} for later.")

    @contextmanager
    def as_seen(self, seen: Seen) -> Iterator[None]:
        """Make the calls inside as one, unless the entities have been regrouped since a person saw them."""
        with self.together():
            self._check_unchanged(seen)
            yield

    def _partition(self, action: int, groups: Groups, keep: Mapping[str, str]) -> str:
        """Returns a sentence on the earlier decisions that this one replaces, if any."""
        replaced = self._judge_partition(action, groups, keep)
        self._resolve_around([record for group in groups for record in group])
        numbers = joined([str(each) for each in replaced])
        return f" This replaces {'action' if len(replaced) == 1 else 'actions'} {numbers}." if replaced else ""

    def _judge_partition(self, action: int, groups: Groups, keep: Mapping[str, str]) -> list[int]:
        ids = [record for group in groups for record in group]
        if not ids:
            raise StewardError("Name the records to merge.")
        self._settle_clashes(action, groups, keep)
        contradicted = {each.action for each in self._store.log.judgements(ids) if _contradicts(each, groups)}
        records, chooser = self._store.facts.records(ids, with_earlier=True), self._chooser()
        note_other_holders(self._store, records.values(), chooser.shared)
        approved = [as_approved([records[record] for record in group], chooser) for group in groups]
        self._store.log.judge(action, Verdict.PARTITION, groups, approved)
        return sorted(contradicted)

    def _settle_clashes(self, action: int, groups: Groups, keep: Mapping[str, str]) -> None:
        """The kept lock is renewed. The other stays with its record, and returns if the two are split again."""
        kept = []
        for group in groups:
            locks = self._store.log.locks(group)
            sides = [set(entity.members).intersection(group) for entity in self._entities(group)] if locks else []
            clashes = clashing_locks([lock for lock in locks if lock.record in side] for side in sides)
            chosen = {name: [lock for lock in each if lock.value == keep.get(name)] for name, each in clashes.items()}
            if unsettled := {name: clashes[name] for name, each in chosen.items() if not each}:
                raise LockClashError(unsettled)
            kept += [each[0] for each in chosen.values()]
        for lock in kept:
            self._store.log.set_lock(action, lock.record, lock.field, lock.value, lock.holds)

    def _records_named(self, refs: Iterable[Ref]) -> tuple[int, ...]:
        """An entity id stands for all its records."""
        records: set[int] = set()
        for ref in refs:
            is_entity = isinstance(ref, str) and anchor_of(ref.strip()) is not None
            records.update(self._entities([ref])[0].members if is_entity else [self._record_id(ref)])
        return tuple(sorted(records))

    def _check_unchanged(self, seen: Seen) -> None:
        if seen is not None:
            now = self._store.derived.entities_of([record for members in seen for record in members])
            if {entity.members for entity in now} != {tuple(sorted(members)) for members in seen}:
                raise StaleError
            if isinstance(seen, ShownState) and seen.is_outdated(self._store):
                raise StaleError

    def _labels(self, entities: Sequence[Entity]) -> str:
        if len(entities) > 3:
            return counted(len(entities), "entity", "entities")
        return joined([each.label for each in self._golden(entities)])


def clashing_locks(entities: Iterable[Iterable[Lock]]) -> dict[str, list[Lock]]:
    """By field, one lock for each value, where the entities' locks disagree."""
    by_value: dict[str, dict[str, Lock]] = defaultdict(dict)
    for locks in entities:
        for field, lock in locks_in_force(locks).items():
            by_value[field].setdefault(lock.value, lock)
    return {field: list(locks.values()) for field, locks in by_value.items() if len(locks) > 1}


def _contradicts(earlier: Judgement, groups: Groups) -> bool:
    side_now = {record: side for side, group in enumerate(groups) for record in group}
    sides = [{side_now[record] for record in group if record in side_now} for group in earlier.groups]
    parts_what_was_joined = earlier.verdict == Verdict.PARTITION and any(len(each) > 1 for each in sides)
    return parts_what_was_joined or sum(map(len, sides)) > len(set[int]().union(*sides))
