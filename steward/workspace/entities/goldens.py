"""Entities with their records, locks, golden values and approval, as every view and export needs them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter, itemgetter

from steward.consent.details import ContactDetails, TypedValue, contact_details
from steward.fields.consent import says_opted_out
from steward.golden.approval import changed_fields, digest
from steward.golden.approval_cleaned import changed_despite_cleaning
from steward.golden.disputes import Dispute, disputes
from steward.golden.survivors import Survivor
from steward.golden.survivorship import GoldenBuilder
from steward.golden.timeline import Position, timeline
from steward.golden.values import Golden
from steward.model.decisions import Lock, Verdict, locks_in_force
from steward.model.entities import Entity, Status
from steward.model.kinds import Field
from steward.model.records import Record, entity_id, label_from
from steward.standardise.cleaner import NO_CLEANING
from steward.store import Store
from steward.support.progress import Progress
from steward.workspace.entities.number_holders import may_have_several_numbers, note_other_holders

_BATCH = 2000
_EMPLOYER = Field("company", "Company", "company")
_OF_A_PERSON = {"first_name", "last_name", "title"}


@dataclass(frozen=True)
class Approval:
    """The members that a person approved, and the digest of their golden values then."""

    members: tuple[int, ...]
    values: dict[str, str]
    action: int


@dataclass
class GoldenEntity:
    """An entity with its records and what has been decided about it. Golden values are worked out when asked for."""

    entity: Entity
    records: list[Record]
    locks: list[Lock]
    builder: GoldenBuilder
    approval: Approval | None
    typed: Sequence[TypedValue] = ()
    """Every value that was ever locked on one of its records."""
    choices: Sequence[Lock] = ()
    """The records that a steward chose to survive. `locks` has only those on values."""

    def __del__(self) -> None:
        """Run some Python, which lets other threads, such as the window's, in while a whole workspace is freed."""

    @property
    def id(self) -> str:
        """Return its id as it is shown, such as ENT-0000042."""
        return entity_id(self.entity.id)

    @property
    def status(self) -> Status:
        """Return whether it is single, merged by the matcher, in review or approved."""
        return self.entity.status

    @property
    def is_retired(self) -> bool:
        """Return whether all its records have left their sources."""
        return all(record.retired for record in self.records)

    @cached_property
    def golden(self) -> Golden:
        """Return its golden values, each with its record and reason."""
        return self._obeying.golden(self.records, locks_in_force(self.locks))

    @cached_property
    def values(self) -> dict[str, str]:
        """Return its golden values alone."""
        return self._obeying.values(self.records, locks_in_force(self.locks))

    @property
    def company(self) -> str:
        """Return where it works now, or "", without working out any other value."""
        lock = locks_in_force(self.locks).get("company")
        return lock.value if lock else self.builder.company(self.records)

    @property
    def details(self) -> ContactDetails:
        """Return its addresses, numbers and profiles, past and present."""
        return contact_details(self.entity.id, self.records, self.typed)

    @property
    def all_locks(self) -> list[Lock]:
        """Return its locks on values, and its choices of a surviving record."""
        return [*self.locks, *self.choices]

    @property
    def survivor(self) -> Survivor:
        """Return its master record and why it is: the one last chosen by a steward, or else the best by the rules."""
        return self._obeying.survivor(self.records)

    @property
    def survivors(self) -> list[Survivor]:
        """Return the record that survives in each source, and each type of object there, as in the merge plan."""
        return self._obeying.survivors(self.records)

    @property
    def master(self) -> Record:
        """Return the record of `survivor`."""
        return self.survivor.record

    @property
    def timeline(self) -> list[Position]:
        """Return its titles and companies over time. Only a person has any."""
        fields = self.builder.fields
        return timeline(self.records, fields.get("company", _EMPLOYER)) if fields.keys() & _OF_A_PERSON else []

    @property
    def disputes(self) -> list[Dispute]:
        """Return the locks that a newer source value contradicts."""
        return list(disputes(self.records, locks_in_force(self.locks), self.builder.fields, self.builder.cleaner))

    @property
    def label(self) -> str:
        """Return its golden name, company or email, or else its first record's `ref`."""
        return label_of(self.golden, self.records[0])

    @property
    def opted_out(self) -> bool:
        """Return whether its golden `opted_out` says so. Only the consent check can say who may be written to."""
        return "opted_out" in self.golden and says_opted_out(self.golden["opted_out"].value)

    @property
    def changed_since_approval(self) -> bool:
        """Return whether members or source values changed. A steward's own edits do not count."""
        return self.has_other_members or bool(self.changed_fields)

    @property
    def has_other_members(self) -> bool:
        """Return whether a record has joined or left since it was approved."""
        return self.approval is not None and set(self.approval.members) != set(self.entity.members)

    @property
    def changed_fields(self) -> list[str]:
        """Return the fields whose values are not the approved ones."""
        if self.approval is None:
            return []
        locked = locks_in_force(self.locks)
        if self.builder.cleaner:
            return changed_despite_cleaning(
                self.approval.values, self.approval.action, self.builder, self.records, locked
            )
        golden = self.builder.golden(self.records, {}) if locked or self.choices else self.golden
        return changed_fields(self.approval.values, golden, self.builder.fields, self.records, locked)

    @property
    def _obeying(self) -> GoldenBuilder:
        return self.builder.obeying(self.choices)


def as_one(entities: Sequence[GoldenEntity], builder: GoldenBuilder) -> GoldenEntity:
    """Return the first of some entities, with the records, locks and choices that it would have if they were merged."""
    return replace(
        entities[0],
        records=[record for each in entities for record in each.records],
        locks=list(locks_in_force(lock for each in entities for lock in each.locks).values()),
        choices=[lock for each in entities for lock in each.choices],
        builder=builder,
    )


def as_approved(records: Sequence[Record], builder: GoldenBuilder) -> dict[str, str]:
    """Return the digest to store when these records are approved as one entity."""
    return digest(builder.cleaning_by(NO_CLEANING).golden(records, {}), builder.fields, records)


def label_of(golden: Golden, record: Record) -> str:
    """Return the name, company or email among golden values, or else the record's `ref`."""
    return label_from({name: each.value for name, each in golden.items()}) or record.ref


@dataclass(frozen=True)
class EveryEntity:
    """All entities in order of id. Iterating reads a batch at a time, so no workspace is too large for the memory."""

    store: Store
    builder: GoldenBuilder
    with_earlier: bool
    progress: Progress
    with_holders: bool = True
    """Whether to look up who else has their numbers. That is slow, and only the choice of a golden phone needs it."""

    def __iter__(self) -> Iterator[GoldenEntity]:
        last, end = 0, self.store.facts.last_id()
        while entities := self.store.derived.entities_after(last, _BATCH):
            self.progress("Reading records", last / end)
            yield from self.loaded(entities)
            last = entities[-1].id

    def of_every_kind(self) -> "EveryEntity":
        """Return the other kinds' entities too, for their contact details: their golden values would be this kind's."""
        return replace(self, store=self.store.whole)

    def only(self, ids: Collection[int]) -> list[GoldenEntity]:
        """Return the entities with these ids, in order."""
        return self.loaded(self.store.derived.entities(ids))

    def loaded(self, entities: Sequence[Entity]) -> list[GoldenEntity]:
        """Return some entities with their records."""
        return load_golden(self.store, self.builder, entities, self.with_earlier, with_holders=self.with_holders)


def load_golden(
    store: Store,
    builder: GoldenBuilder,
    entities: Sequence[Entity],
    with_earlier: bool,
    may_be_merged: bool = False,
    with_holders: bool = True,
) -> list[GoldenEntity]:
    """Return entities with their records, locks and approvals. With `may_be_merged`, they can be shown as one."""
    ids = [record for entity in entities for record in entity.members]
    judgements = store.log.judgements(ids)
    records = store.facts.records(ids, with_earlier or bool(builder.cleaner and judgements))
    groups = (
        [list(records.values())] if may_be_merged else ([records[one] for one in each.members] for each in entities)
    )
    if with_holders:
        choosing = (record for each in groups if may_have_several_numbers(each) for record in each)
        note_other_holders(store, choosing, builder.shared)
    locks = defaultdict(list)
    for lock in store.locks.on_values(ids):
        locks[lock.record].append(lock)
    choices = {lock.record: lock for lock in store.locks.choices(ids)}
    typed = defaultdict(list)
    for record, field, value in store.locks.values_ever_locked(ids):
        is_locked = any((lock.field, lock.value) == (field, value) for lock in locks.get(record, ()))
        typed[record].append(TypedValue(field, value, is_locked))
    approvals = {
        record: (judgement.order, Approval(group, values, judgement.action))
        for judgement in sorted(judgements, key=attrgetter("order"))
        if judgement.verdict == Verdict.PARTITION
        for group, values in zip(judgement.groups, judgement.approved, strict=True)
        for record in group
    }
    loaded = []
    for entity in entities:
        members = entity.members
        approved = [approvals[record] for record in members if record in approvals] if approvals else None
        approval = max(approved, key=itemgetter(0))[1] if approved else None
        held = [lock for record in members for lock in locks.get(record, ())] if locks else []
        values = [value for record in members for value in typed.get(record, ())] if typed else []
        chosen = [choices[record] for record in members if record in choices] if choices else ()
        own = [records[each] for each in members]
        loaded.append(GoldenEntity(entity, own, held, builder, approval, values, chosen))
    return loaded
