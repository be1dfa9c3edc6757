"""Taking entries off their lists, which needs a reason."""

from steward.gui.shared.entry_wording import described
from steward.gui.shared.screen import Screen
from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.text import Label, advice, first_lines
from steward.support.wording import counted

_NAMED = 5
_PERMANENT_WARNING = (
    "An unsubscribe, complaint, bounce or do-not-call is meant to last. Once it is lifted, someone who refused may be "
    "contacted again. Go on only if it was a mistake, or you hold their documented new consent."
)
REASON_IS_KEPT = "The reason is kept in the history under your name. Any other entry that covers them still holds."


def offer_removal(screen: Screen, ids: list[int]) -> None:
    entries = [each for each in screen.workspace.lists.entries(ids) if not each.removed_on]
    permanent = sum(each.is_permanent for each in entries)
    what = counted(len(entries), "entry", "entries")
    if permanent:
        title = f"Lift {counted(permanent, 'permanent entry', 'permanent entries')}?"
        dialog = Dialog(screen, title, f"Lift {what}")
        reason = TextBox("Reason", "The mistake, or where the new consent is recorded (required)")
    else:
        dialog, reason = Dialog(screen, f"Remove {what}?", "Remove"), TextBox("Reason", "Reason (required)")
    lines = [described(each) for each in sorted(entries, key=lambda each: not each.is_permanent)]
    warning = [Label(_PERMANENT_WARNING, "danger", wrap=True)] if permanent else []
    dialog.lay_out(*warning, Label(first_lines(lines, _NAMED), wrap=True), reason, advice(REASON_IS_KEPT), width=600)
    dialog.require(reason)

    def remove() -> None:
        why = reason.text()
        screen.backend.decide(lambda workspace: workspace.lists.remove([each.id for each in entries], why))

    (dialog.ask_cautiously if permanent else dialog.ask)(remove)
    reason.setFocus()
