"""Consent columns' values with their counts, each beside a choice of what it means."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from steward.fields.consent import Meaning
from steward.gui.theme import colours, scaled
from steward.gui.widgets.controls import Choice
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import shortened
from steward.model.entries import ConsentCell
from steward.support.wording import counted, joined
from steward.workspace.lists import ColumnValues, ValueCount

MEANINGS = {
    Meaning.MAY_MAIL: "May be mailed",
    Meaning.NEVER: "Never mail",
    Meaning.NOT_NOW: "Not now, while it says so",
    Meaning.NOTHING: "Says nothing about mail",
    Meaning.NEEDS_A_YES: "Needs a yes elsewhere",
    Meaning.BOUNCED: "The address bounced",
    Meaning.DECEASED: "Deceased",
    Meaning.CUSTOMER: "A customer",
    Meaning.OPPORTUNITY: "An open opportunity",
    Meaning.COMPETITOR: "A competitor",
    Meaning.DISQUALIFIED: "Disqualified",
}
_FOR_CALLS = {Meaning.NOTHING: "May be called", Meaning.NEVER: "Never call", Meaning.NOT_NOW: "No calls for now"}
_NOT_UNDERSTOOD = "Not understood: held back"
_MOST_VALUES = 25
"""Of one column. A drop-down for each of a thousand notes would hold up the window."""


class ConsentValuesTable(TextTable):
    """A table of consent values that collects the steward's answers in `answers`."""

    answered = Signal()

    def __init__(self, with_sources: bool = False) -> None:
        super().__init__("Consent values", ("Source", "Consent column", "Value", "Rows", "Means"), stretch=2)
        self.setColumnHidden(0, not with_sources)
        self.choices: dict[tuple[str, str], Choice] = {}
        """By header and value. Of two sources' alike columns, the first's."""
        self.answers: dict[ConsentCell, Meaning] = {}
        """What the steward has chosen since the columns were shown."""

    def show_columns(self, columns: Sequence[ColumnValues]) -> None:
        """List the columns: those with a value that is not understood, those that are not used, then the opt-outs."""
        rows: list[tuple[ColumnValues, ValueCount | None]] = []
        for column in sorted(columns, key=lambda each: (not each.unknown, each.is_read, each.target != "opted_out")):
            rows += [(column, value) for value in column.values[:_MOST_VALUES]]
            rows += [(column, None)] if len(column.values) > _MOST_VALUES else []
        self.setRowCount(0)
        self.fill(_texts(column, value, value is column.values[0]) for column, value in rows)
        self.choices, self.answers = {}, {}
        for position, (column, value) in enumerate(rows):
            if value:
                self._offer(position, column, value)
        self.setColumnWidth(4, scaled(236))

    def _offer(self, position: int, column: ColumnValues, value: ValueCount) -> None:
        labels = _FOR_CALLS if column.target == "do_not_call" else MEANINGS
        own = [
            (value.meaning, labels.get(value.meaning, MEANINGS[value.meaning]) if value.meaning else _NOT_UNDERSTOOD)
        ]
        options = [*labels.items(), *own] if value.meaning else [*own, *labels.items()]
        choice = Choice(f"What {value.shown} means in {column.header}", options, value.meaning)
        choice.chosen.connect(partial(self._choose, ConsentCell(column.source, column.header, value.value), choice))
        self.choices.setdefault((column.header, value.value), choice)
        self.setCellWidget(position, 4, choice)
        for item in (self.item(position, each) for each in range(4) if value.meaning is None):
            if item:
                item.setForeground(QColor(colours().danger_text))

    def _choose(self, cell: ConsentCell, choice: Choice) -> None:
        self.answers.pop(cell, None)
        self.answers |= {cell: choice.value} if choice.value else {}
        self.answered.emit()


def describe_unknown_values(columns: Sequence[ColumnValues]) -> str:
    """Return a sentence on the values that are not understood, or "" if there are none."""
    unknown = [f"“{shortened(value.value, 24)}”" for column in columns for value in column.unknown]
    rows = sum(value.rows for column in columns for value in column.unknown)
    who = f"The people in {counted(rows, 'row')} are" if rows > 1 else "Whoever has such a value is"
    return f"Steward does not understand {joined(unknown, 3)}. {who} held back until you answer." if unknown else ""


def _texts(column: ColumnValues, value: ValueCount | None, is_first: bool) -> list[str]:
    if value is None:
        rest = column.values[_MOST_VALUES:]
        return ["", "", f"and {counted(len(rest), 'more value')}", f"{sum(each.rows for each in rest):,}", ""]
    header = column.header if column.is_read else f"{column.header} (not used)"
    return [column.where * is_first, header * is_first, value.shown, f"{value.rows:,}", ""]
