"""Undoing and redoing an import."""

from collections.abc import Collection
from dataclasses import replace

from steward.entries import CONSENT_OF_REASON, Entry
from steward.errors import StewardError
from steward.records import entity_id
from steward.suppression.subjects import subject_of
from steward.wording import joined
from steward.workspace.indexing import index_again
from steward.workspace.standings import Standings


class UndoingImports(Standings):
    def _undo_import(self, action: int, undo: int) -> None:
        store = self._store
        gone, reverted = store.imports.records_created(action), store.imports.records_kept(action)
        decisions = [each.id for each in store.log.actions_on(gone) if each.can_be_undone]
        if later := sorted({*store.imports.built_on(action), *decisions}):
            numbers = joined([str(each) for each in later[:10]] + ([f"{len(later) - 10} more"] if later[10:] else []))
            raise StewardError(f"Later actions depend on this import: {numbers}. Undo those first.")
        self._keep_opt_outs(action, set(gone), reverted)
        store.imports.set_successors(self._successors(gone))
        replaced = [state.id for state in store.facts.states(reverted) if state.replaced_in == action]
        with self._removing(gone, reverted):
            store.log.set_undone(action, True, undo)
            store.imports.switch(action, undoing=True)
            store.matches.forget([*gone, *replaced])
            store.matches.forget_questions([*gone, *replaced])
        index_again(store, [*gone, *reverted])

    def _redo_import(self, action: int, redo: int) -> None:
        store = self._store
        if store.imports.cannot_return(action):
            raise StewardError("Its source has changed since, so this import cannot be redone. Import the file again.")
        records = store.imports.records_kept(action)
        around = self._connected_to(records)
        store.log.set_undone(action, False, redo)
        store.imports.switch(action, undoing=False)
        store.matches.forget([state.id for state in store.facts.states(records) if state.replaced_in == action])
        self._resolve_around(around)
        index_again(store, records)

    def _keep_opt_outs(self, action: int, gone: set[int], reverted: Collection[int]) -> None:
        """An opt-out outlasts an import: it passes to the addresses that go with it, and to the records that stay."""
        entries = [each for each in self._store.lists.entries() if each.reason in CONSENT_OF_REASON]
        if not entries:
            return
        entities = self._golden(self._store.derived.entities_of({*gone, *reverted}))
        reach, kept = self._reach(entries, entities), list[Entry]()
        for entity in entities:
            covering = reach.on_person(entity.entity.id)
            leaving = [replace(each, earlier=()) for each in entity.records if covering and each.imported_in == action]
            heir = next((member for member in entity.entity.members if member not in gone), None)
            for entry in {each.reason: each for each in covering}.values() if leaving else ():
                subject = subject_of(0, leaving, (), "", with_phones=True)
                if entry.reason == "do-not-call":
                    kept += [replace(entry, type="phone", value=key, key=key, record=None) for key in subject.phones]
                else:
                    kept += [
                        replace(entry, type="email", value=min(written), key=key, record=None)
                        for key, written in subject.emails.items()
                    ]
                if heir and not any(
                    each.reason == entry.reason and each.record and each.record not in gone for each in covering
                ):
                    kept.append(replace(entry, type="entity", value=entity_id(heir), key=str(heir), record=heir))
        listed = {(each.key, each.reason) for each in entries}
        self._store.lists.add(action, [each for each in kept if (each.key, each.reason) not in listed])

    def _successors(self, gone: Collection[int]) -> dict[int, int]:
        leaving, successors = set(gone), dict[int, int]()
        for entity in self._store.derived.entities_of(gone):
            if heir := next((member for member in entity.members if member not in leaving), None):
                successors |= dict.fromkeys(leaving.intersection(entity.members), heir)
        return successors
