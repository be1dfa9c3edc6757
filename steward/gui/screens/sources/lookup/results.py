"""What a lookup found: the counts, the rows, and the ways on to settling and saving them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.screens.sources.lookup.settling import Settling
from steward.gui.shared.exporting import FORMATS
from steward.gui.shared.saved_files import tell_saved
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import Choice, button
from steward.gui.widgets.dialogs import Dialog, confirm
from steward.gui.widgets.layouts import STRETCH, card, row
from steward.gui.widgets.tables import TextModel, fit_columns, table_of
from steward.gui.widgets.text import ElidedLabel, Label, advice, shortened
from steward.model.records import SEPARATOR
from steward.support.errors import CancelledError, StewardError
from steward.support.wording import counted
from steward.workspace.exports import LookedUpRow, LookupReport, LookupResult, Match

_GROUPS: dict[str, tuple[str, Callable[[LookedUpRow], object]]] = {
    "Known": ("already here", lambda each: each.match == Match.KNOWN),
    "Possible": ("may be here", lambda each: each.match == Match.POSSIBLE),
    "New": ("not here", lambda each: each.match == Match.NEW),
    "Duplicates": ("repeat an earlier row", lambda each: each.duplicate_of),
    "Suppressed": ("must not be contacted", lambda each: each.suppressed),
}
_ROOM_AROUND = 110, 90


class _Rows(TextModel):
    def __init__(self, parent: QWidget, entity_headers: list[str]) -> None:
        super().__init__(parent)
        self.headings = ["Row", "Name", "Match", "Suppressed", *entity_headers, "Why"]
        self._rows: list[LookedUpRow] = []

    def show(self, rows: list[LookedUpRow]) -> None:
        self.beginResetModel()
        self._rows, self.length = rows, len(rows)
        self.endResetModel()

    def text_at(self, row: int, column: int) -> str:
        each = self._rows[row]
        return [str(each.number), each.label, each.match, SEPARATOR.join(each.suppressed), *each.cells, each.why][
            column
        ]


class LookupResults(Dialog):
    """Shows a lookup's counts and rows. Closing it forgets them, and the steward's answers."""

    def __init__(self, parent: QWidget, backend: Backend, result: LookupResult) -> None:
        super().__init__(parent, "Who on this list do we know?", "Save the list…")
        self._backend, self._result, self._window = backend, result, parent.window()
        self._rows: list[LookedUpRow] = []
        self._figures = {name: Label(role="hero") for name in _GROUPS}
        tiles = (
            (card(Label(name, "heading"), figure, ElidedLabel(_GROUPS[name][0], "muted"), spacing=0, margins=10), 1)
            for name, figure in self._figures.items()
        )
        self.shown = Choice("Rows to show", [(None, "All rows"), *zip(_GROUPS, _GROUPS, strict=True)])
        self.shown.setMinimumWidth(160)
        self.shown.chosen.connect(self._show_rows)
        self._model = _Rows(self, list(result.entity_headers))
        self.table = table_of(self._model, "Rows of the list")
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.selectionModel().currentChanged.connect(self._show_why)
        self._why = advice()
        self.settle, self._about_possibles = button("Settle the possible matches…", self._settle), advice()
        self._notes, self.problem = Label(role="caution", wrap=True), Label(role="danger", wrap=True)
        self.problem.hide()
        file = result.plan.table
        name = f"{file.path.name}: {counted(len(file.rows) + len(file.set_aside), 'row')}. Nothing was imported."
        head = row((ElidedLabel(name, "muted"), 1), Label("Show", "muted"), self.shown)
        possibles = row(self.settle, (self._about_possibles, 100), STRETCH)
        table = card(self.table, margins=4)
        self.lay_out(row(*tiles), head, (table, 1), self._why, self._notes, possibles, self.problem, width=760)
        self.resize(self._window.width() - _ROOM_AROUND[0], self._window.height() - _ROOM_AROUND[1])
        self._refresh()

    def accept(self) -> None:
        """Ask where to save the list, and save it. The dialog stays until that is done."""
        result, path = self._result, self._result.plan.table.path
        suffix = ".xlsx" if result.plan.table.sheet else ".csv"
        suggested = path.with_name(f"{path.stem}-looked-up{suffix}")
        if saved := pickers.destination(self, "Save the list", suggested, formats=FORMATS):

            def done(report: LookupReport) -> None:
                Dialog.accept(self)
                self._backend.said.emit(report.summary, 0)
                tell_saved(self._window, "Saved", report.summary, saved, may_open=True)

            self.setEnabled(self._backend.writing is not None)  # while another write runs, this one does not start
            self._backend.write(
                f"Saving {saved.name}",
                lambda workspace, progress: workspace.exports.lookup.save(result, saved, progress),
                done,
                self._refused,
            )

    def reject(self) -> None:
        if not self.isEnabled():
            self._backend.cancel()
        elif answers := len(self._result.answers):
            lost = f"Only the saved list keeps what you settled, so {counted(answers, 'answer')} would be lost."
            confirm(self, "Close without saving?", lost, "Close without saving", partial(Dialog.reject, self))
        else:
            super().reject()

    def _refused(self, error: StewardError) -> bool:
        self.setEnabled(True)
        self.problem.say("" if isinstance(error, CancelledError) else str(error))
        return True

    def _settle(self) -> None:
        desk = Settling(self, self._backend, self._result)
        desk.finished.connect(self._refresh)
        desk.open()

    def _refresh(self) -> None:
        self._rows, questions = self._result.rows(), self._result.questions()
        for name, (_, is_one) in _GROUPS.items():
            count = sum(bool(is_one(each)) for each in self._rows)
            self._figures[name].setText(f"{count:,}")
            self._figures[name].setAccessibleName(f"{name}: {count:,}")
        unread = len(self._result.plan.table.set_aside)
        notes = [f"{counted(unread, 'row')} could not be read, and will be saved last, as suppressed."] * bool(unread)
        self._notes.say("\n".join(shortened(each, 260) for each in (*notes, *self._result.notes)))
        self.settle.setVisible(bool(questions or self._result.answers))
        self.settle.setText("Settle the possible matches…" if questions else "Look at your answers again…")
        self._about_possibles.say(
            "Or save now: a possible match with someone who opted out stays suppressed." if questions else ""
        )
        self._show_rows()
        (self.settle if questions else self.confirm).setFocus()

    def _show_rows(self) -> None:
        group = self.shown.value
        self._model.show(list(filter(_GROUPS[group][1], self._rows)) if group else self._rows)
        fit_columns(self.table)
        self._why.setText("Choose a row to read why." if self._model.length else "The list has no such rows.")

    def _show_why(self) -> None:
        if (at := self.table.currentIndex()).isValid():
            self._why.setText(shortened(self._model.text_at(at.row(), self._model.columnCount() - 1), 320))
