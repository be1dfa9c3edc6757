"""Previewing what hand-outs bring back, and handing them in."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH, Part, card, row
from steward.gui.widgets.text import Label, advice, shortened
from steward.support.wording import counted, joined
from steward.workspace.exchange import Arrival, HandInReport, is_hand_out

HAND_IN = "Hand in…"
_UNDO = "Each answer keeps its author and time. Undo takes back one file at a time, except for its opt-outs."
_LONGEST = 600


def choose_hand_ins(parent: QWidget, backend: Backend) -> None:
    if files := pickers.several_files(parent, "Choose the hand-outs that have come back", pickers.HAND_OUTS):
        offer_hand_in(parent, backend, files)


def offer_hand_in(
    parent: QWidget, backend: Backend, files: Sequence[Path], open_: Callable[[Path], object] | None = None
) -> None:
    """Preview some files, and hand them in if the steward agrees. With `open_`, one file can be opened instead."""

    def ask(arrivals: list[Arrival]) -> None:
        new = [each.path for each in arrivals if each.brings_something]
        dialog = Dialog(parent, _title(arrivals), _confirming(len(new), len(arrivals)), can_cancel=bool(new))
        parts = [*map(_card, arrivals), *([advice(_UNDO)] if new else [])]
        if open_ and len(files) == 1 and is_hand_out(files[0]):
            instead = button("Open it to answer its items", dialog.reject, "link")
            instead.clicked.connect(lambda: open_(files[0]))
            parts.append(row(instead, STRETCH))
        dialog.lay_out(*parts, width=600)
        dialog.ask(partial(hand_in, new) if new else lambda: None)
        dialog.confirm.setFocus()

    def hand_in(new: list[Path]) -> None:
        backend.write("Handing in", lambda workspace, step: workspace.exchange.arrivals.hand_in(new, step), tell)

    def tell(reports: list[HandInReport]) -> None:
        several = f"Handed in {len(reports):,} files. Undo takes them back one at a time."
        said = several if reports[1:] else reports[0].summary
        backend.said.emit(said, max(each.action for each in reports))

    # It is the real thing rolled back, so it needs the writing thread.
    backend.write("Reading the answers", lambda workspace, step: workspace.exchange.arrivals.preview(files, step), ask)


def _title(arrivals: Sequence[Arrival]) -> str:
    if any(each.brings_something for each in arrivals):
        return "Hand in these answers?"
    return "Nothing new to hand in" if any(each.report for each in arrivals) else "That cannot be handed in"


def _confirming(new: int, offered: int) -> str:
    return "OK" if not new else "Hand in" if offered == 1 else f"Hand in {counted(new, 'file')}"


def _card(arrival: Arrival) -> Part:
    name, report = shortened(arrival.path.name, 80), arrival.report
    if report is None:
        refusal = Label(shortened(arrival.refusal, _LONGEST), "danger", wrap=True)
        return card(Label(name, "heading", wrap=True), refusal, spacing=6)
    if report.authors and report.authors != [report.to]:
        name += f", answered by {shortened(joined(report.authors, most=4), 120)}"
    said = "\n".join(shortened(each, _LONGEST) for each in report.lines if each not in report.warnings)
    warnings = [Label(shortened(each, _LONGEST), "caution", wrap=True) for each in report.warnings]
    return card(Label(name, "heading", wrap=True), Label(said, wrap=True), *warnings, spacing=6)
