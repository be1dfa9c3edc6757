"""The card that says what to do next."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QFrame

from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, framed, refill, row
from steward.gui.widgets.text import ElidedLabel, Label, advice
from steward.model.kinds import load_kind
from steward.workspace.browse import Step, Task

_BUTTONS = {
    Task.IMPORT: "Import files…",
    Task.MISSED_LIST: "Run again…",
    Task.CONSENT: "Answer the consent values",
    Task.MATCH: "Match the records",
    Task.REVIEW: "Start reviewing",
    Task.OTHER_KIND: "Review the {plural}",
    Task.LINKS: "Review the links",
    Task.UNSUBSCRIBES: "Load unsubscribes",
    Task.APPROVALS: "See changed approvals",
    Task.DISPUTES: "See disputed locks",
    Task.SPOT_CHECK: "Spot-check merges",
    Task.WEEKLY_RUN: "Run again…",
    Task.EXPORT: "Go to Export",
    Task.REPORT: "Save the report…",
}
_MOST_LATER = 4


class NextStepCard(QFrame):
    """One step with a button, and links to those after it."""

    def __init__(self, take: Callable[[Step], object]) -> None:
        super().__init__()
        self._take = take
        self._act: Callable[[], object] = lambda: None
        self.title, self._why, self._later = ElidedLabel(role="title"), advice(), row(spacing=14)
        self.start = button("", lambda: self._act(), "primary")
        self.setProperty("role", "card")
        self.setAccessibleName("What to do next")
        words = column(self.title, self._why, spacing=2)
        self.setLayout(column(row((words, 1), self.start), framed(self._later), spacing=4, margins=(14, 10, 14, 8)))

    def show_steps(self, steps: Sequence[Step]) -> None:
        first, *later = steps
        self._say(f"Next: {first.title}", first.why, _caption(first), partial(self._take, first))
        # Export stays in reach however much else there is, since it need not wait for the rest.
        shown = sorted(later, key=lambda each: each.task != Task.EXPORT)[:_MOST_LATER]
        links = [button(_caption(each), partial(self._take, each), "link") for each in later if each in shown]
        refill(self._later, Label("Also:" if links else "", "muted"), *links, STRETCH)

    def show_waiting(self) -> None:
        """Show no step. The button stays enabled, so that it keeps the keyboard."""
        self._say("Next: …", "Working out what is left to do.", "Please wait", lambda: None)

    def show_failure(self, message: str, retry: Callable[[], object]) -> None:
        self._say("The figures could not be counted", message, "Try again", retry)

    def _say(self, title: str, why: str, caption: str, act: Callable[[], object]) -> None:
        self._act = act
        self.title.setText(title)
        self._why.setText(why)
        self.start.setText(caption)
        self.start.setAccessibleDescription(f"{title}. {why}")
        refill(self._later, Label())


def _caption(step: Step) -> str:
    return _BUTTONS[step.task].format(plural=step.kind and load_kind(step.kind).plural)
