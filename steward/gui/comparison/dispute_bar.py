from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame

from steward.gui.comparison.cells import disputes_in
from steward.gui.widgets.controls import KeyButton
from steward.gui.widgets.layouts import row
from steward.gui.widgets.text import Label, day, one_line, shortened, tooltip
from steward.workspace.browse import ClusterView
from steward.workspace.entities import Dispute


class DisputeBar(QFrame):
    """A lock that a newer source value contradicts, and the two answers to it."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: Dispute | None = None
        self._text = Label(wrap=True)
        self.setProperty("role", "caution")

    def offer(self, keep: QAction, take: QAction) -> None:
        taking = KeyButton(take)
        taking.setToolTip(tooltip("Locks the new value instead. To let the sources decide from now on, unlock it."))
        self.setLayout(row((self._text, 1), KeyButton(keep), taking, margins=(4, 0, 0, 0)))

    def show_view(self, view: ClusterView, is_wanted: bool = True) -> None:
        """Show the first disputed lock, or hide if there is none or it is not wanted."""
        disputes = disputes_in(view) if is_wanted else []
        self.shown = next(iter(disputes), None)
        self.setVisible(self.shown is not None)
        if self.shown:
            lock, value, record = self.shown
            label = next(each.field.label for each in view.rows if each.field.name == lock.field)
            count = f" 1 of {len(disputes)}" if len(disputes) > 1 else ""
            locked = f"to {_quoted(lock.value)}" if lock.value else "as empty"
            self._text.setText(
                f"⚠ Disputed lock{count}: {label} is locked {locked}, "
                f"but {record.source} says {_quoted(value)} as of {day(record.first_seen)}."
            )


def _quoted(value: str) -> str:
    return f"“{shortened(one_line(value), 60)}”"
