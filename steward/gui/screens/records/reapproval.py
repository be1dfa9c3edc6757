"""Approving again those whose golden values have changed, after a preview."""

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.dialogs import Dialog, tell
from steward.gui.widgets.tables import TextModel, fit_columns, table_of
from steward.gui.widgets.text import Label, advice, sentence_case, shortened
from steward.model.kinds import Kind
from steward.support.wording import counted
from steward.workspace.review import ChangedEntity

_WIDTH = 940
_ADVICE = (
    "A value changes when a source, a rule or a new version of Steward brings another. To keep the earlier one, open "
    "that record and pick it. Approving is one action, which Undo takes back whole."
)


class _Changes(TextModel):
    headings = ("Name", "Field", "Approved", "Now", "Why")

    def __init__(self, changed: list[ChangedEntity], parent: QWidget) -> None:
        super().__init__(parent)
        self._rows = [row for each in changed for row in _rows_of(each)]
        self.length = len(self._rows)

    def text_at(self, row: int, column: int) -> str:
        return shortened(self._rows[row][column], 200)


class ChangesDialog(Dialog):
    def __init__(self, parent: QWidget, changed: list[ChangedEntity], kind: Kind) -> None:
        skipped = sum(each.has_other_members for each in changed)
        approved = counted(len(changed) - skipped, kind.name, kind.plural)
        super().__init__(parent, "Approve the changed values?", f"Approve {approved}")
        self.table = table_of(_Changes(changed, self), "Values that changed since approval")
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.setMinimumHeight(240)
        self.note = TextBox("Note", "A note for the history (optional)")
        self.confirm.setEnabled(skipped < len(changed))
        heading = Label(f"Changed since approval: {counted(len(changed), kind.name, kind.plural)}", "heading")
        skips = f"Skipped {skipped:,} whose records have changed, to be looked at one by one."
        notices = [Label(skips, "caution", wrap=True)] if skipped else []
        self.lay_out(heading, *notices, (self.table, 1), advice(_ADVICE), self.note, width=_WIDTH)
        fit_columns(self.table, _WIDTH - 40)


def offer_reapproval(parent: QWidget, backend: Backend, kind: Kind) -> None:
    def ask(changed: list[ChangedEntity]) -> None:
        if changed:
            dialog = ChangesDialog(parent, changed, kind)
            dialog.ask_cautiously(lambda: approve(changed, dialog.note.text().strip()))
        else:
            tell(parent, "Nothing has changed", "Everything that was approved is still as it was approved.")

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
