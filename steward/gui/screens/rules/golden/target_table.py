from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker

from steward.gui.screens.rules.golden.draft import RulesDraft, Target
from steward.gui.theme import font_like, scaled
from steward.gui.widgets.tables import TextTable


class TargetTable(TextTable):
    """A table with a row for everything that a rule can be set for."""

    def __init__(self, name: str, draft: RulesDraft) -> None:
        super().__init__(name)
        self._draft = draft
        self.targets = [Target()]
        self.verticalHeader().show()
        self.verticalHeader().setMaximumWidth(scaled(240))

    @property
    def target(self) -> Target:
        return self.targets[max(self.currentRow(), 0)]

    def show_targets(self, headers: Sequence[str], cells: Callable[[Target], Sequence[str]]) -> None:
        """Fill the table, keeping the cursor on its target."""
        was_on, position, self.targets = self.target, self.currentColumn(), self._draft.targets()
        with QSignalBlocker(self):
            self.set_headers(headers)
            self.fill(map(cells, self.targets))
            self.setVerticalHeaderLabels(["    " * bool(each.field) + self._draft.label(each) for each in self.targets])
            for number, each in enumerate(self.targets):
                self.verticalHeaderItem(number).setFont(font_like(self.font(), bold=not each.field))
            number = self.targets.index(was_on) if was_on in self.targets else 0
            self.setCurrentCell(number, min(max(position, 0), len(headers) - 1))

    def keyboardSearch(self, search: str) -> None:
        """Ignore letters: the cells repeat, so there is nothing to find by them."""
