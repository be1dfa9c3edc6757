"""Undoing and redoing an import."""

from collections.abc import Collection

from steward.errors import StewardError
from steward.wording import joined
from steward.workspace.indexing import index_again
from steward.workspace.opt_outs import COVERS, addresses, refusing
from steward.workspace.session import Session


class UndoingImports(Session):
    def _undo_import(self, action: int, undo: int) -> None:
        store = self._store
        gone, reverted = store.imports.records_created(action), store.imports.records_kept(action)
        decisions = [each.id for each in store.log.actions_on(gone) if each.can_be_undone]
        if later := sorted({*store.imports.built_on(action), *decisions}):
            numbers = joined([str(each) for each in later[:10]] + ([f"{len(later) - 10} more"] if later[10:] else []))
            raise StewardError(f"Later actions depend on this import: {numbers}. Undo those first.")
        self._keep_opt_outs(action, {*gone, *reverted})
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

    def _keep_opt_outs(self, action: int, affected: Collection[int]) -> None:
        """An opt-out outlasts the import that brought it: on the person's other records, and on its addresses."""
        store = self._store
        for consent, field in COVERS.items():
            refused = refusing(store, consent)
            entities = [
                each
                for each in store.derived.entities_of(refused)
                if any(member in affected for member in each.members)
            ]
            leaving = set(store.imports.records_created(action)) if entities else set()
            for each in self._golden(entities):
                store.hashes.add(
                    consent, addresses(field, [record for record in each.records if record.imported_in == action])
                )
                if refused.intersection(each.entity.members) <= leaving:
                    cell = each.golden[consent].value
                    store.facts.add_opt_outs(
                        action, [(member, consent, cell) for member in each.entity.members if member not in leaving]
                    )

    def _successors(self, gone: Collection[int]) -> dict[int, int]:
        leaving, successors = set(gone), dict[int, int]()
        for entity in self._store.derived.entities_of(gone):
            if heir := next((member for member in entity.members if member not in leaving), None):
                successors |= dict.fromkeys(leaving.intersection(entity.members), heir)
        return successors
