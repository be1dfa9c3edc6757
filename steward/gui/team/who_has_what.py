"""Listing the hand-outs, and taking one back."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import card, row
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import ElidedLabel, advice, moment
from steward.workspace.exchange import HandOut

WHO_HAS_WHAT = "Who has what…"
_HEADERS = ("With", "Since", "Given", "Still theirs", "Answered", "Taken back", "Handed in")
_TAKING_BACK = (
    "Taking back returns the open items to your queue. It cannot change their file, and any answers that they hand "
    "in later still count."
)


class WhoHasWhat(Dialog):
    """A row for each hand-out, those that still hold something first. `show_held` lists one's items."""

    def __init__(self, parent: QWidget, backend: Backend, show_held: Callable[[HandOut], object]) -> None:
        super().__init__(parent, "Who has what", "Close", can_cancel=False)
        self._backend, self._show_held = backend, show_held
        self._listed = sorted(backend.workspace.exchange.hand_outs(), key=lambda each: not each.held)
        self.table = TextTable("Hand-outs", _HEADERS)
        self.table.fill(map(_cells, self._listed))
        self.table.fit_height(7)
        self._buttons_for_row = button("Show their items", self._show), button("Take them all back", self._take_back)
        self._file = ElidedLabel(role="muted")
        self.lay_out(
            card(self.table, margins=4), row(*self._buttons_for_row, (self._file, 1)), advice(_TAKING_BACK), width=800
        )
        self.table.currentCellChanged.connect(self._follow_row)
        self.table.setCurrentCell(0, 0)
        self.table.setFocus()

    @property
    def _selected(self) -> HandOut:
        return self._listed[self.table.currentRow()]

    def _follow_row(self) -> None:
        self._file.setText(f"Saved as {self._selected.path}")
        for each in self._buttons_for_row:
            each.setEnabled(bool(self._selected.held))

    def _show(self) -> None:
        self.accept()
        self._show_held(self._selected)

    def _take_back(self) -> None:
        hand_out = self._selected.id
        self.accept()
        self._backend.decide(lambda workspace: workspace.exchange.take_back(hand_out))


def _cells(each: HandOut) -> list[str]:
    figures = (f"{number:,}" for number in (each.size, each.held, each.answered, each.taken_back))
    handed_in = moment(each.handed_in_at) if each.handed_in_at else "Not yet"
    return [each.to, moment(each.at), *figures, handed_in]
