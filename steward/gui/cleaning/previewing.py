"""The two steps that every cleaning dialog ends with: the preview, and then one action."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QHeaderView, QTableView, QWidget
from shiboken6 import isValid

from steward.gui.backend import Backend
from steward.gui.shared.bulk_dialog import PreviewRows
from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import Part, column, row
from steward.gui.widgets.tables import table_of
from steward.gui.widgets.text import Label, advice, sentence_case
from steward.model.kinds import Field
from steward.support.errors import StewardError
from steward.support.progress import Progress
from steward.workspace import Workspace
from steward.workspace.core import Outcome
from steward.workspace.ruleset import CleaningPreview, ValueCount

Preview = Callable[[Workspace, Progress], CleaningPreview]
Change = Callable[[Workspace, str, Progress], Outcome]
"""Makes the change, given the note for the history."""
BLANK = "(blank)"
LASTING = "This becomes a rule, so later imports follow it too. Your sources' cells stay as written, and locks win."
_COUNT_WIDTH = 96


class CleaningDialog(Dialog):
    """A form whose button leads to a preview. It stays open behind that, so that a steward can come back to it."""

    def __init__(self, parent: QWidget, backend: Backend, title: str, confirm: str = "Preview…") -> None:
        super().__init__(parent, title, confirm)
        self.backend, self.fault = backend, Label("", "danger", wrap=True)
        self.fault.hide()
        self._is_waiting = False
        self.rejected.connect(self._stop_waiting)

    def preview(self, title: str, work: Preview, change: Change, about: str = LASTING) -> None:
        """Show what a change would do, and make it if the steward agrees."""

        def ask(preview: CleaningPreview) -> None:
            if self.end_waiting(""):
                dialog = PreviewDialog(self, title, preview, count_heading(self.backend), about)
                dialog.ask(lambda: self._apply(change, dialog.note.text().strip()))

        if not self._is_waiting:
            self.start_waiting()
            self.backend.read_in_steps("Trying the rule", work, ask, self.show_fault)

    def start_waiting(self) -> None:
        """Show that a long read is under way."""
        self._is_waiting = True
        self.confirm.setText(self.confirm.text().removesuffix(" (working)") + " (working)")

    def end_waiting(self, fault: str) -> bool:
        """Show that the read is over, and any fault. Return False if the dialog was closed meanwhile."""
        if not (isValid(self) and self.isVisible()):
            return False
        self._is_waiting = False
        self.confirm.setText(self.confirm.text().removesuffix(" (working)"))
        self.fault.say(fault)
        return True

    def show_fault(self, error: StewardError) -> bool:
        """Show a refusal in the form, where it can be mended. Return False if the form is gone."""
        return self.end_waiting(str(error))

    def applied(self) -> None:
        """Close, since the change is on its way."""
        self.done(self.DialogCode.Accepted)

    def _apply(self, change: Change, note: str) -> None:
        if self.backend.writing:
            self.fault.say("Steward is still saving something else. Try again when that is done.")
            return
        self.backend.write(
            "Applying the rule", lambda workspace, progress: change(workspace, note, progress), self.backend.announce
        )
        self.applied()

    def _stop_waiting(self) -> None:
        if self._is_waiting:
            self.backend.stop_reading()


class PreviewDialog(Dialog):
    """Old and new values with their counts, beside what a standard cannot read."""

    def __init__(self, parent: QWidget, title: str, preview: CleaningPreview, heading: str, about: str) -> None:
        super().__init__(parent, title, "Apply")
        self._cancel.setText("Back")
        changes, self.note = preview.changes, TextBox("Note", "A note for the history (optional)")
        rows = PreviewRows(
            ("Now", "Becomes", heading),
            len(changes),
            lambda at: (changes[at].old or BLANK, changes[at].new or BLANK, f"{changes[at].entities:,}"),
        )
        self.changes = counted_table(rows, "What changes")
        self.unread = unread_table(preview.unread, heading) if preview.unread else None
        tables: list[Part] = [(self.changes, 3)] if changes or not self.unread else []
        tables += [(self.unread, 2)] if self.unread else []
        due = " The matcher follows at the next match." * preview.makes_a_match_due
        parts = Label(preview.summary, wrap=True), (row(*tables, spacing=12), 1), advice(about + due)
        self.lay_out(*parts[:2], column(parts[2], self.note), width=820 if len(tables) > 1 else 620)
        self.confirm.setFocus()


def counted_table(rows: PreviewRows, name: str) -> QTableView:
    """Make a table whose last column is a count, and whose others share the width."""
    table = table_of(rows, name)
    rows.setParent(table)
    table.setMinimumHeight(240)
    share_width(table, narrow=len(rows.headings) - 1)
    return table


def share_width(table: QTableView, narrow: int) -> None:
    """Let every column but one stretch."""
    table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    table.horizontalHeader().setSectionResizeMode(narrow, QHeaderView.ResizeMode.Fixed)
    table.setColumnWidth(narrow, _COUNT_WIDTH)


def unread_table(values: Sequence[ValueCount], heading: str) -> QTableView:
    """Make the table of what a standard cannot read."""
    headings = ("Not read, so left as it is", heading)
    rows = PreviewRows(headings, len(values), lambda at: (values[at].value, f"{values[at].entities:,}"))
    return counted_table(rows, "What the standard cannot read")


def count_heading(backend: Backend) -> str:
    """Return the heading over counts of entities, such as People."""
    return sentence_case(backend.workspace.kind.plural)


def cleanable(backend: Backend, field: Field | str) -> Field | None:
    """Return the field, or else tell the steward why it cannot be cleaned and return None."""
    try:
        return backend.workspace.ruleset.cleaning.check_can_be_cleaned(field if isinstance(field, str) else field.name)
    except StewardError as error:
        backend.failed.emit(str(error))
        return None
