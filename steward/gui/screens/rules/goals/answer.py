from PySide6.QtWidgets import QWidget

from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice
from steward.gui.widgets.layouts import STRETCH, column, row
from steward.gui.widgets.text import advice

OWN = "own"
"""The value of the entry that stands for rules which no ready answer describes."""
_CHOICE_WIDTH = 380


class Answer(QWidget):
    """A drop-down of ready answers to one question, above what the chosen one means."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.choice, self.meaning = Choice(name), advice()
        self.choice.setFixedWidth(scaled(_CHOICE_WIDTH))
        self.lines = column(row(self.choice, STRETCH), self.meaning, spacing=6)
        self.setLayout(self.lines)
        self.choice.chosen.connect(self._take_choice)

    def offer(self, titles: dict[str, str], current: str | None, own_title: str) -> None:
        """Show the ready answers. If the rules are none of them, `current` is None and `own_title` is listed too."""
        self.choice.set_options((titles if current else {OWN: own_title} | titles).items(), current or OWN)

    def take(self, name: str) -> None:
        """Put a ready answer into the draft."""
        raise NotImplementedError

    def _take_choice(self) -> None:
        if self.choice.value != OWN:
            self.take(self.choice.value)
