"""Locking and unlocking golden values."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from steward.fields.dates import is_date
from steward.fields.email import addresses_in
from steward.fields.flags import read_flag
from steward.model.actions import ActionType
from steward.model.decisions import Verdict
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

    def change_in(self, action: int, field: Field, values: Mapping[tuple[int, ...], str | None]) -> bool:
        """Lock a field for some entities, or unlock it with None, within an action. Return whether any had a lock.

        Each entity is given as its records, the lock's anchor first. The caller rebuilds the entities.
        """
        log, records = self._store.log, {record for members in values for record in members}
        released = [lock.record for lock in log.locks(records) if lock.field == field.name and lock.record in records]
        for record in released:
            log.set_lock(action, record, field.name, None)
        groups = defaultdict(list)
        for judgement in log.judgements(records):
            for group in judgement.groups if judgement.verdict == Verdict.PARTITION else ():
                for record in group:
                    groups[record].append(group)
        for members, value in values.items():
            if value is not None:
                log.set_lock(action, members[0], field.name, value, _merged_by_matcher(members, groups))
        return bool(released)

    def checked_value(self, field: Field, value: str) -> str:
        """Return a typed value, trimmed. Raise `StewardError` if it does not fit the field."""
        value = value.strip()
        if field.type == "email" and value and len(addresses_in(value)) != 1:
            raise StewardError(f"“{value}” is not one email address.")
        if field.type == "date" and value and not is_date(value):
            raise StewardError(f"“{value}” is not a date. Write it as year-month-day, such as 1984-03-27.")
        return value


def _merged_by_matcher(members: Sequence[int], groups: Mapping[int, Sequence[Sequence[int]]]) -> list[int]:
    """Return the members, less those that a person's merge holds: undoing that merge must still part them.

    `groups` has, by record, the groups that people merged it in.
    """
    held = set(members)
    for group in (group for record in members for group in groups.get(record, ())):
        held -= set(sorted(set(group).intersection(members))[1:])
    return sorted(held)
