"""The card that shows how well each field is filled."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QProgressBar

from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, framed, row
from steward.gui.widgets.tables import TextTable, on_open
from steward.gui.widgets.text import Label, advice
from steward.model.kinds import Field
from steward.support.wording import counted
from steward.workspace.browse import Completeness


class GapsCard(QFrame):
    """The main fields' completeness, and on request that of the others."""

    def __init__(self, plural: str, opened: Callable[[Field], object]) -> None:
        super().__init__()
        self._about = f"The share of {plural} with a value. Enter or a double click shows who lacks it."
        self._fields, self._shows_all = list[Completeness](), False
        self.table = TextTable("Field completeness", ("Field", "Filled", "", "Missing"), stretch=2)
        self._advice, self._others = advice(), button("", self._toggle, "link")
        self.setProperty("role", "card")
        head = row(Label("Field completeness", "heading"), STRETCH, self._others)
        self.setLayout(column(head, self._advice, (self.table, 1), spacing=4, margins=12))
        on_open(
            self.table, lambda: self.table.currentRow() >= 0 and opened(self._shown()[self.table.currentRow()].field)
        )

    def show_fields(self, fields: list[Completeness]) -> None:
        self._fields = fields
        shown, others = self._shown(), sum(not each.is_main for each in fields)
        self._advice.setText(self._about)
        self._others.setText("Only the main fields" if self._shows_all else f"Show {counted(others, 'other field')}")
        self._others.setVisible(0 < others < len(fields))
        self.table.fill((each.field.label, f"{each.percent}%", "", f"{each.missing:,}") for each in shown)
        for position, each in enumerate(shown):
            bar = QProgressBar()
            bar.setTextVisible(False)
            bar.setValue(each.percent)
            bar.setAccessibleName(f"{each.field.label} filled")
            self.table.setCellWidget(position, 2, framed(row(bar, margins=(0, 0, 12, 0))))

    def show_none(self, why: str) -> None:
        self.show_fields([])
        self._advice.setText(why)

    def _shown(self) -> list[Completeness]:
        return [each for each in self._fields if each.is_main or self._shows_all] or self._fields

    def _toggle(self) -> None:
        self._shows_all = not self._shows_all
        self.show_fields(self._fields)
