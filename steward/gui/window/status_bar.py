"""The bar at the foot of the window."""

from collections.abc import Callable
from datetime import date

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QStatusBar

from steward.gui.backend import Backend
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, framed, row
from steward.gui.widgets.text import ElidedLabel, Label
from steward.gui.widgets.timers import timer
from steward.model.actions import Action
from steward.support.wording import counted

_LOOK_AGAIN_MS = 5000


class StatusBar(QStatusBar):
    """The last outcome with a link to undo it, and the day's tally. It avoids `showMessage`, which menus wipe."""

    def __init__(self, backend: Backend, take_back: Callable[[], object]) -> None:
        super().__init__()
        self._backend = backend
        self.offered: Action | None = None
        self.message, self.tally = ElidedLabel(role="muted"), Label(role="muted")
        self.link = button("", take_back, "link")
        self.setSizeGripEnabled(False)
        self.addPermanentWidget(
            framed(row(self.message, self.link, STRETCH, self.tally, spacing=4, margins=(10, 0, 8, 0))), 1
        )
        self.setMinimumHeight(self.link.sizeHint().height() + 6)
        self.link.hide()
        self._day = date.today()
        timer(self, _LOOK_AGAIN_MS, self.keep_current, repeats=True).start()
        backend.said.connect(self.say)
        backend.changed.connect(self.show_tally)
        backend.kind_changed.connect(self.show_tally)

    def say(self, text: str, action: int = 0) -> None:
        self.message.setText(text)
        self.offered = self._reversible(action) if action else None
        self.link.setVisible(self.offered is not None)
        if self.offered:
            name, keys = ("Redo", "Ctrl+Shift+Z") if self.offered.undone else ("Undo", "Ctrl+Z")
            self.link.setText(f"{name} ({QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)})")

    def keep_current(self) -> None:
        """Start the tally afresh when the day changes."""
        if self._day != date.today() and not self._backend.writing:
            self.show_tally()

    def show_tally(self) -> None:
        self._day = date.today()
        if self._backend.is_open:
            queue = self._backend.workspace.review.queue
            asked = self._backend.workspace.entities.links.question_count()
            links = f" · {counted(asked, 'link')} in doubt" if asked else ""
            self.tally.setText(f"{queue.decided_today():,} decided today · {queue.length():,} left{links}")
        else:
            self.tally.clear()

    def _reversible(self, action: int) -> Action | None:
        """Return the action, if the Undo or Redo keys would reverse that very one."""
        history = self._backend.workspace.history
        return next((each for each in (history.next_undo(), history.next_redo()) if each and each.id == action), None)
