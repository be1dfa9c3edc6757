from PySide6.QtWidgets import QWidget

from steward.fields.consent import Meaning
from steward.gui.screens.suppression.misread import offer_review
from steward.gui.shared.consent_values import MEANINGS, ConsentValuesTable, describe_unknown_values
from steward.gui.shared.screen import Screen
from steward.gui.widgets.controls import Choice, button
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH, card, column, form, framed, row
from steward.gui.widgets.text import Label, advice
from steward.model.entries import ConsentCell, Entry
from steward.support.wording import counted
from steward.workspace.lists import ColumnValues

_ABOUT = (
    "What your sources' columns say about mail. Choose what a value means, and it is remembered for later imports. "
    "A column marked “not used” leaves nobody out until you say what its values mean."
)
_NONE = "No column is read for consent. If a file has one, import it again with that column as “Opted out”."


class ConsentTab(QWidget):
    """What each consent column's values mean, and the entries that an earlier reading left behind."""

    def __init__(self, screen: Screen) -> None:
        super().__init__()
        self._screen, self._columns, self._misread = screen, list[ColumnValues](), list[Entry]()
        self.table, self._about = ConsentValuesTable(with_sources=True), advice(_ABOUT)
        self._unknown, self._about_misread = Label(role="caution", wrap=True), Label(role="info", wrap=True)
        review = button("Review them…", lambda: offer_review(screen, self._misread))
        self._misread_row = framed(row((self._about_misread, 1), review))
        self.save, self._unsaved = button("Save answers", self._save, "primary"), Label(role="muted")
        self.answer_rest = button("Answer a column's unknown values at once…", self._ask_about_rest)
        foot = row(self.save, self._unsaved, STRETCH, self.answer_rest)
        parts = self._about, self._unknown, self._misread_row, (card(self.table, margins=4), 1), foot
        self.setLayout(column(*parts, spacing=10))
        self.table.answered.connect(self._follow_answers)
        self._show(([], []))

    def refresh(self) -> None:
        self._screen.backend.read(
            "Counting the values",
            lambda workspace: (workspace.lists.meanings.columns(), workspace.lists.meanings.misread_entries()),
            self._show,
        )

    def _show(self, found: tuple[list[ColumnValues], list[Entry]]) -> None:
        self._columns, self._misread = found
        self.table.show_columns(self._columns)
        self._about.setText(_ABOUT if self._columns else _NONE)
        self._unknown.say(describe_unknown_values(self._columns))
        self.answer_rest.setVisible(any(len(each.unknown) > 1 for each in self._columns))
        entries = counted(len(self._misread), "permanent entry", "permanent entries")
        self._about_misread.setText(f"{entries} came from cells that are now read another way. None has been lifted.")
        self._misread_row.setVisible(bool(self._misread))
        self._follow_answers()

    def _follow_answers(self) -> None:
        self.save.setEnabled(bool(self.table.answers))
        self._unsaved.setText(
            f"{counted(len(self.table.answers), 'answer')} not saved yet" if self.table.answers else ""
        )

    def _save(self) -> None:
        answers, backend = list(self.table.answers.items()), self._screen.backend
        backend.write(
            "Saving the answers", lambda workspace, _: workspace.lists.meanings.give(answers), backend.announce
        )

    def _ask_about_rest(self) -> None:
        waiting = [each for each in self._columns if each.unknown]
        labels = (f"{each.header} in {each.where}: {counted(len(each.unknown), 'value')}" for each in waiting)
        which, meaning = Choice("Column", enumerate(labels)), Choice("They mean", MEANINGS.items(), Meaning.NOT_NOW)
        dialog = Dialog(self, "Answer a column's unknown values", "Save answers")

        def answer() -> None:
            found = waiting[which.value]
            cells = (ConsentCell(found.source, found.header, each.value) for each in found.unknown)
            self.table.answers = dict.fromkeys(cells, meaning.value) | self.table.answers
            self._save()

        later = advice("A value that first appears in a later file is asked about again.")
        dialog.lay_out(form(("Column", which), ("They mean", meaning)), later, width=560)
        dialog.ask(answer)
