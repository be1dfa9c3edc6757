from collections.abc import Mapping, Sequence

from PySide6.QtCore import QObject

from steward.gui.shared.entry_wording import REASON_NAMES
from steward.gui.widgets.tables import TextModel
from steward.gui.widgets.text import day, sentence_case

_HEADINGS = {"entity_id": "Id"}
_DATES = ("date", "confirmed_on", "due_since", "locked_on", "source_date", "opted_out_on", "says_so_on")


class ExportRowsModel(TextModel):
    """An export's rows as a table of any length, in a steward's words."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.headers: Sequence[str] = ()
        self.rows: Sequence[Sequence[str]] = ()
        self._labels: Mapping[str, str] = {}

    def show(self, headers: Sequence[str], rows: Sequence[Sequence[str]], field_labels: Mapping[str, str]) -> None:
        self.beginResetModel()
        self.headers, self.rows, self._labels = headers, rows, field_labels
        self.headings = [_HEADINGS.get(each) or sentence_case(each.replace("_", " ")) for each in headers]
        self.length = len(rows)
        self.endResetModel()

    def text_at(self, row: int, column: int) -> str:
        header, cell = self.headers[column], self.rows[row][column]
        if header == "field":
            return self._labels.get(cell, cell)
        if header == "now_says":
            return f"Subscribed (“{cell}”)"
        if header in ("suppressed", "reason") and cell in REASON_NAMES:
            return REASON_NAMES[cell]
        return day(cell) if header in _DATES else sentence_case(cell) if header in ("change", "reason") else cell
