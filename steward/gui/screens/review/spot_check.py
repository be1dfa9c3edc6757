from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.widgets.controls import Number, button
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.empty_state import NextStep
from steward.gui.widgets.layouts import column, form
from steward.gui.widgets.paged_list import ListRow
from steward.gui.widgets.text import Label
from steward.support.wording import counted

_USUAL_SIZE = 50
_PURPOSE = "Look at a random sample of the merges that nobody has seen, to learn how often they are right."


class SpotCheckPanel(QWidget):
    """Shows how the spot check has come out so far, and draws a new sample of automatic merges."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self.summary = Label(role="info", wrap=True)
        self.draw = button("Draw a new sample…", self._ask_for_size)
        self.setLayout(column(self.summary, self.draw, spacing=6))

    def refresh(self) -> list[int]:
        """Show the tally, and return a record of each entity that is still to be checked."""
        check = self._backend.workspace.review.spot_checks.latest()
        self.summary.setText(check.summary)
        return list(dict.fromkeys(members[0] for members in check.open))

    def entries(self, records: Sequence[int]) -> dict[int, ListRow]:
        return {
            each.entity.id: ListRow(each.label, "", f"{counted(len(each.records), 'record')} · {each.id}")
            for each in self._backend.workspace.entities.remaining(records)
        }

    def invitation(self, unseen: int) -> tuple[str] | tuple[str, NextStep]:
        """Return what to say, and to offer, when nothing is left to check."""
        check = self._backend.workspace.review.spot_checks.latest()
        if not unseen:
            return (f"{check.summary} There are no unseen merges to draw from, so go on to the queue or to Export.",)
        return check.summary if check.drawn else _PURPOSE, ("Draw a sample…", self._ask_for_size)

    def _ask_for_size(self) -> None:
        dialog, size = Dialog(self, "Draw a spot check", "Draw"), Number("Merges to check", _USUAL_SIZE, 1, 1000)
        advice = f"{_PURPOSE} A larger sample gives a surer figure. It takes the place of any earlier sample."
        dialog.lay_out(Label(advice, wrap=True), form(("Merges to check", size)))
        size.setFocus()
        size.selectAll()
        dialog.ask(lambda: self._draw(int(size.value())))

    def _draw(self, size: int) -> None:
        self._backend.decide(lambda workspace: workspace.review.spot_checks.draw(size))
