import math

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget

from steward.gui.backend import Backend
from steward.gui.screens.rules.matching.histogram import MERGE, REVIEW, Histogram
from steward.gui.screens.rules.matching.term_row import percent_input, share_of
from steward.gui.theme import scaled
from steward.gui.widgets.empty_state import EmptyState
from steward.gui.widgets.layouts import STRETCH, card, column, framed, row
from steward.gui.widgets.scrolling import Squeezed
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice
from steward.gui.widgets.timers import timer
from steward.rules import LearnedStep
from steward.support.wording import counted
from steward.workspace.matcher import Scores

_EXAMPLES_EACH_SIDE = 2
_RETRY_MS = 50


class ThresholdsTab(QStackedWidget):
    """The tab for choosing the learned model's two thresholds while looking at the scores."""

    changed = Signal(float, float)
    """The review threshold and the merge threshold."""

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._backend = backend
        self._step: LearnedStep | None = None
        self.scores: Scores | None = None
        self._read_at: int | None = None
        self._retry = timer(self, _RETRY_MS, self.refresh)
        self.histogram, self._empty, self._meaning = Histogram(), EmptyState(), advice()
        self.review_at, self.merge_at = percent_input("Review from", 0.05), percent_input("Merge from", 0.9, 0.5)
        self.apart, self.wait, self.merge = (Label(role="title") for _ in range(3))
        self.examples = [
            TextTable(f"Pairs near the {name} line", ("Score", "Would", "Records")) for name in ("review", "merge")
        ]
        self._lay_out()
        self.histogram.moved.connect(self._move)
        for line, number in ((REVIEW, self.review_at), (MERGE, self.merge_at)):
            number.setKeyboardTracking(False)
            number.setMinimumWidth(scaled(96))
            number.valueChanged.connect(lambda _, line=line, number=number: self._move(line, share_of(number)))

    def show_step(self, step: LearnedStep | None) -> None:
        self._step = step
        self._show()

    def refresh(self) -> None:
        revision = self._backend.workspace.revision() if self.isVisible() else self._read_at
        if revision == self._read_at:
            return
        if self._backend.reading:
            # A read would take the place of the one that another tab is waiting for.
            self._retry.start()
        else:
            self._backend.read(
                "", lambda workspace: workspace.matcher.scores.read(), lambda scores: self._take(scores, revision)
            )

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()

    def _lay_out(self) -> None:
        figures = {"stay apart": self.apart, "wait for review": self.wait, "merge without asking": self.merge}
        tallies = [column(figure, Label(f"pairs {do}", "muted"), spacing=0) for do, figure in figures.items()]
        chart = card(row(*((each, 1) for each in tallies)), (self.histogram, 1), self._meaning)
        near = []
        for name, box, table in zip(("review", "merge"), (self.review_at, self.merge_at), self.examples, strict=True):
            head = row(Label(f"Near the {name} line", "heading"), STRETCH, Label(box.accessibleName(), "muted"), box)
            near.append(card(head, table, spacing=2, margins=(12, 8, 12, 4)))
        self.addWidget(self._empty)
        both = column((chart, 1), row(*((each, 1) for each in near), spacing=10), spacing=10)
        self.addWidget(Squeezed("The scores and their examples", framed(both)))

    def _take(self, scores: Scores, revision: int | None) -> None:
        self.scores, self._read_at = scores, revision
        self.histogram.show_scores(scores)
        self._show()

    def _move(self, line: int, to: float) -> None:
        """Move a threshold, but not past the other."""
        if step := self._step:
            if line == REVIEW:
                self.changed.emit(min(to, step.merge_at), step.merge_at)
            else:
                self.changed.emit(step.review_at, max(to, step.review_at, 0.5))

    def _show(self) -> None:
        step, scores = self._step, self.scores
        self.setCurrentIndex(int(bool(step and scores and scores.pairs)))
        if step is None:
            self._empty.say("No learned step", "These thresholds are the learned model’s. Add it under Matching steps.")
        elif scores is None:
            self._empty.say("Reading the scores…", "")
        elif not scores.pairs:
            self._empty.say(
                "No scores yet", "They appear here once the learned model has found records that are alike."
            )
        else:
            self._show_tally(step, scores)
            self._show_examples(step, scores)

    def _show_tally(self, step: LearnedStep, scores: Scores) -> None:
        self.histogram.show_lines(step.review_at, step.merge_at, step.then == "merge")
        self.review_at.show_value(step.review_at * 100)
        self.merge_at.show_value(step.merge_at * 100)
        tally = scores.tally(step.review_at, step.merge_at, step.then == "merge")
        for label, pairs in ((self.apart, tally.apart), (self.wait, tally.wait), (self.merge, tally.merge)):
            label.setText(f"{pairs:,}")
        self._meaning.setText(
            "Drag a line, or move it with ← → (↑ switches lines). "
            f"This counts the {counted(scores.pairs, 'pair')} of records that the last match scored at 1% or more; "
            f"{tally.held:,} above the merge line wait because of a caution. Steward weighs whole groups, and your "
            "decisions and other steps count too, so Apply previews the real result."
        )

    def _show_examples(self, step: LearnedStep, scores: Scores) -> None:
        for table, threshold in zip(self.examples, (step.review_at, step.merge_at), strict=True):
            rows = []
            for each in self._backend.workspace.matcher.scores.examples(scores.near(threshold, _EXAMPLES_EACH_SIDE)):
                is_sure = each.probability >= step.merge_at and step.then == "merge" and not each.is_held
                would = "Merge" if is_sure else "Wait" if each.probability >= step.review_at else "Stay apart"
                # Rounded down, so that a pair just short of a line does not seem to be on it.
                score = f"{math.floor(each.probability * 10_000) / 100:.2f}%"
                rows.append((score, would, " · ".join(filter(None, (f"{each.one} and {each.other}", each.reason)))))
            table.fill(rows)
            table.fit_height(2 * _EXAMPLES_EACH_SIDE)
