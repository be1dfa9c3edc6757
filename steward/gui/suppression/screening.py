"""Checking an outside file against the lists, without importing it."""

from pathlib import Path
from typing import Any

from steward.gui.export.campaign import CampaignOptions
from steward.gui.export.ledger import Ledger
from steward.gui.export.saving import FORMATS
from steward.gui.screen import Screen
from steward.gui.widgets import pickers
from steward.gui.widgets.dialogs import Dialog, tell
from steward.gui.widgets.layouts import card
from steward.gui.widgets.text import ElidedLabel, Label, advice
from steward.wording import counted
from steward.workspace.screening import ScreenReport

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
        ledger = Ledger()
        ledger.show_sum(report.read, "Rows read", report.removed, report.kept, "Rows kept")
        blanked = f"Blanked {counted(report.cells_blanked, 'cell')} with a blocked number or address."
        files = f"The kept rows are in {kept.name}. The removed rows, with their reasons, are in {removed.name}."
        notes = [Label(blanked, "caution", wrap=True)] if report.cells_blanked else []
        tell(screen, "Screened", files, card(ledger), *notes, width=520)

    screen.backend.write(
        f"Screening {path.name}",
        lambda workspace, progress: workspace.screen(path, kept, removed, progress=progress, **campaign),
        done,
    )


def _unused_name(beside: Path, stem: str) -> Path:
    """Nobody was asked about this file, so it must not replace one."""
    path, number = beside.with_stem(stem), 1
    while path.exists() or path == beside:
        number += 1
        path = beside.with_stem(f"{stem}-{number}")
    return path
