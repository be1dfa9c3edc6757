"""Undoing and redoing an action, with the questions that some need first."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.widgets.dialogs import Dialog, ask_for_text
from steward.gui.widgets.text import Label, advice, shortened
from steward.model.actions import Action, ActionType, Trait
from steward.support.errors import StewardError
from steward.workspace.core import Outcome
from steward.workspace.history import HistoryService, ReasonNeededError


class Undoing(QObject):
    """Undoes and redoes actions by their numbers."""

    switched = Signal(object)
    """An `Action` on a few records has been undone or redone."""
    import_switched = Signal()

    def __init__(self, parent: QWidget, backend: Backend) -> None:
        super().__init__(parent)
        self._parent, self._backend = parent, backend

    def undo(self, action: int, reason: str = "") -> None:
        def ask_why(error: StewardError) -> bool:
            if not isinstance(error, ReasonNeededError):
                return False
            message = (
                "Undoing this lifts an opt-out, so they could be contacted again. "
                "Give the reason, which is kept in the history."
            )
            ask_for_text(
                self._parent, "Lift an opt-out?", message, "Reason", "Undo", lambda why: self.undo(action, why)
            )
            return True

        target = self._action(action)
        if target.type == ActionType.IMPORT:
            self._ask_to_undo_import(target)
        elif Trait.MANY_ITEMS in target.type.traits:
            self._switch_many("Undoing", target, HistoryService.undo)
        else:
            self._backend.write(
                target.type.slow_label and f"Undoing {target.type.slow_label}",
                lambda workspace, progress: workspace.history.undo(action, reason, progress),
                partial(self._finish, target),
                ask_why,
            )

    def redo(self, action: int) -> None:
        target = self._action(action)
        if target.type == ActionType.IMPORT or Trait.MANY_ITEMS in target.type.traits:
            self._switch_many("Redoing", target, HistoryService.redo)
        else:
            shown = partial(self._finish, target)
            title = target.type.slow_label and f"Redoing {target.type.slow_label}"
            self._backend.write(title, lambda workspace, progress: workspace.history.redo(action, progress), shown)

    def _action(self, number: int) -> Action:
        workspace = self._backend.workspace
        return workspace.history.actions(1, workspace.revision() - number)[0]

    def _ask_to_undo_import(self, target: Action) -> None:
        dialog = Dialog(self._parent, "Undo this import?", "Undo the import")
        effect = (
            "The records that it added leave the workspace, and those that it changed go back to what they were. "
            "Any opt-outs that it brought still hold. You can redo it until its source is imported again."
        )
        dialog.lay_out(Label(shortened(target.summary, 600), wrap=True), advice(effect), width=540)
        dialog.ask_cautiously(lambda: self._switch_many("Undoing", target, HistoryService.undo))

    def _switch_many(self, verb: str, target: Action, switch: Callable[..., Outcome]) -> None:
        """Undo or redo an action on many records. The screen stays, since there is no one item to return to."""

        def done(outcome: Outcome) -> None:
            if target.type == ActionType.IMPORT:
                self.import_switched.emit()
            self._backend.said.emit(outcome.message, target.id)

        title = f"{verb} {target.type.slow_label}"
        self._backend.write(title, lambda workspace, step: switch(workspace.history, target.id, progress=step), done)

    def _finish(self, target: Action, outcome: Outcome) -> None:
        self._backend.said.emit(outcome.message, target.id)
        self.switched.emit(target)
