"""Picking values of a field, and the one form to put in their place."""

from collections.abc import Collection, Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from steward.fields.text import fold
from steward.gui.backend import Backend
from steward.gui.cleaning.previewing import CleaningDialog, cleanable, count_heading, share_width
from steward.gui.cleaning.ticked_rows import TickedRows, ticked_table
from steward.gui.widgets.controls import TextBox, button, check_box
from steward.gui.widgets.layouts import form, row
from steward.gui.widgets.text import ElidedLabel, advice
from steward.model.kinds import Field
from steward.support.wording import counted, joined
from steward.workspace.ruleset import ValueCount


def offer_replacement(parent: QWidget, backend: Backend, field: Field | str, values: Iterable[str] = ()) -> None:
    """Let a steward replace some of a field's values. `values` are ticked to begin with."""
    if target := cleanable(backend, field):
        ticked = set(filter(str.strip, values))
        backend.read_in_steps(
            "Counting values",
            lambda workspace, progress: workspace.ruleset.cleaning.counts(target.name, progress),
            lambda counts: ReplacementDialog(parent, backend, target, counts, ticked).open(),
        )


class _SearchBox(TextBox):
    """Enter goes on to the values that were found, and does not also press the dialog's button."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()


class ReplacementDialog(CleaningDialog):
    """A field's values with their counts, to tick, and a box for what replaces them."""

    def __init__(
        self, parent: QWidget, backend: Backend, field: Field, counts: list[ValueCount], ticked: Collection[str]
    ) -> None:
        super().__init__(parent, backend, f"Replace values in {field.label}")
        first = [each for each in counts if each.value in ticked]
        first += [ValueCount(value, 0) for value in sorted({*ticked} - {each.value for each in first})]
        self._field, self._values = field, first + [each for each in counts if each.value not in ticked]
        self.rows = TickedRows(
            ("Value", count_heading(backend)),
            len(self._values),
            lambda at: (self._values[at].value, f"{self._values[at].entities:,}"),
            range(len(first)),
        )
        self.table = ticked_table(self.rows, "Values to replace")
        share_width(self.table, narrow=1)
        self.search, self.new = _SearchBox("Find a value"), TextBox("Replace with", "The form to keep")
        self.blank = check_box("Replace with nothing, so that they count as blank", False, self._follow)
        self._state = ElidedLabel(role="muted")
        tick_all = button("Tick all shown", lambda: self.rows.tick(self.rows.shown, True))
        untick = button("Untick all", lambda: self.rows.tick(list(self.rows.ticked), False))
        self.lay_out(
            advice("Tick the values to replace. Capitals and spacing do not matter."),
            row((self.search, 1), tick_all, untick),
            (self.table, 1),
            self._state,
            form(("Replace with", self.new)),
            self.blank,
            self.fault,
            width=620,
        )
        self.search.settled.connect(self._narrow)
        self.search.left.connect(self._go_to_the_values)
        self.rows.ticks_changed.connect(self._follow)
        self.new.textChanged.connect(self._follow)
        self._follow()
        (self.new if ticked else self.search).setFocus()

    def accept(self) -> None:
        if not self.confirm.isEnabled():
            return
        new, name = "" if self.blank.isChecked() else self.new.text(), self._field.name
        replacements = {self._values[each].value: new for each in sorted(self.rows.ticked)}
        self.preview(
            f"Replace these values in {self._field.label}?",
            lambda workspace, progress: workspace.ruleset.cleaning.preview_replace(name, replacements, progress),
            lambda workspace, note, progress: workspace.ruleset.cleaning.replace(name, replacements, note, progress),
        )

    def _narrow(self) -> None:
        typed = self.search.text().strip().casefold()
        plain = fold(typed) if typed.isalnum() else ""
        self.rows.show_only(
            [
                position
                for position, (value, _) in enumerate(self._values)
                if typed in value.casefold() or (plain and not value.isascii() and plain in fold(value))
            ]
        )

    def _go_to_the_values(self) -> None:
        self.table.setFocus()
        self.table.selectRow(0)

    def _follow(self) -> None:
        ticked = sorted(self.rows.ticked)
        named = joined([f"“{self._values[each].value}”" for each in ticked], 5)
        self._state.setText(f"{counted(len(ticked), 'value')} ticked: {named}" if ticked else "No value is ticked.")
        self.new.setEnabled(not self.blank.isChecked())
        self.confirm.setEnabled(bool(ticked) and (self.blank.isChecked() or bool(self.new.text().strip())))
