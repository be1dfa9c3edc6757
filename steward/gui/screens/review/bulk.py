"""Answering many items at once, after a preview."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.screens.review.rows import plain_reason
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

    def decide(preview: BulkPreview, note: str) -> None:
        backend.write(
            "Answering in bulk",
            lambda workspace, progress: workspace.review.bulk.decide(preview, note, progress),
            backend.announce,
        )

    backend.read(
        "Checking the items",
        lambda workspace: workspace.review.bulk.preview(ids, accept),
        lambda preview: ask_about_bulk(parent, "what the queue shows", preview, partial(decide, preview)),
    )


def ask_about_bulk(parent: QWidget, what: str, preview: BulkPreview, then: Callable[[str], object]) -> None:
    """Show a preview, and give `then` the steward's note if they agree."""
    verb = "Accept" if preview.accept else "Reject"
    rows = PreviewRows(_HEADINGS, len(preview.items), partial(_cells, preview))
    confirm = f"{verb} {counted(len(preview.answered), 'item')}"
    dialog = BulkDialog(parent, f"{verb} {what}?", confirm, rows, "Items and what happens to each")
    dialog.confirm.setEnabled(bool(preview.answered))
    notices = {"heading": preview.effect, "info": preview.basis, "danger": preview.warning, "caution": preview.skips}
    dialog.ask_with_note(notices, _ADVICE, 880, then)


def _cells(preview: BulkPreview, position: int) -> tuple[str, ...]:
    item = preview.items[position]
    merged = "Merged, and suppression spreads" if item.spreads_suppression else "Merged"
    happens = f"Skipped: {item.conflict}" if item.conflict else merged if preview.accept else "Kept apart"
    likely = "" if item.probability is None else percent(item.probability)
    return item.label, str(sum(map(len, item.seen))), likely, plain_reason(item.reason) if item.seen else "", happens
