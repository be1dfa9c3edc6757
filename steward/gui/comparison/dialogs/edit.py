"""Choosing, typing or clearing one golden value."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget

from steward.gui.comparison.cells import record_number, values_of
from steward.gui.comparison.wording import numbered
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, TextBox
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import form, is_narrow
from steward.gui.widgets.tables import text_list
from steward.gui.widgets.text import Label, advice, one_line, shortened
from steward.model.kinds import Kind
from steward.workspace.browse import ClusterView


class Edit(NamedTuple):
    """A golden value to lock, or a field to unlock."""

    field: str
    record: int
    """The anchor, which the value follows through a later split."""
    value: str | None
    """None unlocks."""


class _Option(NamedTuple):
    text: str
    value: str | None
    record: int | None = None
    """None where the steward chooses the anchor."""
    is_typed: bool = False


class EditDialog(Dialog):
    """Offers a field's values to pick from, and a box to type another."""

    def __init__(self, parent: QWidget, view: ClusterView, kind: Kind, field: str, record: int | None) -> None:
        super().__init__(parent, "Edit the golden record", "Save")
        self._view, self._rows = view, {row.field.name: row for row in view.rows}
        self._fields = {name: row.field for name, row in self._rows.items()}
        # An opt-out can be recorded even if no source has a column for it.
        self._fields |= {name: each for name, each in kind.fields.items() if name not in self._fields}
        self._options: list[_Option] = []
        self._own_anchor = view.records[0].id
        self.field = Choice("Field", ((name, each.label) for name, each in self._fields.items()), field)
        self.options, self.typed = text_list("Values to choose from"), TextBox("Your own value", "Type a value")
        self.options.setFixedHeight(scaled(150 if is_narrow(parent) else 210))
        anchors = (
            (each.id, f"Record {number}: {each.label}, {each.source}") for number, each in enumerate(view.records, 1)
        )
        self.anchor = Choice("The record that the value stays with", anchors, record)
        self._advice, self._problem = advice(), Label(role="danger", wrap=True)
        self._advice.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.field.chosen.connect(self._offer)
        self.anchor.chosen.connect(self._keep_anchor)
        self.options.currentRowChanged.connect(self._follow_choice)
        self.options.itemDoubleClicked.connect(self.confirm.click)
        self.typed.textEdited.connect(self._choose_typed)
        self._offer(record)
        details = form(("Your own value", self.typed), ("Stays with", self.anchor))
        self._problem.hide()
        self.lay_out(form(("Field", self.field)), self.options, details, self._advice, self._problem, width=600)
        self.options.setFocus()
        self.options.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # The list would swallow what is typed, and Enter would then lock a value that the steward never chose.
        is_typing = isinstance(event, QKeyEvent) and event.text().isprintable() and event.text().strip()
        if is_typing and event.type() == QEvent.Type.KeyPress and self.typed.isEnabled():
            self.typed.setFocus()
            return QApplication.sendEvent(self.typed, event)
        return super().eventFilter(watched, event)

    def edit(self) -> Edit:
        option = self._options[self.options.currentRow()]
        value = self.typed.text() if option.is_typed else option.value
        return Edit(self.field.value, option.record or self.anchor.value, value)

    def show_refusal(self, value: str, message: str) -> None:
        self.typed.setText(value)
        self._choose_typed()
        self._problem.say(shortened(message, 300))
        self.typed.setFocus()

    def _offer(self, preferred: int | None = None) -> None:
        field, row = self._fields[self.field.value], self._rows.get(self.field.value)
        golden = row.golden if row else None
        if field.is_consent:
            self._options = [
                _Option(f"Yes, for {each.label} ({self._numbers(each.entity.members)})", "Yes", each.entity.id)
                for each in self._view.entities
            ]
            self._advice.setText(
                "This adds a permanent suppression entry, not a lock. No edit or import lifts it: "
                "only removing the entry under Suppression, with a reason."
            )
        else:
            self._options = [
                _Option(f"Record {position + 1}:  {one_line(value)}", value, record.id)
                for position, record in enumerate(self._view.records)
                for value in values_of(field, record)
            ]
            self._options += [_Option("Use your own value", "", is_typed=True), _Option("Leave it empty", "")]
            if golden and golden.lock:
                self._options.append(_Option("Unlock it, and let the sources decide", None, golden.lock.record))
            self._advice.setText(
                "The value is locked, so no import or match will change it. "
                "If these records are ever split, it stays with the record shown above."
            )
        self._own_anchor = preferred or (golden.lock.record if golden and golden.lock else self._view.records[0].id)
        self.typed.clear()
        self.typed.setEnabled(not field.is_consent)
        self.options.clear()
        self.options.addItems([shortened(option.text, 200) for option in self._options])
        wanted = preferred or (golden.record.id if golden and golden.record and not field.is_consent else None)
        if wanted and field.is_consent:
            wanted = next(each.entity.id for each in self._view.entities if wanted in each.entity.members)
        self.options.setCurrentRow(
            next((n for n, each in enumerate(self._options) if wanted and each.record == wanted), 0)
        )

    def _numbers(self, records: tuple[int, ...]) -> str:
        return numbered([record_number(self._view, each) for each in records])

    def _keep_anchor(self) -> None:
        self._own_anchor = self.anchor.value

    def _choose_typed(self) -> None:
        self.options.setCurrentRow(next((n for n, option in enumerate(self._options) if option.is_typed), 0))
        self._follow_choice()

    def _follow_choice(self) -> None:
        if self.options.currentRow() < 0:
            return
        option = self._options[self.options.currentRow()]
        self.anchor.set_value(option.record or self._own_anchor)
        self.anchor.setEnabled(option.record is None and len(self._view.records) > 1)
        self.confirm.setEnabled(not option.is_typed or bool(self.typed.text().strip()))
