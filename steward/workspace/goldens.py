"""Entities with their records, locks, golden values and approval, as every view and export needs them."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from steward.decisions import Lock, Verdict, locks_in_force
from steward.entities import Entity, Status
from steward.fields.flags import says_opted_out
from steward.golden.survivorship import Golden, digest, golden_record
from steward.kinds import Field
from steward.records import Record, entity_id
from steward.store import Store


@dataclass(frozen=True)
class Approval:
    members: tuple[int, ...]
    values: dict[str, str]


@dataclass
class GoldenEntity:
    entity: Entity
    records: list[Record]
    locks: list[Lock]
    fields: Mapping[str, Field]
    approval: Approval | None

    @property
    def id(self) -> str:
        return entity_id(self.entity.id)

    @property
    def status(self) -> Status:
        return self.entity.status

    @property
    def is_retired(self) -> bool:
        return all(record.retired for record in self.records)

    @cached_property
    def golden(self) -> Golden:
        return golden_record(self.records, self.fields, locks_in_force(self.locks))

    @property
    def label(self) -> str:
        return label_of(self.golden, self.records[0])

    @property
    def opted_out(self) -> bool:
        return "opted_out" in self.golden and says_opted_out(self.golden["opted_out"].value)

    @property
    def changed_since_approval(self) -> bool:
        """Whether members or source values changed. A steward's own edits do not count against her approval."""
        if self.approval is None:
            return False
        if set(self.approval.members) != set(self.entity.members):
            return True
        then, now = self.approval.values, as_approved(self.records, self.fields)
        return any(
            then.get(name) != now.get(name) for name in (then.keys() | now.keys()) - locks_in_force(self.locks).keys()
        )


def as_approved(records: Iterable[Record], fields: Mapping[str, Field]) -> dict[str, str]:
    return digest(golden_record(records, fields, {}))


def label_of(golden: Golden, record: Record) -> str:
    values = {name: each.value for name, each in golden.items() if each.value}
    return Record(record.id, record.source, record.source_id, values).label


def load_golden(
    store: Store, fields: Mapping[str, Field], entities: Sequence[Entity] | None = None
) -> list[GoldenEntity]:
    """The given entities, or all."""
    ids = None if entities is None else [record for entity in entities for record in entity.members]
    records = store.facts.records(ids)
    locks = defaultdict(list)
    for lock in store.log.locks(ids):
        locks[lock.record].append(lock)
    approvals = {
        record: (judgement.id, Approval(group, values))
        for judgement in store.log.judgements(ids)
        if judgement.verdict == Verdict.PARTITION
        for group, values in zip(judgement.groups, judgement.approved, strict=True)
        for record in group
    }
    loaded = []
    for entity in store.derived.entities() if entities is None else entities:
        approved = [approvals[record] for record in entity.members if record in approvals]
        loaded.append(
            GoldenEntity(
                entity,
                [records[record] for record in entity.members],
                [lock for record in entity.members if record in locks for lock in locks[record]],
                fields,
                max(approved, key=lambda each: each[0])[1] if approved else None,
            )
        )
    return loaded
