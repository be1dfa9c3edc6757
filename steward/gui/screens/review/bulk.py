"""Answering every item that the queue shows, after a preview."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.shared.bulk_dialog import BulkDialog, PreviewRows
from steward.support.wording import counted, percent
from steward.workspace.review import BulkPreview

_HEADINGS = ("Names", "Records", "Likely", "Reason", "What happens")
_ADVICE = (
    "This is one action, which Undo takes back whole. Since nobody looks at these one by one, Steward does not learn "
    "from them, and no spot check counts them."
)


def offer_bulk(parent: QWidget, backend: Backend, items: Sequence[int], accept: bool) -> None:
    """Preview accepting or rejecting all the items, and do it if the steward agrees."""
    ids = list(items)

    def ask(preview: BulkPreview) -> None:
        verb = "Accept" if accept else "Reject"
        rows = PreviewRows(_HEADINGS, len(preview.items), partial(_cells, preview))
        confirm = f"{verb} {counted(len(preview.answered), 'item')}"
        dialog = BulkDialog(parent, f"{verb} what the queue shows?", confirm, rows, "Items and what happens to each")
        dialog.confirm.setEnabled(bool(preview.answered))
        notices = {"heading": preview.effect, "danger": preview.warning, "caution": preview.skips}
        dialog.ask_with_note(notices, _ADVICE, 880, partial(decide, preview))

    def decide(preview: BulkPreview, note: str) -> None:
        backend.write(
            "Answering in bulk",
            lambda workspace, progress: workspace.review.bulk.decide(preview, note, progress),
            backend.announce,
        )

    backend.read("Checking the items", lambda workspace: workspace.review.bulk.preview(ids, accept), ask)


def _cells(preview: BulkPreview, position: int) -> tuple[str, ...]:
    item = preview.items[position]
    merged = "Merged, and suppression spreads" if item.spreads_suppression else "Merged"
    happens = f"Skipped: {item.conflict}" if item.conflict else merged if preview.accept else "Kept apart"
    likely = "" if item.probability is None else percent(item.probability)
    return item.label, str(sum(map(len, item.seen))), likely, item.reason, happens
