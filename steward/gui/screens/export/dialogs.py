"""Choosing an export's rows and columns."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidgetItem, QWidget

from steward.gui.widgets.controls import TextBox, button
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH, card, form, row, scrolled
from steward.gui.widgets.tables import text_list
from steward.gui.widgets.text import advice, one_line, shortened

_HEIGHT = 340
_FILTERING = "A row stays if every field that you fill in has those whole words. “Active” does not find “Inactive”."
_ALWAYS_WRITTEN = "suppressed"


class FilterDialog(Dialog):
    """Asks for the words that each field must have for a row to be exported."""

    def __init__(self, parent: QWidget, labels: Mapping[str, str], where: Mapping[str, str]) -> None:
        super().__init__(parent, "Filter the rows", "Filter")
        names = {name: shortened(one_line(labels.get(name, name)), 30) for name in [*where, *labels]}
        self.words = {name: TextBox(label, "Anything") for name, label in names.items()}
        for name, words in where.items():
            self.words[name].setText(words)
        area = scrolled("Words to filter by", form(*((names[name], box) for name, box in self.words.items())))
        area.setFixedHeight(_HEIGHT)
        self.lay_out(advice(_FILTERING), area, row(button("Clear all", self._clear, "link"), STRETCH), width=520)
        for first in list(self.words.values())[:1]:
            first.setFocus()

    def where(self) -> dict[str, str]:
        return {name: words for name, box in self.words.items() if (words := box.text().strip())}

    def _clear(self) -> None:
        for box in self.words.values():
            box.clear()


class ColumnsDialog(Dialog):
    """Asks which columns to export. Those `on_request` come last, and start unticked."""

    def __init__(
        self, parent: QWidget, headers: Sequence[str], chosen: Sequence[str], on_request: Sequence[str] = ()
    ) -> None:
        super().__init__(parent, "Choose the columns", "Use these")
        self._all = [name for name in headers if name != _ALWAYS_WRITTEN]
        self.list = text_list("Columns")
        self.list.setFixedHeight(_HEIGHT)
        # A saved export's own order is kept.
        offered = [*self._all, *on_request]
        self._names = list(dict.fromkeys([*(name for name in chosen if name in offered), *offered]))
        for name in self._names:
            item = QListWidgetItem(one_line(name), self.list)
            item.setCheckState(_tick(name in (chosen or self._all)))
        about = "Tick the columns to write."
        if _ALWAYS_WRITTEN in headers:
            about += f" “{_ALWAYS_WRITTEN}” is always written, as it says who must not be contacted."
        every = button("Tick all", lambda: self._tick_all(True), "link")
        none = button("Tick none", lambda: self._tick_all(False), "link")
        self.lay_out(advice(about), card(self.list, margins=4), row(every, none, STRETCH))
        self.list.itemChanged.connect(lambda: self.confirm.setEnabled(bool(self._ticked())))
        self.list.setCurrentRow(0)
        self.list.setFocus()

    def columns(self) -> list[str]:
        """Return the ticked columns, or none if the usual ones are, so that a later column is written too."""
        return [] if set(self._ticked()) == set(self._all) else self._ticked()

    def _ticked(self) -> list[str]:
        return [
            name for position, name in enumerate(self._names) if self.list.item(position).checkState() == _tick(True)
        ]

    def _tick_all(self, ticked: bool) -> None:
        for position in range(self.list.count()):
            self.list.item(position).setCheckState(_tick(ticked))


def _tick(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
