"""Reviewing the permanent entries that rest only on cells which are now read another way."""

from collections import defaultdict
from collections.abc import Sequence

from PySide6.QtWidgets import QAbstractItemView

from steward.fields.consent import consent_key
from steward.gui.screens.suppression.removal import REASON_IS_KEPT
from steward.gui.shared.entry_wording import value_of
from steward.gui.shared.screen import Screen
from steward.gui.widgets.controls import TextBox, button
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH, card, row
from steward.gui.widgets.tables import TextTable, selected_rows
from steward.gui.widgets.text import Label, advice
from steward.model.entries import Entry
from steward.support.wording import joined

_ABOUT = (
    "Nothing but these cells put them on a list, and the cells are no longer read that way. "
    "Select the lines that were mistakes, and lift them."
)


def offer_review(screen: Screen, entries: Sequence[Entry]) -> None:
    """List the entries by their cause, and offer to lift or keep them."""
    alike: dict[object, list[Entry]] = defaultdict(list)
    for entry in entries:
        alike[entry.list, frozenset((*cell[:2], consent_key(cell.value)) for cell in entry.cells)].append(entry)
    groups = list(alike.values())
    dialog, reason = Dialog(screen, "Entries from an earlier reading", "Lift selected"), TextBox("Reason (required)")
    table = TextTable("Entries by their cause", ("List", "Because", "Entries", "Such as"))
    table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
    table.fill(
        [first.list, joined(list(map(str, first.cells)), 2), f"{len(group):,}", ", ".join(map(value_of, group[:3]))]
        for group in groups
        for first in group[:1]
    )
    table.fit_height(8)

    def chosen() -> list[int]:
        return [entry.id for position in selected_rows(table) for entry in groups[position]]

    def follow() -> None:
        dialog.confirm.setEnabled(bool(chosen() and reason.text().strip()))
        keep.setEnabled(bool(chosen()))

    def lift() -> None:
        ids, why = chosen(), reason.text()
        screen.backend.decide(lambda workspace: workspace.lists.remove(ids, why))

    def keep_chosen() -> None:
        ids = chosen()
        dialog.reject()
        screen.backend.decide(lambda workspace: workspace.lists.meanings.keep_entries(ids))

    keep = button("Keep selected, and stop asking", keep_chosen, "link")
    table.itemSelectionChanged.connect(follow)
    reason.textChanged.connect(follow)
    table.selectRow(0)
    parts = Label(_ABOUT, wrap=True), card(table, margins=4), row(keep, STRETCH), reason, advice(REASON_IS_KEPT)
    dialog.lay_out(*parts, width=820)
    dialog.ask_cautiously(lift)
    reason.setFocus()
