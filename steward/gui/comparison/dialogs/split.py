from collections import defaultdict

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from steward.gui.comparison.cells import group_name, groups_of, record_cells
from steward.gui.comparison.rows import telling_rows
from steward.gui.comparison.wording import numbered
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, button
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import row
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice, shortened
from steward.model.kinds import Kind
from steward.workspace.browse import ClusterView

_MOST_ROWS_IN_VIEW = 12


class _RecordTable(TextTable):
    lettered = Signal(int)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        elif Qt.Key.Key_A <= event.key() <= Qt.Key.Key_Z:
            self.lettered.emit(event.key() - Qt.Key.Key_A)
        else:
            super().keyPressEvent(event)


class SplitDialog(Dialog):
    """Asks which group each record belongs to."""

    def __init__(self, parent: QWidget, view: ClusterView, kind: Kind, proposed: list[int] | None = None) -> None:
        super().__init__(parent, "Split into groups", "Split")
        self._view, self._kind = view, kind
        rows = telling_rows(view, kind)
        cells = [record_cells(each, view.records) for each in rows]
        self.table = _RecordTable("Records and their groups", ["Group", "Record", *(each.field.label for each in rows)])
        self.table.fill(
            ["", f"{position + 1} · {record.source}", *(line[position].text.replace("\n", "; ") for line in cells)]
            for position, record in enumerate(view.records)
        )
        groups = proposed or groups_of(view)
        names = [(number, group_name(number)) for number in range(len(view.records))]
        self._choices = [Choice(f"Group of record {n}", names, group) for n, group in enumerate(groups, 1)]
        for position, choice in enumerate(self._choices):
            choice.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            choice.setMinimumContentsLength(1)
            choice.currentIndexChanged.connect(self._summarise)
            self.table.setCellWidget(position, 0, choice)
        self.table.setColumnWidth(0, scaled(84))
        self.table.setCurrentCell(0, 1)
        self.table.lettered.connect(self._put_in_group)
        in_view = min(len(view.records), _MOST_ROWS_IN_VIEW) + 1.5
        self.table.setMinimumHeight(round(in_view * self.table.verticalHeader().defaultSectionSize()))
        self._summary = Label(role="heading", wrap=True)
        about = (
            f"Records in one group are the same {kind.name}, and the groups stay apart for good. "
            "Choose each record’s group, or type its letter to go on to the next record."
        )
        foot = row((self._summary, 1), button("Each on its own", self._separate_all))
        self._summarise()
        self.lay_out(advice(about), (self.table, 1), foot, width=min(1080, parent.width() + 100))
        self.table.setFocus()

    def groups(self) -> list[list[int]]:
        return [[self._view.records[number - 1].id for number in group] for group in self._numbers_by_group().values()]

    def _numbers_by_group(self) -> dict[int, list[int]]:
        groups = defaultdict(list)
        for number, choice in enumerate(self._choices, 1):
            groups[choice.value].append(number)
        return dict(sorted(groups.items()))

    def _put_in_group(self, group: int) -> None:
        position = self.table.currentRow()
        if group < len(self._choices):
            self._choices[position].set_value(group)
            self.table.setCurrentCell(min(position + 1, len(self._choices) - 1), 1)

    def _separate_all(self) -> None:
        for number, choice in enumerate(self._choices):
            choice.set_value(number)

    def _summarise(self) -> None:
        groups = self._numbers_by_group()
        self.confirm.setEnabled(len(groups) > 1)
        listed = "; ".join(f"{group_name(group)} is {numbered(numbers)}" for group, numbers in groups.items())
        summary = shortened(f"{len(groups)} {self._kind.plural}: {listed}.", 220)
        self._summary.setText(summary if len(groups) > 1 else "Move at least one record to another group.")
