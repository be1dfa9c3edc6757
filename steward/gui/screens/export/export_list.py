from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QRadioButton

from steward.gui.widgets.layouts import STRETCH, column, scrolled
from steward.gui.widgets.text import Label
from steward.workspace.exports import EXPORTS, Group


class ExportList(QFrame):
    """The exports, in groups."""

    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._exports = {name: QRadioButton(export.title) for name, export in EXPORTS.items() if export.group}
        self._exports["golden"].setChecked(True)
        together = QButtonGroup(self)
        for option in self._exports.values():
            together.addButton(option)
        groups = []
        for group in Group:
            members = (option for name, option in self._exports.items() if EXPORTS[name].group == group)
            groups.append(column(Label(group, "heading"), *members, spacing=0))
        area = scrolled(column(*groups, STRETCH, spacing=8))
        area.setAccessibleName("What to export")
        self.setProperty("role", "card")
        self.setFixedWidth(max(each.sizeHint().width() for each in self._exports.values()) + 44)
        self.setLayout(column(area, margins=(14, 12, 4, 6)))
        together.buttonClicked.connect(self.chosen)

    @property
    def what(self) -> str:
        return next(name for name, option in self._exports.items() if option.isChecked())

    def choose(self, what: str) -> None:
        self._exports[what].setChecked(True)
