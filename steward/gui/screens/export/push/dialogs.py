"""Confirming a push, and showing what a record held before one."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QWidget

from steward.gui.widgets.dialogs import Dialog, tell
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice
from steward.model.outbox import OutboxRow
from steward.support.wording import counted
from steward.workspace.connectors import UNTRIED, PushPreview

_READ_AGAIN = "Each record is read again first, and is skipped if someone has changed it. Its opt-out is still sent."


def confirm_push(parent: QWidget, preview: PushPreview, then: Callable[[], object]) -> None:
    """Ask before anything is sent."""
    verb, where = ("Revert", "in") if preview.reverts else ("Send", "to")
    dialog = Dialog(parent, f"{verb} these changes {where} {preview.crm}?", verb)
    for_good = f"{counted(preview.merges, 'duplicate')} will be merged away. {preview.crm} cannot undo a merge."
    dialog.lay_out(
        Label(preview.summary, wrap=True),
        *([Label(for_good, "danger", wrap=True)] if preview.merges else []),
        *(Label(each, "caution", wrap=True) for each in preview.warnings),
        advice(" ".join([*([] if preview.reverts else [_READ_AGAIN]), *preview.remarks])),
        advice(UNTRIED),
        width=560,
    )
    dialog.ask_cautiously(then)


def show_held(parent: QWidget, change: OutboxRow, held: Sequence[tuple[str, str, str]]) -> None:
    """Show what a change's record, and its duplicate, held before."""
    if change.duplicate_before:
        table = TextTable("What they held", ("Field in the CRM", "The duplicate", "The survivor"))
        table.fill([name, its, own] for name, own, its in held)
        says = f"{change.label}: the duplicate {change.duplicate_id}, and the survivor {change.crm_id}."
    else:
        table = TextTable("What it held", ("Field in the CRM", "Value"))
        table.fill([name, own] for name, own, _ in held)
        says = f"{change.label}, {change.crm_id}."
    table.fit_height(11)
    tell(parent, "Before the push", says, table, width=760)
