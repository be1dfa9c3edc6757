"""The preview before one action on many entities or review items."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from steward.gui.theme import scaled
from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import is_narrow
from steward.gui.widgets.tables import TextModel, fit_columns, table_of
from steward.gui.widgets.text import Label, advice, shortened


class PreviewRows(TextModel):
    """A table whose row at each position is worded by `cells_at` when it comes into view."""

    def __init__(self, headings: Sequence[str], length: int, cells_at: Callable[[int], Sequence[str]]) -> None:
        super().__init__()
        self.headings, self.length, self._cells_at = headings, length, cells_at

    def text_at(self, row: int, column: int) -> str:
        return shortened(self._cells_at(row)[column], 200)


class BulkDialog(Dialog):
    """A table of what one action would do, with a box for its note."""

    def __init__(self, parent: QWidget, title: str, confirm: str, rows: PreviewRows, table_name: str) -> None:
        super().__init__(parent, title, confirm)
        rows.setParent(self)
        self.table, self.note = table_of(rows, table_name), TextBox("Note", "A note for the history (optional)")
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.setMinimumHeight(scaled(160 if is_narrow(parent) else 240))

    def ask_with_note(self, notices: dict[str, str], about: str, width: int, then: Callable[[str], object]) -> None:
        """Open the dialog, and give `then` the note. `notices` go above the table, keyed by their label's role."""
        labels = (Label(text, role, wrap=True) for role, text in notices.items() if text)
        self.lay_out(*labels, (self.table, 1), advice(about), self.note, width=width)
        fit_columns(self.table, scaled(width) - 40)
        self.ask_cautiously(lambda: then(self.note.text().strip()))
