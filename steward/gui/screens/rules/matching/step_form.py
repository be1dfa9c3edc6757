from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from steward.gui.screens.rules.matching.term_row import Settings, TermRow, percent_input, share_of
from steward.gui.widgets.controls import Choice, TextBox, button
from steward.gui.widgets.layouts import STRETCH, column, form, row
from steward.gui.widgets.text import advice

OUTCOMES = {"merge": "Merge them", "review": "Send them to review"}
TERMS_KEY = {"conditions": "conditions", "weighted": "fields"}
_EXPLANATIONS = {
    "learned": "Steward learns from your data how much each kind of agreement says, and gives each pair a probability.",
    "conditions": "Two records match when every condition holds. A blank never matches.",
    "weighted": "Two records match when the weighted average of these similarities reaches a threshold.",
}


class StepForm(QWidget):
    """The form for one step of the cascade."""

    changed = Signal()

    def __init__(self, step: Settings, fields: dict[str, str]) -> None:
        super().__init__()
        self._type, self._fields = step["type"], fields
        self.name, self.then = TextBox("Name of the step"), Choice("What a match does", OUTCOMES.items(), step["then"])
        self.name.setText(step["name"])
        self.merge_at = percent_input("Sure from", step.get("merge_at", 1), 0.5 if self._type == "learned" else 0.01)
        self.review_at = percent_input("Ask me from", step.get("review_at", 1))
        settings = form(
            *(("Name", self.name), ("When records match", self.then)),
            *(("A match from", self.merge_at), ("Below that, ask me from", self.review_at)),
        )
        self.terms: list[TermRow] = []
        self._terms = column(spacing=6)
        self.add = button("Add a field" if self._type == "weighted" else "Add a condition", self._add_unused)
        explanation = advice(_EXPLANATIONS[self._type])
        parts = (row((settings, 3), (column(), 2)), explanation, self._terms, row(self.add, STRETCH), STRETCH)
        self.setLayout(column(*parts, spacing=12))
        self.add.setVisible(self._type in TERMS_KEY)
        self.review_at.setMaximum(self.merge_at.value())
        self.merge_at.setKeyboardTracking(False)
        # Before `changed`, since a step whose thresholds have crossed is invalid.
        self.merge_at.valueChanged.connect(self.review_at.setMaximum)
        for number in (self.merge_at, self.review_at):
            settings.setRowVisible(number, self._type != "conditions")
            number.valueChanged.connect(self.changed)
        for term in step.get(TERMS_KEY.get(self._type, ""), ()):
            self._add(term)
        self.name.textEdited.connect(self.changed)
        self.then.chosen.connect(self.changed)

    def settings(self) -> Settings:
        step: Settings = {
            "type": self._type,
            "name": self.name.text().strip() or "Unnamed step",
            "then": self.then.value,
        }
        if self._type != "conditions":
            step |= {"merge_at": share_of(self.merge_at), "review_at": share_of(self.review_at)}
        if self._type in TERMS_KEY:
            step[TERMS_KEY[self._type]] = [term.settings() for term in self.terms]
        return step

    def _add(self, settings: Settings) -> None:
        term = TermRow(settings, self._fields, self._type == "weighted")
        term.changed.connect(self.changed)
        term.removed.connect(partial(self._remove, term))
        self.terms.append(term)
        self._terms.addWidget(term)
        self._keep_one()

    def _add_unused(self) -> None:
        used = {term.field.value for term in self.terms}
        field = next((name for name in self._fields if name not in used), next(iter(self._fields)))
        self._add({"field": field, "method": "jaro_winkler" if self._type == "weighted" else "exact"})
        self.terms[-1].field.setFocus()
        self.changed.emit()

    def _remove(self, term: TermRow) -> None:
        self.terms.remove(term)
        term.hide()
        term.deleteLater()
        self._keep_one()
        self.changed.emit()

    def _keep_one(self) -> None:
        for term in self.terms:
            term.remove.setEnabled(len(self.terms) > 1)
