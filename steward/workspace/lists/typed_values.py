"""Keeping someone covered by an opt-out of a value that was typed for them, when that edit is undone."""

from collections.abc import Collection

from steward.consent.passing import on_record, one_for_each_reason
from steward.consent.verdict import reasons_in
from steward.model.actions import ActionType
from steward.model.entities import Entity
from steward.model.entries import Entry
from steward.store import Store
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.checks import ConsentChecks


class TypedValueCover:
    """Make it before some actions are undone, and call `keep` afterwards. It passes over any that is no edit."""

    def __init__(self, store: Store, entities: EntityService, checks: ConsentChecks, actions: Collection[int]) -> None:
        self._store, self._entities, self._checks = store, entities, checks
        found = filter(None, map(store.log.action, actions))
        edits = [each.id for each in found if each.type in (ActionType.EDIT, ActionType.BULK_EDIT) and not each.undone]
        self._covered = [
            each for edit in edits if store.lists.any_added_after(edit) for each in self._covered_since(edit)
        ]

    def keep(self, action: int) -> bool:
        """Put on the entities' records the opt-outs that no longer cover them. Return whether there were any."""
        kept = []
        for entity, entries in self._covered:
            still = reasons_in(self._checks.around(self._entities.load([entity])).on_people(entity.members))
            lost = one_for_each_reason(each for each in entries if each.reason not in still)
            kept += [on_record(each, record) for each in lost for record in entity.members]
        self._store.lists.add(action, dict.fromkeys(kept))
        return bool(kept)

    def _covered_since(self, edit: int) -> list[tuple[Entity, list[Entry]]]:
        """Return an edit's entities that have opt-outs newer than it, each with those entries."""
        entities = self._store.derived.entities_of(self._store.log.records_touched_by(edit))
        check = self._checks.around(self._entities.load(entities))
        # An older opt-out was never theirs: the typed value only happened to match it.
        found = ((each, check.on_people(each.members)) for each in entities)
        return [
            (entity, later)
            for entity, entries in found
            if (later := [each for each in entries if each.is_lasting and each.type != "domain" and each.action > edit])
        ]
