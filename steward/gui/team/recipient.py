"""What the person who works in a hand-out is told: whose it is, what is left, and how to send it back."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from steward.gui.shared.saved_files import tell_saved
from steward.gui.shared.screen import Routes
from steward.gui.widgets.empty_state import NextStep
from steward.gui.widgets.text import Label, shortened
from steward.support.wording import counted
from steward.workspace import Workspace
from steward.workspace.exchange import HandOutLabel

SEND_BACK = "Send it back…"


def left_to_answer(workspace: Workspace) -> int:
    """Return the number of open items of every kind, and of questions about links."""
    items = sum(workspace.of_kind(each.name).review.queue.length() for each in workspace.imports.kinds())
    return items + workspace.entities.links.question_count()


def ways_to_what_is_left(workspace: Workspace, routes: Routes) -> list[NextStep]:
    """Return a step to each queue that has something open."""
    steps: list[NextStep] = [
        (f"Review the {kind.plural}", partial(routes.review_kind, kind.name))
        for kind in workspace.imports.kinds()
        if workspace.of_kind(kind.name).review.queue.length()
    ]
    if workspace.entities.links.question_count():
        steps.append(("Review the links", partial(routes.queue.emit, "links")))
    return steps


def say_what_is_next(parent: QWidget, workspace: Workspace, routes: Routes, show: Callable[..., object]) -> None:
    """Give `show` the heading, advice and steps for a queue of a hand-out that is empty."""
    if steps := ways_to_what_is_left(workspace, routes):
        show("Nothing left in this queue", f"The hand-out has {left_to_answer(workspace):,} more to answer.", *steps)
    elif label := workspace.exchange.label:
        advice = f"Your answers are saved. Send the file back to {shortened(label.by, 60)}, who will hand them in."
        show("You have answered everything", advice, (SEND_BACK, partial(tell_how_to_send_back, parent, workspace)))


def in_a_line(label: HandOutLabel, left: int) -> str:
    to, by = shortened(label.to, 40), shortened(label.by, 40)
    if left:
        return f"Hand-out for {to}: {left:,} left. When you finish, send this file back to {by}."
    return f"Hand-out for {to}: all answered. Send this file back to {by}."


def tell_how_to_send_back(parent: QWidget, workspace: Workspace) -> None:
    label, left = workspace.exchange.label, left_to_answer(workspace)
    assert label is not None
    message = (
        f"Every answer is already saved in this file. Attach it to a message to {shortened(label.by, 60)}, or put it "
        "where they can get it. You need not close Steward first."
    )
    unfinished = f"{counted(left, 'item is', 'items are')} still open. You can send it now, and again later."
    more = [Label(unfinished, "info", wrap=True)] if left else []
    tell_saved(parent, "Send it back", message, Path(workspace.path), *more)
