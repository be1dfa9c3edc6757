"""Choosing a field's standard, and writing a picklist."""

from PySide6.QtWidgets import QPlainTextEdit, QWidget

from steward.gui.backend import Backend
from steward.gui.cleaning.previewing import CleaningDialog, cleanable
from steward.gui.widgets.controls import Choice, TextBox, button
from steward.gui.widgets.layouts import STRETCH, column, form, framed, row
from steward.gui.widgets.text import Label, advice, one_line
from steward.model.kinds import Field
from steward.rules.cleaning import PICKLIST, FieldCleaning
from steward.workspace.ruleset import SENIORITY_AND_DEPARTMENT, ValueCount, standards_suiting

_WORDING = {
    "country name": ("Country name", "USA and U.S. become United States."),
    "country code": ("Country code", "Germany and Deutschland become DE."),
    "state name": ("State name", "CA and Calif. become California, going by each row's country."),
    "state code": ("State code", "California and Calif. become CA, going by each row's country."),
    "e164": ("Phone as +12025550143", "E.164, the form that most CRMs and diallers want."),
    "international": ("Phone as +1 202-555-0143", "With the calling code, spaced as is usual in its country."),
    "national": ("Phone as (202) 555-0143", "As dialled at home. A number from abroad keeps its calling code."),
    "name case": (
        "Name case",
        "MCDONALD becomes McDonald, and acronyms stay. What someone wrote in mixed case is never changed.",
    ),
    "domain": ("Domain only", "https://www.example.com/about becomes example.com."),
    SENIORITY_AND_DEPARTMENT: (
        "Seniority and department",
        "Adds two columns that are worked out from the title, and leaves the title as it is.",
    ),
    PICKLIST: ("Your own picklist", "A value that differs only in capitals or punctuation takes your list's form."),
}
_MOST_OFFERED = 30


def standards_for(field: Field) -> dict[str, str]:
    """Return, by name, the label of each standard that suits a field."""
    return {name: _WORDING[name][0] for name in standards_suiting(field)}


def offer_standard(parent: QWidget, backend: Backend, field: Field | str, standard: str | None = None) -> None:
    """Let a steward set a field's standard, starting from `standard` or else from the one in force."""
    if not (target := cleanable(backend, field)):
        return
    if standards_for(target):
        StandardDialog(parent, backend, target, standard).open()
    else:
        backend.failed.emit(f"There is no standard for {target.label}. You can still replace its values.")


class StandardDialog(CleaningDialog):
    """The standards that suit a field, with whatever the chosen one needs."""

    def __init__(self, parent: QWidget, backend: Backend, field: Field, standard: str | None) -> None:
        super().__init__(parent, backend, f"Standardise {field.label}")
        self._field, in_force = field, backend.workspace.rules().cleaning.get(field.name, FieldCleaning())
        self.standard = Choice("Standard", standards_for(field).items(), standard or in_force.standard_in_force)
        self.country = TextBox("Country of rows that name none", "Optional, such as US")
        self.country.setText(in_force.country or "")
        self.picklist = QPlainTextEdit("\n".join(in_force.picklist))
        self.picklist.setAccessibleName("The picklist, one value on each line")
        self.picklist.setTabChangesFocus(True)
        self._about = advice()
        self._for_states = framed(form(("Country of rows that name none", self.country)))
        heading = row(
            Label("One value on each line", "muted"), STRETCH, button("Add the commonest values", self._count)
        )
        self._for_picklist = framed(column(heading, (self.picklist, 1)))
        for part in (self._for_states, self._for_picklist):
            if layout := part.layout():
                layout.setContentsMargins(0, 0, 0, 0)
        parts = form(("Standard", self.standard)), self._about, self._for_states, (self._for_picklist, 1), self.fault
        self.lay_out(*parts, width=560)
        self.standard.chosen.connect(self._show_standard)
        self.picklist.textChanged.connect(self._follow)
        self._show_standard()
        (self.picklist if self.standard.value == PICKLIST else self.standard).setFocus()

    def accept(self) -> None:
        if not self.confirm.isEnabled():
            return
        name, standard = self._field.name, self.standard.value
        forms = self._forms() if standard == PICKLIST else []
        country = self.country.text().strip() if standard.startswith("state") else ""
        self.preview(
            f"Standardise {self._field.label}?",
            lambda ws, progress: ws.ruleset.cleaning.preview_standard(name, standard, forms, country, progress),
            lambda ws, note, progress: ws.ruleset.cleaning.standardise(name, standard, forms, country, note, progress),
        )

    def _forms(self) -> list[str]:
        return [line.strip() for line in self.picklist.toPlainText().splitlines() if line.strip()]

    def _count(self) -> None:
        def add(counts: list[ValueCount]) -> None:
            if self.end_waiting(""):
                forms = {each.casefold(): each for each in self._forms()}
                for each in counts[:_MOST_OFFERED]:
                    forms.setdefault(one_line(each.value).casefold(), one_line(each.value))
                self.picklist.setPlainText("\n".join(forms.values()))

        name = self._field.name
        self.start_waiting()
        self.backend.read_in_steps(
            "Counting values", lambda ws, progress: ws.ruleset.cleaning.counts(name, progress), add, self.show_fault
        )

    def _show_standard(self) -> None:
        standard = self.standard.value
        self._about.setText(_WORDING[standard][1])
        self._for_states.setVisible(standard.startswith("state"))
        self._for_picklist.setVisible(standard == PICKLIST)
        self._follow()
        self.fit()

    def _follow(self) -> None:
        self.confirm.setEnabled(self.standard.value != PICKLIST or bool(self._forms()))
