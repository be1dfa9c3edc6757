"""Approving again those whose golden values have changed, after a preview."""

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.shared.bulk_dialog import BulkDialog, PreviewRows
from steward.gui.widgets.dialogs import tell
from steward.gui.widgets.text import sentence_case
from steward.model.kinds import Kind
from steward.support.wording import counted
from steward.workspace.review import ChangedEntity

_HEADINGS = ("Name", "Field", "Approved", "Now", "Why")
_ADVICE = (
    "A value changes when a source, a rule or a new version of Steward brings another. To keep the earlier one, open "
    "that record and pick it. Approving is one action, which Undo takes back whole."
)


def offer_reapproval(parent: QWidget, backend: Backend, kind: Kind) -> None:
    def ask(changed: list[ChangedEntity]) -> None:
        if not changed:
            tell(parent, "Nothing has changed", "Everything that was approved is still as it was approved.")
            return
        cells = [row for each in changed for row in _rows_of(each)]
        rows = PreviewRows(_HEADINGS, len(cells), cells.__getitem__)
        skipped = sum(each.has_other_members for each in changed)
        confirm = f"Approve {counted(len(changed) - skipped, kind.name, kind.plural)}"
        dialog = BulkDialog(parent, "Approve the changed values?", confirm, rows, "Values that changed since approval")
        dialog.confirm.setEnabled(skipped < len(changed))
        heading = f"Changed since approval: {counted(len(changed), kind.name, kind.plural)}"
        skips = f"Skipped {skipped:,} whose records have changed, to be looked at one by one." if skipped else ""
        dialog.ask_with_note({"heading": heading, "caution": skips}, _ADVICE, 940, lambda note: approve(changed, note))

    def approve(changed: list[ChangedEntity], note: str) -> None:
        backend.write(
            "Approving",
            lambda workspace, progress: workspace.review.reapproval.approve(changed, note, progress),
            backend.announce,
        )

    backend.read_in_steps(
        "Checking approvals", lambda workspace, progress: workspace.review.reapproval.changed(progress), ask
    )


def _rows_of(entity: ChangedEntity) -> list[tuple[str, ...]]:
    if entity.has_other_members:
        return [(entity.label, "", "", "", "Skipped: a record joined or left")]
    return [
        (entity.label, field, "(not known)" if was is None else was or "(blank)", now or "(blank)", sentence_case(why))
        for field, was, now, why in entity.values
    ]
