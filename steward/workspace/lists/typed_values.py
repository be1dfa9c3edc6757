"""Keeping an opt-out whole when an edit that came before it is undone: on the person, and on what was typed."""

from collections.abc import Collection
from dataclasses import replace

from steward.consent.passing import by_unblocked_address, on_record, one_for_each_reason
from steward.consent.repeats import divide_passed_on
from steward.consent.verdict import reasons_in
from steward.model.actions import ActionType
from steward.model.entries import Entry
from steward.store import Store
from steward.workspace.entities.goldens import GoldenEntity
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

    def keep(self, action: int) -> str:
        """List the records and addresses that the opt-outs no longer reach. Return any sentences on it."""
        on_records, on_values = list[Entry](), list[Entry]()
        for before, entries in self._covered:
            (now,), members = self._entities.load([before.entity]), before.entity.members
            still = reasons_in(self._checks.around([now]).on_people(members))
            lost = one_for_each_reason(each for each in entries if each.reason not in still)
            on_records += [on_record(each, record) for each in lost for record in members]
            on_values += self._on_untyped(before, now, entries)
        self._store.lists.add(action, dict.fromkeys([*on_records, *on_values]))
        covers = " An opt-out of what was typed still covers them." * bool(on_records)
        return covers + " They have opted out since, so what was typed stays blocked." * bool(on_values)

    def _on_untyped(self, before: GoldenEntity, now: GoldenEntity, entries: list[Entry]) -> list[Entry]:
        """Return the entries as ones for the addresses, numbers and profiles that an entity no longer has."""
        had, has, nothing = before.details, now.details, self._checks.coverage([], [])
        emails = {key: written for key, written in had.emails.items() if key not in has.emails}
        gone = replace(had, emails=emails, phones=had.phones - has.phones, profiles=had.profiles - has.profiles)
        found = [
            replace(each, record=entry.record if entry.record in had.records else had.id)
            for entry in one_for_each_reason(entries)
            for each in by_unblocked_address(entry, gone, nothing, has_records=True)
        ]
        listed = self._store.lists.naming([each.key for each in found], ())
        return divide_passed_on(found, (each for each in listed if not each.removed_on)).new

    def _covered_since(self, edit: int) -> list[tuple[GoldenEntity, list[Entry]]]:
        """Return an edit's entities that have opt-outs newer than it, each with those entries."""
        entities = self._entities.load(self._store.derived.entities_of(self._store.log.records_touched_by(edit)))
        check = self._checks.around(entities)
        # An older opt-out was never theirs: the typed value only happened to match it.
        found = ((each, check.on_people(each.entity.members)) for each in entities)
        return [
            (entity, later)
            for entity, entries in found
            if (later := [each for each in entries if each.is_lasting and each.type != "domain" and each.action > edit])
        ]
