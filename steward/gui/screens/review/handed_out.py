"""What a queue says and offers about the part of it that others hold."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QFrame

from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.team.handing_in import HAND_IN, choose_hand_ins
from steward.gui.team.handing_out import HAND_OUT, offer_hand_out
from steward.gui.team.share_form import Parts
from steward.gui.team.who_has_what import WHO_HAS_WHAT
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, row
from steward.gui.widgets.menus import Entry
from steward.gui.widgets.text import Label, shortened
from steward.support.wording import counted, joined


class HeldNote(QFrame):
    """How many rows a queue leaves out because they are handed out, with a link that lists them too."""

    def __init__(self, name: str, show_them: Callable[[], object]) -> None:
        super().__init__()
        self._count, link = Label(role="muted"), button("Show", show_them, "link")
        self._count.setIndent(3)
        link.setAccessibleName(f"Show the {name} that are handed out")
        self.setLayout(row(self._count, STRETCH, link))

    def show_count(self, held: int) -> None:
        self._count.setText(f"{held:,} handed out")
        self.setVisible(bool(held))


def team_entries(screen: ComparisonScreen, parts: Callable[[], Parts]) -> list[Entry]:
    """Return the entries under More. `parts` gives the parts of the queue that can be handed out."""
    backend = screen.backend
    if backend.in_hand_out:
        return []
    entries = [Entry(HAND_OUT, lambda: offer_hand_out(screen, backend, parts()))]
    if backend.workspace.exchange.hand_outs():
        entries.append(Entry(WHO_HAS_WHAT, screen.routes.who_has_what.emit))
        entries.append(Entry(HAND_IN, partial(choose_hand_ins, screen, backend)))
    return entries


def show_all_held(screen: ComparisonScreen, held: int, noun: str) -> None:
    """Say that a queue is empty only because others hold the rest."""
    holders = list(dict.fromkeys(shortened(each.to, 40) for each in screen.workspace.exchange.hand_outs() if each.held))
    screen.show_empty(
        f"{counted(held, f'{noun} is', f'{noun}s are')} still handed out",
        f"Nothing else is open here. Hand-outs are with {joined(holders, most=5)}. When a file comes back, drop it on "
        "this window.",
        (WHO_HAS_WHAT, screen.routes.who_has_what.emit),
        (HAND_IN, partial(choose_hand_ins, screen, screen.backend)),
    )
