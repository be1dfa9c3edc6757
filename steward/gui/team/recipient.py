"""What the person who works in a hand-out is told: whose it is, what is left, and how to send it back."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from steward.gui.shared.saved_files import tell_saved
from steward.gui.shared.screen import Screen
from steward.gui.widgets.text import Label, shortened
from steward.support.wording import counted
from steward.workspace import Workspace
from steward.workspace.exchange import HandOutLabel
from steward.workspace.review import WaitingList

SEND_BACK = "Send it back…"


class _Left(NamedTuple):
    open: int
    kind: str
    queue: str
    way_there: str


def _left(workspace: Workspace, kept: dict[str, WaitingList] | None = None) -> list[_Left]:
    """Return each queue that has something for the recipient, of every kind."""
    found, own, kept = [], workspace.history.author, {} if kept is None else kept
    for kind in workspace.imports.kinds():
        review, entities = (each := workspace.of_kind(kind.name)).review, each.entities
        asked = [flag.records[0] for flag in review.flags.for_me() if flag.is_open]
        # A question on an open item is counted with that item.
        questions = sum(not one.entity.item for one in entities.remaining(asked))
        earlier = kept.get(kind.name)
        kept[kind.name] = (earlier and review.second.updated(earlier)) or review.second.read()
        approvals = sum(bool(one.open_to(own)) for one in kept[kind.name].rows.values())
        found += [
            _Left(review.queue.length(), kind.name, "duplicates", f"Review the {kind.plural}"),
            _Left(questions, kind.name, "questions", f"Questions on {kind.plural}"),
            _Left(approvals, kind.name, "second-approval", f"Decisions on {kind.plural}"),
        ]
    found.append(_Left(workspace.entities.links.question_count(), workspace.kind.name, "links", "Review the links"))
    return [each for each in found if each.open]


def left_to_answer(workspace: Workspace, kept: dict[str, WaitingList] | None = None) -> int:
    """`kept` holds each kind's second approvals between calls, so that a decision does not wait for the whole list."""
    return sum(each.open for each in _left(workspace, kept))


def first_queue(workspace: Workspace) -> str:
    """Return the name of the first of this kind's queues that has something for the recipient."""
    return next((each.queue for each in _left(workspace) if each.kind == workspace.kind.name), "duplicates")


def say_what_is_next(screen: Screen, show: Callable[..., object]) -> None:
    """Give `show` the heading, advice and steps for a queue of a hand-out that is empty."""
    workspace, routes = screen.workspace, screen.routes

    def go_to(left: _Left) -> None:
        routes.kind.emit(left.kind)
        routes.queue.emit(left.queue)

    if left := _left(workspace):
        steps, count = [(each.way_there, partial(go_to, each)) for each in left[:3]], sum(each.open for each in left)
        show("Nothing left in this queue", f"The hand-out has {count:,} more to answer.", *steps)
    elif label := workspace.exchange.label:
        advice = f"Your answers are saved. Send the file back to {shortened(label.by, 60)}, who will hand them in."
        show("You have answered everything", advice, (SEND_BACK, partial(tell_how_to_send_back, screen, workspace)))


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
    tell_saved(parent, "Send it back", message, workspace.path, *more)
