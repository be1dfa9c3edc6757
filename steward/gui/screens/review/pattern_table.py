"""The page on which a group of alike items is chosen."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, card, column, page_head, row
from steward.gui.widgets.tables import TextTable, on_open
from steward.gui.widgets.text import Label
from steward.support.wording import counted
from steward.workspace.review import Answer, PatternGroup


class PatternTable(QWidget):
    """Lists the groups, with how far each one's check has come."""

    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._groups: Sequence[PatternGroup] = ()
        self.table = TextTable("Groups of alike items", ("Items", "Pattern", "A match?", "Checked"), stretch=1)
        self._start, self._covered = button("", self._choose, "primary"), Label(role="muted")
        head = page_head(
            "Answer by pattern", "The items in a group have the same evidence, so one answer may suit all."
        )
        foot = row(self._start, STRETCH, self._covered)
        self.setLayout(column(head, (card(self.table, margins=4), 1), foot, spacing=10, margins=PAGE_MARGINS))
        on_open(self.table, self._choose)
        self.table.itemSelectionChanged.connect(self._name_button)

    def show_groups(self, groups: Sequence[PatternGroup], in_queue: int) -> None:
        before, self._groups = self._selected(), groups
        self.table.fill((f"{len(each.items):,}", each.words, each.likelihood, _progress(each)) for each in groups)
        self.table.selectRow(next((n for n, each in enumerate(groups) if before and each.key == before.key), 0))
        grouped = sum(len(each.items) for each in groups)
        self._covered.setText(
            f"{grouped:,} of {counted(in_queue, 'item')} are in a group. The others need a look each."
        )
        self._name_button()

    def _selected(self) -> PatternGroup | None:
        position = self.table.currentRow()
        return self._groups[position] if 0 <= position < len(self._groups) else None

    def _name_button(self) -> None:
        if group := self._selected():
            self._start.setText(
                f"{'Go on checking' if group.check else f'Check {group.first_sample} at random'} (Enter)"
            )

    def _choose(self) -> None:
        if group := self._selected():
            self.chosen.emit(group)


def _progress(group: PatternGroup) -> str:
    if (check := group.check) is None:
        return f"None. Accepting takes {group.checks_to(True)}, rejecting {group.checks_to(False)}"
    newcomers = len(set(group.items).difference(check.open, check.rest))
    done = f"{len(check.sample) - check.count(Answer.OPEN):,} of {len(check.sample):,}"
    return f"{done} · {newcomers:,} new since, not covered" if newcomers else done
