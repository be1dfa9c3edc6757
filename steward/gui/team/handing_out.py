"""Showing the shares of a hand-out, and saving their files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.shared.own_name import with_name
from steward.gui.shared.saved_files import tell_saved
from steward.gui.team.share_form import Parts, ShareForm
from steward.gui.team.share_table import ShareTable
from steward.gui.widgets import pickers
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import card, column, row
from steward.gui.widgets.text import Label, advice, shortened
from steward.gui.widgets.timers import timer
from steward.support.errors import CancelledError, StewardError
from steward.support.progress import Progress
from steward.support.wording import counted, joined
from steward.workspace import Workspace
from steward.workspace.exchange import HandOut, HandOutPlan

HAND_OUT = "Hand out…"
_PAUSE_MS = 150
_WHAT_IT_IS = (
    "Each person gets a small file with only their items. They answer them in Steward, and send the file back."
)
_NOBODY = "Type one name, or several with commas between them."
_AFTERWARDS = (
    "A file holds people's details, so send it as you would any contact list. When it comes back, drop it on this "
    "window. Until then, its items are out of your queue."
)


def offer_hand_out(parent: QWidget, backend: Backend, parts: Parts) -> None:
    with_name(parent, backend, lambda: HandOutDialog(parent, backend, parts).open())


class HandOutDialog(Dialog):
    """Shows the shares for whatever is chosen. It keeps the choices until the files are saved or it is cancelled."""

    def __init__(self, parent: QWidget, backend: Backend, parts: Parts) -> None:
        super().__init__(parent, "Hand out part of the queue", "Save the file…")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        self._parent, self._backend = parent, backend
        self.form, self.shares = ShareForm(backend.workspace, parts), ShareTable()
        self._summary, self._problem = Label(role="info", wrap=True), Label(role="danger", wrap=True)
        self._hint = advice("Untick someone to leave them out. F2 changes a name.")
        self.pause = timer(self, _PAUSE_MS, self._plan)
        shares = column((card(self.shares, margins=4), 1), self._summary, self._hint, spacing=6)
        self.lay_out(advice(_WHAT_IT_IS), (row((self.form, 1), (shares, 1), spacing=18), 1), self._problem, width=840)
        self.form.changed.connect(self._plan_soon)
        self.shares.itemChanged.connect(self._follow_ticks)
        self.rejected.connect(self._give_up)
        self._plan_soon()
        self.form.names.setFocus()

    def accept(self) -> None:
        """Ask where the files go, and stay open if that is cancelled."""
        if saving := self._saving():
            super().accept()
            self._backend.write("Handing out", saving, self._tell_saved, self._ask_again)

    def _plan_soon(self) -> None:
        """Take the shares away at once, so that none is saved under choices that have changed."""
        is_named = self.form.planning() is not None
        self._backend.stop_reading()
        self._problem.hide()
        self._show(None, "Working out the shares…" if is_named else _NOBODY)
        if is_named:
            self.pause.start()

    def _plan(self) -> None:
        if planning := self.form.planning():
            self._backend.read("", planning, lambda plan: self._show(plan, plan.summary), self._show_refusal)

    def _show(self, plan: HandOutPlan | None, summary: str) -> None:
        self.shares.show_shares(plan.shares if plan else ())
        self._summary.say(shortened(summary, 400))
        self._hint.setVisible(self.shares.rowCount() > 1)
        self._follow_ticks()

    def _follow_ticks(self) -> None:
        files = len(self.shares.chosen())
        self.confirm.setEnabled(bool(files))
        self.confirm.setText(f"Save {files:,} files…" if files > 1 else "Save the file…")

    def _show_refusal(self, error: StewardError) -> bool:
        self._show(None, str(error))
        return True

    def _saving(self) -> Callable[[Workspace, Progress], list[HandOut]] | None:
        shares, here = self.shares.chosen(), self._backend.workspace.path
        if len(shares) == 1:
            path = pickers.destination(self, "Save the hand-out", here.with_name(shares[0].file_name), False)
            if path:
                return lambda workspace, step: [workspace.exchange.hand_out(shares[0], path, progress=step)]
        elif folder := pickers.folder(self, "Choose a folder for the hand-outs", here.parent):
            return lambda workspace, step: workspace.exchange.hand_out_all(shares, folder, progress=step)
        return None

    def _ask_again(self, error: StewardError) -> bool:
        self._problem.say("" if isinstance(error, CancelledError) else shortened(str(error), 400))
        self.fit()
        self.open()
        return True

    def _tell_saved(self, made: list[HandOut]) -> None:
        self.deleteLater()
        whom = joined([f"{shortened(each.to, 40)} ({counted(each.size, 'item')})" for each in made], most=6)
        said = f"Handed out to {whom}."
        names = joined([Path(each.path).name for each in made], most=6)
        self._backend.said.emit(said, 0)
        tell_saved(self._parent, "Handed out", said, Path(made[0].path), advice(_AFTERWARDS), called=names)

    def _give_up(self) -> None:
        self.pause.stop()
        self._backend.stop_reading()
        self.deleteLater()
