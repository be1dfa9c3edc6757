"""The evidence for one pair of records, as bars that add up to the score."""

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QWidget

from steward.gui.theme import colours, scaled
from steward.gui.widgets.controls import Choice, button, check_box
from steward.gui.widgets.layouts import STRETCH, column, framed, refill, row, scrolled
from steward.gui.widgets.text import ElidedLabel, Label, tooltip
from steward.model.explanations import Explanation, StepResult
from steward.support.wording import percent

_STEP_OUTCOMES = {"merge": "merges", "review": "sends to review"}
_STRENGTHS = ((60, "Strongly"), (25, "Clearly"), (5, "A little"))


def signed(tenths: int) -> str:
    return f"{tenths / 10:+.1f}".replace("-", "−") if tenths else "0.0"


def strength(tenths: int) -> str:
    """Return a weight in words. Each 10 tenths double the odds, or halve them."""
    size = next((word for least, word in _STRENGTHS if abs(tenths) >= least), "")
    return f"{size} {'for' if tenths > 0 else 'against'}" if size else "Hardly counts"


class _Bar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.share = 0.0

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, middle = colours(), self.width() // 2
        length = max(abs(self.share) * (middle - 1), 2) if self.share else 0
        with QPainter(self) as painter:
            painter.fillRect(middle, 0, 1, self.height(), QColor(theme.control))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.evidence_for if self.share > 0 else theme.evidence_against))
            left = middle + 1 if self.share > 0 else middle - length
            painter.drawRoundedRect(QRectF(left, (self.height() - 11) // 2, length, 11), 2, 2)


class EvidenceLine(QFrame):
    """One piece of evidence: its name, what was compared, and its weight as a bar and in words."""

    def __init__(self, is_total: bool = False) -> None:
        super().__init__()
        self.name = ElidedLabel(role="heading" if is_total else "muted")
        self.says, self.number = ElidedLabel(role="heading" if is_total else ""), Label()
        self._bar = _Bar()
        em = self.fontMetrics().height()
        self.name.setFixedWidth(round(6.8 * em))
        self.number.setFixedWidth(round(7.2 * em))
        self.number.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.setFixedHeight(em + (9 if is_total else 5))
        self.parts = row(self.name, (self.says, 3), (self._bar, 1), self.number, spacing=6)
        self.setLayout(self.parts)

    def show_evidence(self, name: str, says: str, tenths: int | None, largest: int, weight: str) -> None:
        self.name.setText(name)
        self.says.setText(says)
        self.number.setText(weight)
        self._bar.share = (tenths or 0) / largest
        self._bar.update()
        self.show()


class Breakdown(QFrame):
    """The card that explains the score of two chosen records, line by line."""

    pair_chosen = Signal()

    def __init__(self, why_apart: QWidget) -> None:
        super().__init__()
        self.one, self.other = Choice("First record to explain"), Choice("Second record to explain")
        for choice in (self.one, self.other):
            choice.setProperty("role", "compact")
            choice.setFixedWidth(scaled(54))
            choice.chosen.connect(self.pair_chosen)
        self.numbers = check_box("As numbers", False, self._show_evidence)
        self.numbers.setToolTip(tooltip("The numbers add up to the total. Each +1 doubles the odds."))
        self.numbers.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.outcome, self.caution = Label(role="info", wrap=True), Label(role="caution", wrap=True)
        """`caution` is for the owner to place, so that it takes no room from the bars."""
        self._explained, self._shows_loaded = Explanation(), False
        self._overall: float | None = None
        self._scorer, self._switch = ElidedLabel(role="muted"), button("", self._switch_scorer, "link")
        self._scorers = framed(row((self._scorer, 1), self._switch))
        self._scorers.hide()
        self.lines: list[EvidenceLine] = []
        self.total = EvidenceLine(is_total=True)
        self._evidence, self._steps = column(spacing=0), column(spacing=3)
        self._scroll = scrolled("The evidence", column(self._steps, self._evidence, STRETCH, spacing=0))
        self._scroll.verticalScrollBar().rangeChanged.connect(self._align_total)
        head = row(
            *(Label("How record", "heading"), self.one, Label("compares with", "heading"), self.other),
            *(STRETCH, why_apart, self.numbers),
            spacing=6,
        )
        lines = column((self._scroll, 1), self.total, spacing=0)
        self.total.setProperty("role", "total")
        self.setProperty("role", "card")
        self.setLayout(column(head, self.outcome, self._scorers, (lines, 1), spacing=5, margins=(12, 8, 10, 5)))

    @property
    def pair(self) -> tuple[int, int]:
        return self.one.value, self.other.value

    def offer(self, records: int, pair: tuple[int, int]) -> None:
        for choice, position in zip((self.one, self.other), pair, strict=True):
            choice.set_options(((each, str(each + 1)) for each in range(records)), position)

    def explain(self, explanation: Explanation, overall: float | None = None) -> None:
        """Show a pair's evidence. `overall` is the whole item's probability, which also weighs its other pairs."""
        self._explained, self._overall, self._shows_loaded = explanation, overall, explanation.loaded is not None
        self.outcome.say(explanation.outcome)
        self.caution.say(explanation.caution)
        self._show_evidence()

    def _switch_scorer(self) -> None:
        self._shows_loaded = not self._shows_loaded
        self._show_evidence()

    def _show_evidence(self) -> None:
        own, overall = self._explained, self._overall
        explanation, hidden = (own.loaded, own) if own.loaded and self._shows_loaded else (own, own.loaded)
        self._scorers.setVisible(hidden is not None)
        if hidden:
            self._scorer.setText(explanation.outcome if self._shows_loaded else "Steward's own evidence.")
            figure = "" if hidden.probability is None else f" ({percent(hidden.probability)})"
            self._switch.setText(("Show Steward's own" if self._shows_loaded else "Show the loaded score") + figure)
            self._switch.setVisible(bool(hidden.evidence or hidden.steps))
        self._show_steps(explanation.steps, explanation.total is not None)
        if overall is not None and explanation is (own.loaded or own):
            explanation = explanation.ending_at(overall, "Other records", "How the other records here compare")
        evidence = explanation.evidence
        parts, total = explanation.shown_weights()
        largest = max(1, *(abs(each or 0) for each in (*parts, total)))
        worded = signed if self.numbers.isChecked() else strength
        while len(self.lines) < len(evidence):
            self.lines.append(EvidenceLine())
            self._evidence.addWidget(self.lines[-1])
        for line, each, tenths in zip(self.lines, evidence, parts, strict=False):
            line.show_evidence(each.label, each.says, tenths, largest, "" if tenths is None else worded(tenths))
        for line in self.lines[len(evidence) :]:
            line.hide()
        likely = f"{percent(explanation.probability or 0)} likely"
        self.total.show_evidence("In all", likely, total, largest, signed(total) * self.numbers.isChecked())
        for widget in (self.total, self.numbers):
            widget.setVisible(explanation.total is not None)
        self._scroll.verticalScrollBar().setValue(0)

    def _show_steps(self, steps: list[StepResult], has_model: bool) -> None:
        fired = next((step for step in steps if step.outcome), None)
        labels = []
        # The step that fired leads, so that it is in view however long the cascade is.
        for step in sorted(steps, key=lambda step: step is not fired):
            does = _STEP_OUTCOMES.get(step.outcome)
            verdict = f"fired, and {does}" if step is fired else f"also {does}" if does else "did not fire"
            labels.append(Label(f"“{step.name}” {verdict}. {step.says}.", "heading" if step is fired else "", True))
            labels += [
                Label(f"    {'✓' if line.holds else '✗'}  {line.label}: {line.says}", "muted", True)
                for line in step.lines
            ]
        refill(self._steps, *labels, *([Label("What Steward has learned", "heading")] if steps and has_model else []))

    def _align_total(self) -> None:
        bar = self._scroll.verticalScrollBar()
        self.total.parts.setContentsMargins(0, 0, bar.sizeHint().width() if bar.maximum() else 0, 0)
