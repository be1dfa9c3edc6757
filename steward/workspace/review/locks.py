"""Locking and unlocking golden values."""

from steward.fields.dates import is_date
from steward.fields.email import addresses_in
from steward.fields.flags import read_flag
from steward.model.actions import ActionType
from steward.model.decisions import Verdict
from steward.model.entities import Entity
from steward.model.entries import REASON_OF_FIELD, REASONS
from steward.model.kinds import Field
from steward.support.errors import StewardError
from steward.workspace.core.core import Core, Outcome, Ref
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.options import EntryOptions
from steward.workspace.lists.service import ListService


class Locks:
    """Sets and releases the locks on golden values."""

    def __init__(self, core: Core, entities: EntityService, lists: ListService) -> None:
        self._core, self._store = core, core.store
        self._entities, self._lists = entities, lists

    def edit(self, ref: Ref, field: str, value: str, note: str = "") -> Outcome:
        """Set and lock a golden value, or clear it with "", and return the outcome.

        Through later splits the lock stays with the record named. Setting a consent field to Yes adds a suppression
        entry instead. Raise `StewardError` if the record or the field is unknown, or the value does not fit the field.
        """
        with self._core.write(ActionType.EDIT, note) as action:
            anchor, target, value = self._core.record_id(ref), self._core.field(field), value.strip()
            (entity,) = self._store.derived.entities_of([anchor])
            if target.type == "email" and value and len(addresses_in(value)) != 1:
                raise StewardError(f"“{value}” is not one email address.")
            if target.type == "date" and value and not is_date(value):
                raise StewardError(f"“{value}” is not a date. Write it as year-month-day, such as 1984-03-27.")
            if target.is_consent:
                if not read_flag(value):
                    raise StewardError(f"{target.label} can only be set to Yes. An edit can never lift an opt-out.")
                reason = REASON_OF_FIELD[target.name]
                self._lists.add_entity_in(action, anchor, EntryOptions(reason, note=note))
                return self._core.finish(action, f"Put {self._entities.label(anchor)} on the list “{REASONS[reason]}”.")
            self._release(action, entity, target)
            self._store.log.set_lock(action, anchor, target.name, value, self._merged_by_matcher(entity))
            self._entities.rebuild_around(entity.members)
            did = f"Locked {target.label} to “{value}”" if value else f"Cleared and locked {target.label}"
            return self._core.finish(action, f"{did} for {self._entities.label(anchor)}.")

    def unlock(self, ref: Ref, field: str, note: str = "") -> Outcome:
        """Let the sources decide a value again, and return the outcome. Raise `StewardError` if it is not locked."""
        with self._core.write(ActionType.UNLOCK, note) as action:
            (entity,), target = self._entities.named([ref]), self._core.field(field)
            if target.is_consent:
                raise StewardError("An opt-out cannot be unlocked. To lift it, remove its suppression entry.")
            if not self._release(action, entity, target):
                raise StewardError(f"{target.label} is not locked for {self._entities.label(entity.id)}.")
            self._entities.rebuild_around(entity.members)
            return self._core.finish(action, f"Unlocked {target.label} for {self._entities.label(entity.id)}.")

    def _release(self, action: int, entity: Entity, field: Field) -> bool:
        """Remove an entity's locks on a field, and return whether it had any."""
        locks = self._store.log.locks(entity.members)
        anchors = [lock.record for lock in locks if lock.field == field.name and lock.record in entity.members]
        for record in anchors:
            self._store.log.set_lock(action, record, field.name, None)
        return bool(anchors)

    def _merged_by_matcher(self, entity: Entity) -> list[int]:
        """Return the members, less those that a person's merge holds: undoing that merge must still part them."""
        members = set(entity.members)
        for judgement in self._store.log.judgements(entity.members):
            for group in judgement.groups if judgement.verdict == Verdict.PARTITION else ():
                members -= set(sorted(set(group).intersection(entity.members))[1:])
        return sorted(members)
