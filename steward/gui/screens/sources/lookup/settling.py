"""Settling a lookup's possible matches side by side, with the keys of the desk."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from steward.gui.backend import Backend
from steward.gui.comparison.case import Case
from steward.gui.comparison.grid.view import Grid, Shown
from steward.gui.comparison.heads import ColumnHead
from steward.gui.comparison.summary import summarise
from steward.gui.widgets.controls import KeyButton, action, button
from steward.gui.widgets.decision_delay import DecisionDelay
from steward.gui.widgets.layouts import STRETCH, column, row
from steward.gui.widgets.text import ElidedLabel, Label, day
from steward.support.errors import StewardError
from steward.support.wording import joined
from steward.workspace.exports import LookupResult, Question, SideBySide


class Settling(QDialog):
    """Asks about one possible match at a time. The answers go into the result, and never into the workspace."""

    def __init__(self, parent: QWidget, backend: Backend, result: LookupResult) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Settle the possible matches")
        self._backend, self._result, self._delay = backend, result, DecisionDelay(self)
        self._questions = result.all_questions()
        self._position, self._is_shown = self._next_open(0) or 0, False
        self.title, self.headline = ElidedLabel(role="title"), ElidedLabel(role="lead")
        self.place, self.case, self.grid = Label(role="muted"), Case(), Grid()
        self.warning = Label(role="danger", wrap=True)
        same = action(self, "The same", lambda: self._answer(True), "A")
        different = action(self, "Not the same", lambda: self._answer(False), "N")
        later = action(self, "Later", lambda: self._answer(None), "L")
        action(self, "Previous", lambda: self._show(max(self._position - 1, 0)), "Up")
        action(self, "Next", lambda: self._show(min(self._position + 1, len(self._questions) - 1)), "Down")
        action(self, "Undo", self._undo, "Ctrl+Z")
        action(self, "Show all fields in full, or fewer", self.grid.toggle_fold, "F")
        action(self, "Golden record beside many records", self.grid.toggle_golden, "G")
        self._undone_by: list[tuple[int, bool | None]] = []
        self.grid.painted.connect(self._delay.note_painted)
        self.grid.left.connect(self.accept)
        self.grid.hint.setText("↑ ↓ previous or next · Ctrl+Z takes an answer back")
        only_here = ElidedLabel("Your answers go only into the saved list. Nothing is merged.", "muted")
        keys = KeyButton(same, "primary"), KeyButton(different), KeyButton(later)
        foot = row(*keys, (only_here, 1), button("Back to the counts", self.accept))
        head = row(self.title, self.headline, STRETCH, self.place)
        self.setLayout(column(head, self.case, (self.grid, 1000), STRETCH, self.warning, foot, margins=18))
        self.resize(parent.size())
        self._show(self._position)

    @property
    def is_ready(self) -> bool:
        return self._delay.is_over

    def _answer(self, is_same: bool | None) -> None:
        # Records that failed to appear can only be passed over.
        if self.is_ready if self._is_shown else is_same is None:
            self._undone_by.append((self._position, self._result.answers.get(self._questions[self._position])))
            self._set(self._position, is_same)
            if (position := self._next_open(self._position + 1)) is None:
                self.accept()
            else:
                self._show(position)

    def _undo(self) -> None:
        if self._undone_by:
            position, earlier = self._undone_by.pop()
            self._set(position, earlier)
            self._show(position)

    def _set(self, position: int, is_same: bool | None) -> None:
        question, answers = self._questions[position], self._result.answers
        if is_same is None:
            answers.pop(question, None)
        else:
            answers[question] = is_same

    def _next_open(self, start: int) -> int | None:
        still_open = set(self._result.questions())
        return next((at for at in range(start, len(self._questions)) if self._questions[at] in still_open), None)

    def _show(self, position: int) -> None:
        self._position, self._is_shown, question = position, False, self._questions[position]
        self._delay.reset()
        self.place.setText(f"{position + 1:,} of {len(self._questions):,}")
        try:
            self._show_sides(question, self._backend.workspace.exports.lookup.compare(self._result, question))
            self._is_shown = True
        except StewardError:
            self.title.setText(f"Row {question.row}")
            self.headline.setText("")
            self.warning.say("Another window or command has changed these records, so this one cannot be settled.")
        for each in (self.case, self.grid):
            each.setVisible(self._is_shown)

    def _show_sides(self, question: Question, sides: SideBySide) -> None:
        workspace, view = self._backend.workspace, sides.view
        kind, rows, sources = workspace.kind, view.entities[0].records, {one.name: one for one in workspace.sources()}
        heads = [ColumnHead("Your list", f"row {each.source_id}", each.source, False) for each in rows]
        heads += [
            ColumnHead(each.source, day(each.as_of), f"Record {each.ref}", at == 0, sources[each.source].own_id(each))
            for at, each in enumerate(view.entities[1].records)
        ]
        golden = ColumnHead("Golden record", "as it stands", "", True)
        self.grid.show_view(Shown(view, [*heads, golden], kind, workspace.history.author))
        summary = summarise(view, sides.pair, sides.explanation, kind)
        named = " and ".join(str(at + 1) for at in sorted(sides.pair)) if len(view.records) > 2 else ""
        self.case.show_summary(summary, named)
        self.grid.show_verdicts(sides.pair, summary.verdicts, named)
        self.title.setText(rows[0].label)
        said = {None: "", True: " You said yes.", False: " You said no."}[self._result.answers.get(question)]
        self.headline.setText(f"The same {kind.name} as {view.label}?{said}")
        stays = f"{view.label} must not be contacted ({joined(sides.opt_outs)}). This row is suppressed too"
        self.warning.say(f"{stays}, unless you are sure that they differ." if sides.opt_outs else "")
