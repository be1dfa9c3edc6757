"""Putting a question to a colleague."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from steward.gui.widgets.controls import Choice, TextBox
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import form
from steward.gui.widgets.text import advice, shortened

_ANYONE = "Anyone"
_WHERE = "They find it in Review, under “Questions for you”. Choose a colleague, or type a name as they state it."


def ask_for_question(parent: QWidget, about: str, others: Sequence[str], then: Callable[[str, str], object]) -> None:
    """Ask for a question, and call `then` with it and whom it is for, which is "" for anyone."""
    dialog, question = Dialog(parent, f"Ask about {shortened(about, 50)}", "Ask"), TextBox("Question", "Your question")
    whom = Choice("For", ((each, each) for each in (_ANYONE, *others)))
    whom.allow_typing()
    dialog.require(question)
    dialog.lay_out(form(("Question", question), ("For", whom)), advice(_WHERE), width=560)
    question.setFocus()
    dialog.ask(lambda: then(question.text(), "" if whom.currentText() == _ANYONE else whom.currentText()))
