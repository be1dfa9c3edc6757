"""Answering every item that the queue shows, after a preview."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import Part
from steward.gui.widgets.tables import TextModel, fit_columns, table_of
from steward.gui.widgets.text import Label, advice, shortened
from steward.support.wording import counted, percent
from steward.workspace.review import BulkPreview

_WIDTH = 880
_ADVICE = (
    "This is one action, which Undo takes back whole. Since nobody looks at these one by one, Steward does not learn "
    "from them, and no spot check counts them."
)


class _Items(TextModel):
    headings = ("Names", "Records", "Likely", "Reason", "What happens")

    def __init__(self, preview: BulkPreview, parent: QWidget) -> None:
        super().__init__(parent)
        self._preview, self.length = preview, len(preview.items)

    def text_at(self, row: int, column: int) -> str:
        item = self._preview.items[row]
        merged = "Merged, and suppression spreads" if item.spreads_suppression else "Merged"
        happens = f"Skipped: {item.conflict}" if item.conflict else merged if self._preview.accept else "Kept apart"
        likely = "" if item.probability is None else percent(item.probability)
        return shortened((item.label, str(sum(map(len, item.seen))), likely, item.reason, happens)[column], 200)


class BulkDialog(Dialog):
    def __init__(self, parent: QWidget, preview: BulkPreview) -> None:
        verb = "Accept" if preview.accept else "Reject"
        super().__init__(parent, f"{verb} what the queue shows?", f"{verb} {counted(len(preview.answered), 'item')}")
        self.table = table_of(_Items(preview, self), "Items and what happens to each")
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.setMinimumHeight(240)
        self.note = TextBox("Note", "A note for the history (optional)")
        self.confirm.setEnabled(bool(preview.answered))
        notices: list[Part] = [
            Label(text, role, wrap=True)
            for text, role in ((preview.effect, "heading"), (preview.warning, "danger"), (preview.skips, "caution"))
            if text
        ]
        self.lay_out(*notices, (self.table, 1), advice(_ADVICE), self.note, width=_WIDTH)
        fit_columns(self.table, _WIDTH - 40)


def offer_bulk(parent: QWidget, backend: Backend, items: Sequence[int], accept: bool) -> None:
    ids = list(items)

    def ask(preview: BulkPreview) -> None:
        dialog = BulkDialog(parent, preview)
        dialog.ask_cautiously(lambda: decide(preview, dialog.note.text().strip()))

    def decide(preview: BulkPreview, note: str) -> None:
        backend.write(
            "Answering in bulk",
            lambda workspace, progress: workspace.review.bulk.decide(preview, note, progress),
            backend.announce,
        )

    backend.read("Checking the items", lambda workspace: workspace.review.bulk.preview(ids, accept), ask)
