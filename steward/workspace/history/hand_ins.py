"""Undoing and redoing a hand-in as a whole."""

from steward.model.actions import Action
from steward.store import Store
from steward.support.errors import StewardError
from steward.workspace.entities.service import EntityService
from steward.workspace.lists.checks import ConsentChecks
from steward.workspace.lists.typed_values import TypedValueCover


def switch_hand_in(store: Store, entities: EntityService, checks: ConsentChecks, target: Action, by: int) -> str:
    """Undo a hand-in, or redo an undone one, as part of the action `by`. Return a sentence on its opt-outs, or "".

    Raise `StewardError` if a later hand-in of the same hand-out stands, or a redo would miss a change.
    """
    carried, log = store.carried, store.log
    others, switched = carried.others_of_its_hand_out(target.id), carried.switched(target.id)
    if later := [each for each, undone_by in others if each > target.id and not undone_by]:
        raise StewardError(f"The same hand-out was handed in again, as action {later[-1]}. Undo that first.")
    named = set[int]().union(*map(log.records_named_by, switched))
    if target.undone:
        lacks_earlier = any(each < target.id < (undone_by or 0) for each, undone_by in others)
        if lacks_earlier or len(store.facts.states(named)) < len(named) or log.were_rewritten(named, target.id):
            raise StewardError("Too much has changed since for this hand-in to be redone. Hand the file in again.")
    cover = TypedValueCover(
        store, entities, checks, [action for action, is_in_force in switched.items() if is_in_force]
    )
    log.set_undone(target.id, not target.undone, by)
    changed = carried.switch(by, {action: not is_in_force for action, is_in_force in switched.items()})
    cover.keep(by)
    carried.set_switched(target.id, changed)
    touched = [state.id for state in store.facts.states(set[int]().union(*map(log.records_touched_by, changed)))]
    store.golden_rows.note_changed(touched)
    entities.rebuild_around(touched)
    store.hand_outs.note_answers(carried.hand_out_of(target.id))
    waiting = " A request to erase someone waits until you confirm or decline it." * bool(
        store.erasure_requests.waiting()
    )
    return "" if target.undone else f" Any opt-outs that it brought still hold.{waiting}"
