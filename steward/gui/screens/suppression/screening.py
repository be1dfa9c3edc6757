"""Checking an outside file against the lists, without importing it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from steward.fields.consent import Meaning
from steward.gui.shared.campaign_options import CampaignOptions
from steward.gui.shared.consent_values import ConsentValuesTable
from steward.gui.shared.exporting import FORMATS
from steward.gui.shared.row_counts import RowCounts
from steward.gui.shared.screen import Screen
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH, card, row
from steward.gui.widgets.text import ElidedLabel, Label, advice
from steward.model.entries import ConsentCell
from steward.support.progress import Progress
from steward.support.wording import counted
from steward.workspace import Workspace
from steward.workspace.exports import ScreenReport

Answers = dict[ConsentCell, Meaning]
_ABOUT = (
    "Nothing is imported. You get two files side by side: the rows that may be contacted, "
    "and the removed rows with their reasons."
)


def offer_screening(screen: Screen) -> None:
    if path := pickers.one_file(screen, "Choose the file to screen", pickers.TABLES):
        dialog, campaign = Dialog(screen, "Screen a file", "Save the kept rows…"), CampaignOptions()
        campaign.offer(screen.workspace)
        dialog.lay_out(ElidedLabel(path.name, "heading"), advice(_ABOUT), campaign)
        dialog.ask(lambda: _screen(screen, path, campaign.settings()))


def _screen(screen: Screen, path: Path, campaign: dict[str, Any]) -> None:
    kept = pickers.destination(screen, "Save the kept rows", path.with_name(f"{path.stem}-kept.csv"), formats=FORMATS)
    if kept is None:
        return
    removed = _unused_name(kept, f"{kept.stem.removesuffix('-kept')}-removed")

    def done(report: ScreenReport) -> None:
        screen.backend.said.emit(report.summary, 0)
        counts = RowCounts()
        counts.show_sum(report.read, "Rows read", report.removed, report.kept, "Rows kept")
        blanked = f"Blanked {counted(report.cells_blanked, 'cell')} with a blocked number or address."
        files = f"The kept rows are in {kept.name}. The removed rows, with their reasons, are in {removed.name}."
        notes = [Label(note, "caution", wrap=True) for note in (*[blanked] * bool(report.cells_blanked), *report.notes)]
        dialog = Dialog(screen, "Screened", can_cancel=False)

        def ask() -> None:
            dialog.accept()
            _ask_for_meanings(screen, report, run)

        link = [row(button("Say what the file's consent values mean…", ask, "link"), STRETCH)] if report.consent else []
        dialog.lay_out(Label(files, wrap=True), card(counts), *notes, *link, width=520)
        dialog.open()

    def run(answers: Answers) -> None:
        def work(workspace: Workspace, progress: Progress) -> ScreenReport:
            with workspace.together():
                if answers:
                    workspace.lists.meanings.give(answers.items())
                return workspace.exports.screening.screen(path, kept, removed, progress=progress, **campaign)

        screen.backend.write(f"Screening {path.name}", work, done)

    run({})


def _ask_for_meanings(screen: Screen, report: ScreenReport, then: Callable[[Answers], None]) -> None:
    dialog, table = Dialog(screen, "What do these values mean?", "Screen again"), ConsentValuesTable()
    table.show_columns(report.consent)
    table.fit_height(9)
    remembered = advice("The answers are remembered for every file that you screen or load as a list.")
    dialog.lay_out(card(table, margins=4), remembered, width=700)
    dialog.ask(lambda: then(table.answers))


def _unused_name(beside: Path, stem: str) -> Path:
    """Return a path that replaces no file, since nobody was asked about this one."""
    path, number = beside.with_stem(stem), 1
    while path.exists() or path == beside:
        number += 1
        path = beside.with_stem(f"{stem}-{number}")
    return path
