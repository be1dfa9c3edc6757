"""Setting for how long someone who was contacted is left alone."""

from steward.gui.shared.campaign_options import days_box
from steward.gui.shared.screen import Screen
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import form
from steward.gui.widgets.text import advice
from steward.workspace import Workspace
from steward.workspace.core import Outcome

_ABOUT = "Whoever was marked as contacted is left out of send lists for this long. One export can use another number."


def offer_days(screen: Screen) -> None:
    """Ask for how many days a contacted person is left out, and save that in the rules."""
    dialog, box = Dialog(screen, "Recently contacted", "Save"), days_box()
    box.setValue(screen.workspace.rules().sending.contacted_days)
    dialog.lay_out(advice(_ABOUT), form(("Contacted in the last", box)))

    def save() -> None:
        days = round(box.value())
        screen.backend.decide(lambda workspace: _set_days(workspace, days))

    dialog.ask(save)
    box.setFocus()
    box.selectAll()


def _set_days(workspace: Workspace, days: int) -> Outcome:
    rules = workspace.rules()
    sending = rules.sending.model_copy(update={"contacted_days": days})
    return workspace.ruleset.save(rules.model_copy(update={"sending": sending}))
