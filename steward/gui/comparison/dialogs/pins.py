"""Choosing the fields that stay at the top of the side-by-side grid."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidgetItem, QWidget

from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import card
from steward.gui.widgets.tables import text_list
from steward.gui.widgets.text import advice, one_line
from steward.model.kinds import Kind
from steward.workspace.browse import ClusterView


class PinsDialog(Dialog):
    """Asks which fields to pin. The team's own columns come first, since the usual fields show anyway."""

    def __init__(self, parent: QWidget, view: ClusterView, kind: Kind) -> None:
        super().__init__(parent, "Pin fields to the top", "Pin them")
        self._fields = sorted(
            (row.field for row in view.rows), key=lambda each: (each.name not in view.pinned, each.name in kind.fields)
        )
        self.search, self.list = TextBox("Find a field"), text_list("Fields")
        for field in self._fields:
            item = QListWidgetItem(one_line(field.label), self.list)
            item.setCheckState(Qt.CheckState.Checked if field.name in view.pinned else Qt.CheckState.Unchecked)
        self.list.setMinimumHeight(300)
        self.list.setCurrentRow(0)
        self.search.textChanged.connect(self._narrow)
        self.search.left.connect(self.list.setFocus)
        about = "Tick those that you always want to see, such as the owner, the stage or the last activity."
        self.lay_out(advice(about), self.search, (card(self.list, margins=4), 1))
        self.list.setFocus()

    def chosen(self) -> list[str]:
        states = (self.list.item(number).checkState() for number in range(self.list.count()))
        return [each.name for each, state in zip(self._fields, states, strict=True) if state == Qt.CheckState.Checked]

    def _narrow(self, text: str) -> None:
        found = [text.casefold().strip() in field.label.casefold() for field in self._fields]
        for number, is_found in enumerate(found):
            self.list.setRowHidden(number, not is_found)
        self.list.setCurrentRow(found.index(True) if any(found) else -1)
