"""Setting, clearing, unlocking, approving, suppressing or mending many rows, after a preview."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.backend.backend import Refused
from steward.gui.screens.records.wording import value_label
from steward.gui.shared.bulk_dialog import BulkDialog, PreviewRows
from steward.gui.shared.entry_dialog import EntryDialog
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, TextBox
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import form
from steward.gui.widgets.text import Label, advice, one_line, shortened
from steward.model.kinds import Field
from steward.rules.filters import STATUS, SUPPRESSED, TABLE_COLUMNS
from steward.support.progress import Progress
from steward.support.wording import counted
from steward.workspace import Workspace
from steward.workspace.table import FIXES, BulkEdit, Issue, View

_WIDTH, _MOST_COUNTS = 820, 4
_ONE_ACTION = "This is one action, which Undo takes back whole."
_ADVICE = {
    "set": "The values are locked, so no import will change them. What the sources say stays as written.",
    "unlock": "The sources and the rules decide these values again.",
    "approve": "You stand behind each as it is now, and no later match will take it apart.",
    "suppress": "They are kept out of send lists. Lifting an opt-out later takes a reason.",
}
_Preview = Callable[[Workspace, Progress], BulkEdit]


def editable_fields(workspace: Workspace) -> dict[str, Field]:
    """Return the table's columns that take a lock."""
    return {name: each for name, each in workspace.fields().items() if not (each.is_consent or name in TABLE_COLUMNS)}


class BulkEditor:
    """Offers edits of some rows. The rows are fixed when it is made, whatever the table does afterwards."""

    def __init__(self, parent: QWidget, backend: Backend, entities: list[int], where: str) -> None:
        self._parent, self._backend, self._entities = parent, backend, entities
        kind = backend.workspace.kind
        self._whom = f"{counted(len(entities), kind.name, kind.plural)} {where}"

    def ask_to_set(self, field: str) -> None:
        value = TextBox("New value")
        dialog, choice = self._field_dialog("Set a value", field, value)
        dialog.require(value)
        value.setFocus()
        dialog.ask(lambda: self._set(choice.value, value.text(), "Set"))

    def ask_to_clear(self, field: str) -> None:
        dialog, choice = self._field_dialog("Clear a column", field)
        dialog.ask(lambda: self.clear(choice.value))

    def ask_to_unlock(self, field: str) -> None:
        dialog, choice = self._field_dialog("Unlock a column", field)
        dialog.ask(lambda: self.unlock(choice.value))

    def clear(self, field: str) -> None:
        self._set(field, "", "Clear")

    def unlock(self, field: str) -> None:
        self._offer("Unlock", lambda workspace, step: workspace.table.edits.preview_unlock(self._entities, field, step))

    def approve(self) -> None:
        self._offer("Approve", lambda workspace, step: workspace.table.edits.preview_approve(self._entities, step))

    def ask_to_suppress(self) -> None:
        dialog = EntryDialog(self._parent, "Keep out of send lists", "Preview…", self._backend.workspace.lists.sizes())

        def preview() -> None:
            options = dialog.options()
            _offer(
                self._parent,
                self._backend,
                ("Suppress these rows?", "Suppress"),
                lambda workspace, step: workspace.table.edits.preview_suppress(self._entities, options, step),
                dialog.show_refusal,
                dialog.deleteLater,
            )

        dialog.ask_about(Label(f"The {self._whom}", "heading"), is_named=lambda: True, then=preview)
        dialog.reason.setFocus()

    def _set(self, field: str, value: str, verb: str) -> None:
        self._offer(verb, lambda workspace, step: workspace.table.edits.preview_set(self._entities, field, value, step))

    def _offer(self, verb: str, preview: _Preview) -> None:
        _offer(self._parent, self._backend, (f"{verb} these rows?", verb), preview)

    def _field_dialog(self, title: str, field: str, value: TextBox | None = None) -> tuple[Dialog, Choice]:
        fields = editable_fields(self._backend.workspace)
        dialog = Dialog(self._parent, title, "Preview…")
        choice = Choice("Column", ((name, each.label) for name, each in fields.items()), field)
        inputs = form(("Column", choice), *([("New value", value)] if value else []))
        dialog.lay_out(advice(f"For the {self._whom}. You will see the changes before they are made."), inputs)
        return dialog, choice


def offer_fix(parent: QWidget, backend: Backend, view: View, issue: Issue) -> None:
    """Preview an issue's fix for the rows in view that have it, and make it if the steward agrees."""
    wording = f"{issue.capitalize()}: {FIXES[issue].lower()}?", FIXES[issue]
    _offer(parent, backend, wording, lambda workspace, step: workspace.table.preview_fix(view, issue, step))


def _offer(
    parent: QWidget,
    backend: Backend,
    wording: tuple[str, str],
    preview: _Preview,
    refused: Refused | None = None,
    previewed: Callable[[], object] = lambda: None,
) -> None:
    """Work out an edit and ask about it. `wording` is the dialog's title and its button's verb."""

    def work(workspace: Workspace, progress: Progress) -> tuple[BulkEdit, dict[str, str]]:
        edit = preview(workspace, progress)
        return edit, {"heading": shortened(edit.effect, 300), "caution": edit.skips, "muted": _counts(edit)}

    def ask(result: tuple[BulkEdit, dict[str, str]]) -> None:
        previewed()
        (edit, notices), (title, verb) = result, wording
        rows = PreviewRows(("Name", "Old", "New"), len(edit.changes), lambda position: _cells(edit, position))
        confirm = f"{verb} {counted(len(edit.changes), 'row')}"
        dialog = BulkDialog(parent, title, confirm, rows, "Rows and what happens to each")
        dialog.confirm.setEnabled(bool(edit.changes))
        dialog.ask_with_note(notices, f"{_ADVICE[edit.what]} {_ONE_ACTION}", _WIDTH, lambda note: apply(edit, note))
        for position in range(2):
            dialog.table.setColumnWidth(position, scaled(_WIDTH // 3 - 20))

    def apply(edit: BulkEdit, note: str) -> None:
        backend.write(
            "Changing the rows", lambda workspace, step: workspace.table.edits.apply(edit, note, step), backend.announce
        )

    backend.read_in_steps("Working out the changes", work, ask, refused)


def _cells(edit: BulkEdit, position: int) -> tuple[str, str, str]:
    change = edit.changes[position]
    return change.label, *_old_and_new(edit, change.old, change.new)


def _old_and_new(edit: BulkEdit, old: str, new: str) -> tuple[str, str]:
    if edit.what == "suppress":
        return "", f"Suppressed: {value_label(SUPPRESSED, new, {})}"
    column = STATUS if edit.what == "approve" else ""
    return value_label(column, old, {}), value_label(column, new, {})


def _counts(edit: BulkEdit) -> str:
    """Return the commonest changes, a line each, unless each row's is its own."""
    counts = edit.counts
    if edit.what == "suppress" or len(counts) == len(edit.changes):
        return ""
    lines = [
        f"{rows:,} × " + " → ".join(shortened(one_line(each), 50) for each in _old_and_new(edit, old, new))
        for old, new, rows in counts[:_MOST_COUNTS]
    ]
    more = len(counts) - _MOST_COUNTS
    return "\n".join([*lines, f"and {counted(more, 'other change')}"] if more > 0 else lines)
