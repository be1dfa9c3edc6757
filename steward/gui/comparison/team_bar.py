"""What colleagues have asked or decided about the records in view."""

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame

from steward.gui.widgets.controls import KeyButton
from steward.gui.widgets.layouts import framed, row
from steward.gui.widgets.text import Label, first_lines, moment, one_line, shortened, tooltip
from steward.workspace.browse import ClusterView
from steward.workspace.review import Decision, Flag

_MOST_LINES, _LONGEST_QUOTE = 4, 240


class TeamBar(QFrame):
    """The open questions, the latest answer, and the decisions that wait for a second approval."""

    def __init__(self) -> None:
        super().__init__()
        self.question: Flag | None = None
        """The open one that a reply would answer."""
        self._text = Label(wrap=True)
        self.setProperty("role", "caution")

    def offer(self, reply: QAction) -> None:
        self._reply = framed(row(KeyButton(reply)))
        self.setLayout(row((self._text, 1), self._reply, margins=(4, 0, 0, 0)))

    def show_view(self, view: ClusterView, own: str) -> None:
        """Show what there is for the steward called `own`, or hide if there is nothing."""
        asked = sorted((each for each in view.flags if each.is_open), key=lambda each: not each.is_for(own))
        answered = [each for each in view.flags if not each.is_open][-1:]
        waiting = [each for group in view.waiting for each in group.decisions]
        lines = [*(_about_flag(each, own) for each in (*asked, *answered)), *(_about(each, own) for each in waiting)]
        self.question = next(iter(asked), None)
        self.setVisible(bool(lines))
        if lines:
            self._reply.setVisible(self.question is not None)
            self._text.setText(first_lines(lines, _MOST_LINES))
            self._text.setToolTip(tooltip("\n".join(lines)))


def _about_flag(flag: Flag, own: str) -> str:
    whom = "you" if flag.asked == own else flag.asked or "anyone"
    asked = f"⚑ {_who(flag.by, own)} asked {whom} on {moment(flag.at)}: {_quoted(flag.question)}"
    return asked if flag.is_open else f"{asked} {_who(flag.answered_by, own)} answered: {_quoted(flag.answer)}"


def _about(decision: Decision, own: str) -> str:
    action, what = decision.action, shortened(one_line(decision.what), _LONGEST_QUOTE)
    note = f", and noted: {_quoted(action.note)}." if action.note else "."
    waits = "Someone else must agree." if decision.by == own else "It needs a second approval."
    return f"{_who(decision.by, own)} {what} on {moment(action.at)}{note} {waits}"


def _who(name: str, own: str) -> str:
    return "You" if name == own else name


def _quoted(text: str) -> str:
    return f"“{shortened(one_line(text), _LONGEST_QUOTE)}”"
