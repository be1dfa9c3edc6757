"""The history of actions; undo and redo."""

from steward.decisions import UNDOABLE, Action
from steward.errors import StewardError
from steward.wording import joined
from steward.workspace.session import Outcome, Session


class ReasonNeededError(StewardError):
    def __init__(self) -> None:
        super().__init__(
            "Undoing this would lift an opt-out. Give the reason (--reason), which is kept in the history."
        )


class History(Session):
    def history(self, limit: int = -1, offset: int = 0) -> list[Action]:
        """Newest first. `revision` is their number."""
        return self._store.log.actions(limit, offset)

    def next_undo(self) -> Action | None:
        return self._store.log.last_undoable()

    def next_redo(self) -> Action | None:
        return self._store.log.last_undone()

    def records_of(self, action: int) -> list[int]:
        return sorted(self._store.log.records_touched_by(action))

    def undo(self, action: int | None = None, reason: str = "") -> Outcome:
        """Withdraw the last decision, or any one. Later decisions stand."""
        with self._action("undo", reason) as undo:
            target = self._decision(action, undo) if action is not None else self.next_undo()
            if target is None:
                raise StewardError("There is no decision to undo.")
            if target.undone:
                raise StewardError(f"Action {target.id} is already undone.")
            locked = (self.kind.fields.get(name) for name in self._store.log.fields_locked_in(target.id))
            if any(field and field.is_consent for field in locked) and not reason.strip():
                raise ReasonNeededError
            return self._done(undo, f"Undid action {target.id}: {target.summary}{self._switch(target, undo)}")

    def redo(self, action: int | None = None) -> Outcome:
        with self._action("redo") as redo:
            target = self._decision(action, redo) if action is not None else self.next_redo()
            if target is None:
                raise StewardError("There is nothing to redo.")
            if not target.undone:
                raise StewardError(f"Action {target.id} has not been undone.")
            return self._done(redo, f"Redid action {target.id}: {target.summary}{self._switch(target, None)}")

    def _decision(self, action: int, before: int) -> Action:
        found = self._store.log.action(action) if 0 < action < before else None
        if found is None:
            raise StewardError(f"There is no action {action}. The history lists them.")
        if found.type not in UNDOABLE:
            raise StewardError(f"Only decisions can be undone and redone, and action {action} is this: {found.summary}")
        return found

    def _switch(self, target: Action, undone_by: int | None) -> str:
        """Returns a sentence on the later decisions about the same records, if there are any."""
        log = self._store.log
        log.set_undone_by(target.id, undone_by)
        touched = log.records_touched_by(target.id)
        self._resolve_around(touched)
        later = sorted({each.action for each in log.judgements(touched) if each.action > target.id})
        if later and target.type not in ("edit", "unlock"):
            return f" Later decisions on the same records still stand: {joined([str(each) for each in later])}."
        return ""
