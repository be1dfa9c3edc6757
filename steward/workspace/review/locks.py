"""Locking and unlocking golden values, and the choice of the record that survives."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from steward.fields.dates import is_date
from steward.fields.email import addresses_in
from steward.fields.flags import read_flag
from steward.golden.survivors import system_of
from steward.model.actions import ActionType
from steward.model.decisions import Verdict
from steward.model.entries import REASON_OF_FIELD, REASONS
from steward.model.kinds import Field
from steward.model.records import Record
from steward.support.errors import StewardError
from steward.support.wording import joined
from steward.workspace.core.core import Core, Outcome, Ref
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.options import EntryOptions
from steward.workspace.lists.service import ListService


class Locks:
    """Sets and releases the locks on golden values and on which record survives."""

    def __init__(self, core: Core, entities: EntityService, lists: ListService) -> None:
        self._core, self._store = core, core.store
        self._entities, self._lists = entities, lists

    def edit(self, ref: Ref, field: str, value: str, note: str = "") -> Outcome:
        """Set and lock a golden value, or clear it with "", and return the outcome.

        Through later splits the lock stays with the record named. Setting a consent field to Yes adds a suppression
        entry instead. Raise `StewardError` if the record or the field is unknown, or the value does not fit the field.
        """
        with self._core.write(ActionType.EDIT, note) as action:
            anchor, target = self._core.record_id(ref), self._core.field(field)
            (entity,), value = self._store.derived.entities_of([anchor]), self.checked_value(target, value)
            if target.is_consent:
                if not read_flag(value):
                    raise StewardError(f"{target.label} can only be set to Yes. An edit can never lift an opt-out.")
                reason = REASON_OF_FIELD[target.name]
                self._lists.add_entities_in(action, [anchor], EntryOptions(reason, note=note))
                return self._core.finish(action, f"Put {self._entities.label(anchor)} on the list “{REASONS[reason]}”.")
            self.change_in(action, target, {(anchor, *(each for each in entity.members if each != anchor)): value})
            self._entities.rebuild_around(entity.members)
            did = f"Locked {target.label} to “{value}”" if value else f"Cleared and locked {target.label}"
            return self._core.finish(action, f"{did} for {self._entities.label(anchor)}.")

    def unlock(self, ref: Ref, field: str, note: str = "") -> Outcome:
        """Let the sources decide a value again, and return the outcome. Raise `StewardError` if it is not locked."""
        with self._core.write(ActionType.UNLOCK, note) as action:
            (entity,), target = self._entities.named([ref]), self._core.field(field)
            if target.is_consent:
                raise StewardError("An opt-out cannot be unlocked. To lift it, remove its suppression entry.")
            if not self.change_in(action, target, {entity.members: None}):
                raise StewardError(f"{target.label} is not locked for {self._entities.label(entity.id)}.")
            self._entities.rebuild_around(entity.members)
            return self._core.finish(action, f"Unlocked {target.label} for {self._entities.label(entity.id)}.")

    def choose_survivor(self, record_id: Ref, among: Iterable[Ref] | None = None, note: str = "") -> Outcome:
        """Lock a record as the one that survives in its source, and as the master. Return the outcome.

        It replaces any choice in that source among the records of its entity, and of the entities of `among`, which by
        default are those of its review item. Raise `StewardError` if the record is unknown or has left its source.
        """
        with self._core.write(ActionType.EDIT, note) as action:
            entity, record = self._with_record(record_id)
            if record.id in entity.builder.ranker.gone.among(entity.records):
                raise StewardError(f"{record.ref} cannot survive, since it is no longer in {record.source}.")
            if among is None:
                item = entity.entity.item
                among = [each.id for each in self._store.derived.entities_in([item])] if item else []
            shown = self._entities.get([record.id, *among])
            replaced = [each.ref for each in self._release_choices(action, record, shown) if each.id != record.id]
            members = entity.entity.members
            self._store.locks.set_choice(action, record.id, True, _merged_by_matcher(members, self._merges(members)))
            self._entities.rebuild_around([each.entity.id for each in shown])
            instead = f", in place of {joined(replaced)}" if replaced else ""
            return self._core.finish(action, f"Chose {record.ref} to survive for {entity.label}{instead}.")

    def release_survivor(self, record_id: Ref, note: str = "") -> Outcome:
        """Let the rules choose again which of an entity's records survives in this one's source. Return the outcome.

        Raise `StewardError` if none was chosen there.
        """
        with self._core.write(ActionType.UNLOCK, note) as action:
            entity, record = self._with_record(record_id)
            if not self._release_choices(action, record, [entity]):
                raise StewardError(f"No record in {record.source} was chosen to survive for {entity.label}.")
            self._entities.rebuild_around(entity.entity.members)
            did = f"The rules choose again which record in {record.source} survives for {entity.label}."
            return self._core.finish(action, did)

    def change_in(self, action: int, field: Field, values: Mapping[tuple[int, ...], str | None]) -> bool:
        """Lock a field for some entities, or unlock it with None, within an action. Return whether any had a lock.

        Each entity is given as its records, the lock's anchor first. The caller rebuilds the entities.
        """
        locks, records = self._store.locks, {record for members in values for record in members}
        released = [
            lock.record for lock in locks.on_values(records) if lock.field == field.name and lock.record in records
        ]
        for record in released:
            locks.set_lock(action, record, field.name, None)
        groups = self._merges(records)
        for members, value in values.items():
            if value is not None:
                locks.set_lock(action, members[0], field.name, value, _merged_by_matcher(members, groups))
        return bool(released)

    def checked_value(self, field: Field, value: str) -> str:
        """Return a typed value, trimmed. Raise `StewardError` if it does not fit the field."""
        value = value.strip()
        if field.type == "email" and value and len(addresses_in(value)) != 1:
            raise StewardError(f"“{value}” is not one email address.")
        if field.type == "date" and value and not is_date(value):
            raise StewardError(f"“{value}” is not a date. Write it as year-month-day, such as 1984-03-27.")
        return value

    def _with_record(self, ref: Ref) -> tuple[GoldenEntity, Record]:
        record_id = self._core.record_id(ref)
        (entity,) = self._entities.get([record_id])
        return entity, next(each for each in entity.records if each.id == record_id)

    def _release_choices(self, action: int, like: Record, entities: Sequence[GoldenEntity]) -> list[Record]:
        """Release the entities' choices in the same system as a record, and return the records that they named."""
        column = entities[0].builder.source_column
        chosen = {lock.record for entity in entities for lock in entity.choices}
        records = (record for entity in entities for record in entity.records if record.id in chosen)
        released = [each for each in records if system_of(each, column) == system_of(like, column)]
        for record in released:
            self._store.locks.set_choice(action, record.id, False)
        return released

    def _merges(self, records: Collection[int]) -> dict[int, list[tuple[int, ...]]]:
        """Return, by record, the groups that people merged it in."""
        groups = defaultdict(list)
        for judgement in self._store.log.judgements(records):
            for group in judgement.groups if judgement.verdict == Verdict.PARTITION else ():
                for record in group:
                    groups[record].append(group)
        return groups


def _merged_by_matcher(members: Sequence[int], groups: Mapping[int, Sequence[Sequence[int]]]) -> list[int]:
    """Return the members, less those that a person's merge holds: undoing that merge must still part them.

    `groups` has, by record, the groups that people merged it in.
    """
    held = set(members)
    for group in (group for record in members for group in groups.get(record, ())):
        held -= set(sorted(set(group).intersection(members))[1:])
    return sorted(held)
