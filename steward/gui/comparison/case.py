"""The two sentences above the records."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from steward.gui.comparison.summary import Summary
from steward.gui.widgets.layouts import STRETCH, column, framed, row
from steward.gui.widgets.text import Label


class Case(QFrame):
    """Shows what speaks for a merge, and what against."""

    def __init__(self) -> None:
        super().__init__()
        self.in_favour, self.against = Label(wrap=True), Label(wrap=True)
        self._pairs = Label(role="muted"), Label(role="muted")
        sides = []
        for name, sentence, pair in zip(("for", "against"), (self.in_favour, self.against), self._pairs, strict=True):
            sentence.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
            # Two lines, whatever it says, so that the records do not jump from one item to the next.
            sentence.setMinimumHeight(2 * self.fontMetrics().height() + 2)
            tag = column(STRETCH, Label(name.capitalize(), name), pair, STRETCH, spacing=0)
            sides.append((framed(row(tag, (sentence, 1), spacing=12, margins=(12, 3, 8, 3)), f"case-{name}"), 1))
        self.setLayout(row(*sides, spacing=8))

    def show_summary(self, summary: Summary, pair: str) -> None:
        """Show the sentences. `pair` names their two records, where there are more than two."""
        self.in_favour.setText(summary.in_favour)
        self.against.setText(summary.against)
        for label in self._pairs:
            label.say(pair)
