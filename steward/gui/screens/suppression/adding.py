"""Putting a file, pasted text or one value on a list."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QPlainTextEdit

from steward.gui.screens.suppression.list_preview import ListPreview
from steward.gui.shared.entry_dialog import EntryDialog
from steward.gui.shared.reading_options import ENCODINGS, countries
from steward.gui.shared.screen import Screen
from steward.gui.widgets.controls import Choice, TextBox
from steward.gui.widgets.dialogs import Dialog, tell
from steward.gui.widgets.text import ElidedLabel, Label, advice
from steward.model.sources import usual_region
from steward.model.taken_files import TakenFile
from steward.support.errors import StewardError
from steward.support.progress import Progress
from steward.workspace import Workspace
from steward.workspace.lists import EntryOptions, FreeMailError, ListReport, SeveralSheetsError, remembered

Adding = Callable[[Workspace, EntryOptions, bool, Progress], ListReport]
"""The flag says whether a free-mail domain has been confirmed."""


def load_list(screen: Screen, path: Path, last: TakenFile | None = None) -> None:
    """Ask how to load a file, preview it and load it. The answers start as they were for `last`, if given."""
    dialog = EntryDialog(screen, "Load a suppression list", "Preview", screen.workspace.lists.sizes(), is_file=True)
    encoding = Choice("Text encoding", [(None, "Tell from the file"), *ENCODINGS.items()])
    usual = usual_region(screen.workspace.imports.sources())
    region, sheet = Choice("Country of phone numbers", countries(), usual), Choice("Sheet")
    reading = dialog.add_rows(("Phone country", region), ("Encoding", encoding), ("Sheet", sheet))
    reading.setRowVisible(sheet, False)

    if last:
        options, read_as = remembered(last)
        dialog.reason.set_value(options.reason)
        dialog.list.setEditText(options.list)
        dialog.owner.setText(options.owner)
        dialog.note.setText(options.note)
        dialog.expires.setChecked(options.expires is not None)
        if day := options.expires:
            dialog.last_day.setDate(QDate(day.year, day.month, day.day))
        encoding.set_value(read_as.encoding)
        region.set_value(read_as.region)

    def preview() -> None:
        how = {"encoding": encoding.value, "region": region.value, "sheet": sheet.value}

        def work(workspace: Workspace, options: EntryOptions, confirmed: bool, progress: Progress) -> ListReport:
            return workspace.lists.add_file(path, options, confirmed=confirmed, progress=progress, **how)

        shown = ListPreview(screen, path, dialog.options(), how, go_back)
        shown.rejected.connect(dialog.open)
        shown.ask(lambda: _add(screen, dialog, work))
        shown.refresh()

    def go_back(error: StewardError) -> None:
        if isinstance(error, SeveralSheetsError):
            sheet.set_options([(None, "Choose…"), *((name, name) for name in error.sheets)])
            reading.setRowVisible(sheet, True)
            reading.setRowVisible(encoding, False)
        dialog.show_refusal(error)

    about = advice("Nobody in the file is imported as a contact. Loading it twice adds nothing.")
    dialog.ask_about(ElidedLabel(path.name, "heading"), about, is_named=lambda: True, then=preview)
    dialog.reason.setFocus()


def paste_values(screen: Screen) -> None:
    box = QPlainTextEdit()
    box.setAccessibleName("Values to suppress")
    box.setPlaceholderText("Paste them here, a line each or separated by commas")
    box.setTabChangesFocus(True)
    box.setFixedHeight(150)
    about = "Emails, domains, phone numbers, LinkedIn addresses or hashed emails, in any mix."
    _ask_for_values(screen, "Paste a list", about, box, box.toPlainText)


def add_value(screen: Screen) -> None:
    box = TextBox("Value to suppress", "ida@tarn.example")
    about = "An email, domain, phone number, LinkedIn address or hashed email."
    _ask_for_values(screen, "Add an entry", about, box, box.text)


def _ask_for_values(
    screen: Screen, title: str, about: str, box: TextBox | QPlainTextEdit, typed: Callable[[], str]
) -> None:
    dialog = EntryDialog(screen, title, "Suppress", screen.workspace.lists.sizes())

    def add() -> None:
        text = typed()
        _add(
            screen, dialog, lambda workspace, options, sure, _: workspace.lists.add_text(text, options, confirmed=sure)
        )

    box.textChanged.connect(dialog.follow_input)
    dialog.ask_about(advice(about), box, is_named=lambda: typed().strip(), then=add)
    box.setFocus()


def _add(screen: Screen, dialog: EntryDialog, work: Adding, confirmed: bool = False) -> None:
    options = dialog.options()

    def done(report: ListReport) -> None:
        dialog.deleteLater()
        screen.backend.said.emit(report.summary, report.action)
        notes = [Label(note, "caution", wrap=True) for note in report.notes]
        tell(screen, "Suppressed" if report.added else "Nothing new", report.summary, *notes, width=560)

    def refused(error: StewardError) -> bool:
        if not isinstance(error, FreeMailError):
            return dialog.show_refusal(error)
        question = Dialog(screen, "Block a free-mail domain?", "Block everyone there")
        question.lay_out(Label(str(error), wrap=True))
        question.rejected.connect(dialog.open)
        question.ask_cautiously(lambda: _add(screen, dialog, work, confirmed=True))
        return True

    screen.backend.write(
        "Adding to the lists", lambda workspace, progress: work(workspace, options, confirmed, progress), done, refused
    )
