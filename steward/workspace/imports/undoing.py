"""Undoing and redoing an import."""

from collections.abc import Collection
from dataclasses import replace

from steward.consent.details import contact_details
from steward.consent.passing import by_address, on_record, one_for_each_reason
from steward.consent.repeats import divide_passed_on
from steward.consent.verdict import reasons_in
from steward.support.errors import StewardError
from steward.support.progress import Progress, part_of
from steward.support.wording import joined
from steward.workspace.core.contact_index import consent_readers
from steward.workspace.core.core import Core
from steward.workspace.entities.indexing import index_again
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.checks import ConsentChecks

_RECORDS_AT_ONCE = 20_000


class ImportUndo:
    """Withdraws an import's records, or brings them back. Its opt-outs hold either way."""

    def __init__(self, core: Core, entities: EntityService, checks: ConsentChecks) -> None:
        self._store = core.store
        self._entities, self._checks = entities, checks

    def undo(self, action: int, by: int, progress: Progress) -> None:
        """Withdraw an import, as part of the action `by`. Raise `StewardError` if later actions depend on it."""
        store = self._store
        progress("Finding its records", 0)
        gone, reverted = store.imports.records_created(action), store.imports.records_kept(action)
        decisions = [each.id for each in store.log.actions_on(gone) if each.can_be_undone]
        if later := sorted({*store.imports.built_on(action), *decisions}):
            numbers = joined([str(each) for each in later], most=10)
            raise StewardError(f"Later actions depend on this import: {numbers}. Undo those first.")
        progress("Keeping its opt-outs", 0.1)
        self._keep_opt_outs(action, set(gone), reverted)
        progress("Withdrawing its records", 0.3)
        store.imports.set_successors(self._successors(gone))
        replaced = [state.id for state in store.facts.states(reverted) if state.replaced_in == action]
        with self._entities.removing(gone, reverted):
            progress("Withdrawing its records", 0.5)
            store.log.set_undone(action, True, by)
            store.imports.switch(action, undoing=True)
            store.matches.forget([*gone, *replaced])
            store.matches.forget_questions([*gone, *replaced])
            progress("Grouping the records", 0.7)
        self._index_again([*gone, *reverted], part_of(progress, 0.8, 0.99))

    def redo(self, action: int, by: int, progress: Progress) -> None:
        """Bring an import back, as part of the action `by`. Raise `StewardError` if its source has changed since."""
        store = self._store
        progress("Finding its records", 0)
        if store.imports.cannot_be_redone(action):
            raise StewardError("Its source has changed since, so this import cannot be redone. Import the file again.")
        records = store.imports.records_kept(action)
        around = self._entities.rebuilder().connected_to(records)
        progress("Bringing its records back", 0.2)
        store.log.set_undone(action, False, by)
        store.imports.switch(action, undoing=False)
        store.matches.forget([state.id for state in store.facts.states(records) if state.replaced_in == action])
        progress("Grouping the records", 0.4)
        self._entities.rebuild_around(around)
        self._index_again(records, part_of(progress, 0.6, 0.99))

    def _index_again(self, records: list[int], progress: Progress) -> None:
        for start in range(0, len(records), _RECORDS_AT_ONCE):
            progress("Updating the search", start / len(records))
            index_again(self._store, records[start : start + _RECORDS_AT_ONCE])

    def _keep_opt_outs(self, action: int, gone: set[int], reverted: Collection[int]) -> None:
        """Pass the opt-outs that an undo would lose to the addresses that go, and to the records that stay."""
        entries = [each for each in self._store.lists.entries() if each.is_lasting and each.reason != "bounce"]
        if not entries and not consent_readers(self._store).read_anything:
            return
        entities = self._entities.load(self._store.derived.entities_of({*gone, *reverted}))
        unlisted = self._checks.unlisted_refusals(entities)
        coverage = self._checks.coverage(entries + unlisted, entities)
        # One that is on no list is lost with the version that has its cell, though its record may stay.
        kept = [each for each in unlisted if each.reason == "bounce"]
        for entity in entities:
            covering = coverage.on_person(entity.entity.id)
            leaving = [replace(each, earlier=()) for each in entity.records if covering and each.imported_in == action]
            successor = next((member for member in entity.entity.members if member not in gone), None)
            for entry in one_for_each_reason(covering) if leaving else ():
                kept += by_address(replace(entry, record=None), contact_details(0, leaving))
                staying = (each for each in covering if each.id and each.record and each.record not in gone)
                if successor and entry.reason not in reasons_in(staying):
                    kept.append(on_record(entry, successor))
        new, repeats = divide_passed_on(kept, entries)
        self._store.lists.add_grounds(action, repeats)
        self._store.lists.add(action, new)

    def _successors(self, gone: Collection[int]) -> dict[int, int]:
        """Return, for each withdrawn record, a remaining member of its entity for its id to lead to."""
        leaving, successors = set(gone), dict[int, int]()
        for entity in self._store.derived.entities_of(gone):
            if successor := next((member for member in entity.members if member not in leaving), None):
                successors |= dict.fromkeys(leaving.intersection(entity.members), successor)
        return successors
