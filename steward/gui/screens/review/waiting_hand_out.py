"""Handing a colleague the decisions and questions that wait for them."""

from pathlib import Path

from steward.gui.shared.own_name import with_name
from steward.gui.shared.saved_files import tell_saved
from steward.gui.shared.screen import Screen
from steward.gui.widgets import pickers
from steward.gui.widgets.dialogs import ask_for_text, tell
from steward.workspace.exchange import Choice, HandOut, HandOutPlan

HAND_TO_A_COLLEAGUE = "Hand to a colleague…"
_WHAT = (
    "They get a small workspace with the decisions that they can approve, and the questions that they were asked. "
    "Type their name as they state it."
)
_ONLY_WAITING = Choice(duplicates=False, waiting=True)


def offer_waiting_hand_out(screen: Screen) -> None:
    """Ask for whom and where, and write the hand-out."""
    backend = screen.backend

    def find(name: str) -> None:
        backend.read("Finding what waits", lambda workspace: workspace.exchange.plan(name, _ONLY_WAITING), write)

    def write(plan: HandOutPlan) -> None:
        if not plan.shares:
            tell(screen, "Nothing waits for them", "They have no question to answer, and no decision to approve.")
            return
        (share,) = plan.shares
        if path := pickers.destination(
            screen, "Hand out", screen.workspace.path.with_name(share.file_name), may_replace=False
        ):
            backend.write(
                "Handing out", lambda workspace, step: workspace.exchange.hand_out(share, path, "", step), done
            )

    def done(made: HandOut) -> None:
        says = f"Send this file to {made.to}. When it comes back, drop it on the window."
        tell_saved(screen, "Handed out", says, Path(made.path))

    with_name(screen, backend, lambda: ask_for_text(screen, "Who is it for?", _WHAT, "Their name", "Go on", find))
