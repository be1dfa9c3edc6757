from collections.abc import Callable

from PySide6.QtCore import Qt

from steward.gui.theme import scaled
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, refill, row
from steward.gui.widgets.page import Page
from steward.gui.widgets.text import Label

NextStep = tuple[str, Callable[[], object]]


class EmptyState(Page):
    """What an empty screen shows: why it is empty, and what to do next."""

    def __init__(self) -> None:
        super().__init__()
        self.heading, self.advice, self._steps = Label(role="title"), Label(role="lead", wrap=True), row()
        self.advice.setFixedWidth(scaled(480))
        for label in (self.heading, self.advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(
            column(STRETCH, self.heading, row(STRETCH, self.advice, STRETCH), self._steps, STRETCH, spacing=14)
        )

    def say(self, heading: str, advice: str, *steps: NextStep) -> None:
        self.heading.setText(heading)
        self.advice.setText(advice)
        buttons = [button(text, go, "" if number else "primary") for number, (text, go) in enumerate(steps)]
        self.first_focus = next(iter(buttons), None)
        refill(self._steps, STRETCH, *buttons, STRETCH)
