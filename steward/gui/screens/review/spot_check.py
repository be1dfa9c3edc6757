from collections.abc import Sequence

from steward.gui.comparison.panel import Purpose
from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.screens.review.queue import Queue
from steward.gui.widgets.controls import Number, button
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import column, form
from steward.gui.widgets.paged_list import ListRow
from steward.gui.widgets.text import Label
from steward.model.entities import Status
from steward.support.wording import counted

_USUAL_SIZE = 50
_PURPOSE = "Look at a random sample of the merges that Steward made by itself, to learn how often they are right."


class SpotCheck(Queue):
    """A random sample of automatic merges, and how it has come out so far."""

    is_searchable = False

    def __init__(self, screen: ComparisonScreen) -> None:
        super().__init__(screen, "spot-check", "Spot check")
        self._summary = Label(role="info", wrap=True)
        self.notes.setLayout(column(self._summary, button("Draw a new sample…", self._ask_for_size, "link"), spacing=4))

    @property
    def is_offered(self) -> bool:
        return not self.backend.in_hand_out

    def count(self) -> int | None:
        check = self.workspace.review.spot_checks.latest()
        return len(check.open) if check.drawn else None

    def fill(self, wanted: Sequence[int]) -> None:
        check = self.workspace.review.spot_checks.latest()
        self._summary.setText(check.summary)
        self.notes.setVisible(bool(check.drawn))
        self._list_all(list(dict.fromkeys(members[0] for members in check.open)), self._rows, wanted)

    def show_row(self, key: int) -> None:
        self.screen.show_comparison(self.workspace.browse.cluster([key]), Purpose.SPOT_CHECK)

    def show_without_row(self) -> None:
        check = self.workspace.review.spot_checks.latest()
        said = check.summary if check.drawn else _PURPOSE
        if self.workspace.browse.count(Status.AUTO):
            self.screen.show_empty("Spot check", said, ("Draw a sample…", self._ask_for_size))
        else:
            self.screen.show_empty("Spot check", f"{said} Steward has made no merges by itself to draw from.")

    def rows_of(self, records: list[int]) -> list[int]:
        return [each[0] for each in self.workspace.review.spot_checks.latest().open if set(each) & set(records)]

    def _rows(self, records: Sequence[int]) -> dict[int, ListRow]:
        return {
            each.entity.id: ListRow(each.label, "", f"Merged from {counted(len(each.records), 'record')}")
            for each in self.workspace.entities.remaining(records)
        }

    def _ask_for_size(self) -> None:
        dialog, size = Dialog(self.screen, "Draw a spot check", "Draw"), Number("Merges to check", _USUAL_SIZE, 1, 1000)
        advice = f"{_PURPOSE} A larger sample gives a surer figure. It takes the place of any earlier sample."
        dialog.lay_out(Label(advice, wrap=True), form(("Merges to check", size)))
        size.setFocus()
        size.selectAll()
        dialog.ask(lambda: self._draw(int(size.value())))

    def _draw(self, size: int) -> None:
        self.backend.decide(lambda workspace: workspace.review.spot_checks.draw(size))
