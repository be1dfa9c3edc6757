"""The exports, in groups."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QRadioButton

from steward.gui.export.wording import GROUPS
from steward.gui.widgets.layouts import STRETCH, column, scrolled
from steward.gui.widgets.text import Label
from steward.workspace import EXPORTS


class ExportChooser(QFrame):
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._exports = {name: QRadioButton(EXPORTS[name]) for names in GROUPS.values() for name in names}
        self._exports["golden"].setChecked(True)
        together = QButtonGroup(self)
        for option in self._exports.values():
            together.addButton(option)
        groups = [
            column(Label(heading, "heading"), *(self._exports[name] for name in names), spacing=0)
            for heading, names in GROUPS.items()
        ]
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
