"""The shares of a planned hand-out, to tick and rename."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QTableWidgetItem

from steward.gui.widgets.tables import TextTable
from steward.workspace.exchange import Share

_HEADERS = ("For", "Items", "Links", "Shared", "Records")
_LINKS, _SHARED = 2, 3


class ShareTable(TextTable):
    """A row for each recipient. Ticks and new names outlast a change of plan."""

    def __init__(self) -> None:
        super().__init__("The shares", _HEADERS, stretch=0)
        self._shares: Sequence[Share] = ()
        self._left_out: set[str] = set()
        self._renamed: dict[str, str] = {}
        self.setEditTriggers(self.EditTrigger.DoubleClicked | self.EditTrigger.EditKeyPressed)
        self.itemChanged.connect(self._remember)

    def show_shares(self, shares: Sequence[Share]) -> None:
        self._shares = shares
        self.setColumnHidden(_LINKS, not any(each.questions for each in shares))
        self.setColumnHidden(_SHARED, not any(each.overlapping for each in shares))
        with QSignalBlocker(self):
            self.fill([self._renamed.get(each.to, each.to), *_figures(each)] for each in shares)
            for row, share in enumerate(shares):
                name, *figures = filter(None, (self.item(row, column) for column in range(len(_HEADERS))))
                name.setCheckState(Qt.CheckState.Unchecked if share.to in self._left_out else Qt.CheckState.Checked)
                for cell in figures:
                    cell.setFlags(cell.flags() & ~Qt.ItemFlag.ItemIsEditable)

    def chosen(self) -> list[Share]:
        """Return the ticked shares that hold anything, under the names that are shown."""
        ticked = (each for each in self._shares if each.size and each.to not in self._left_out)
        return [replace(each, to=self._renamed.get(each.to, each.to)) for each in ticked]

    def _remember(self, cell: QTableWidgetItem) -> None:
        planned = self._shares[cell.row()].to
        (self._left_out.discard if cell.checkState() == Qt.CheckState.Checked else self._left_out.add)(planned)
        self._renamed[planned] = cell.text().strip() or planned
        cell.setText(self._renamed[planned])


def _figures(share: Share) -> list[str]:
    return [f"{each:,}" for each in (len(share.items), len(share.questions), share.overlapping, share.records)]
