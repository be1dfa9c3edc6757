"""Offering to learn the weights again and compare every record, in words that need no glossary."""

from steward.gui.shared.screen import Screen
from steward.gui.widgets.dialogs import confirm
from steward.support.wording import joined

REFIT = "Learn from my answers…"


def offer_refit(screen: Screen) -> None:
    held = joined([each.plural for each in screen.workspace.imports.kinds()])
    what = (
        "Steward works out again how much each field counts, from your records and your answers in Review, and then "
        f"compares every record afresh. Some {held} may be merged, separated or sent to "
        "Review. Whatever you decided stays as it is."
    )
    confirm(screen, "Learn from your answers?", what, "Learn and match", lambda: screen.routes.match.emit(True))
