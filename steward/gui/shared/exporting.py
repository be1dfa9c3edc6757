"""Previewing and writing an export, from any screen."""

from collections.abc import Callable
from typing import Any

from steward.gui.shared.screen import Screen
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import Choice
from steward.gui.widgets.dialogs import tell
from steward.gui.widgets.text import advice
from steward.support.progress import Progress
from steward.workspace import Workspace
from steward.workspace.exports import ExportReport, ExportTable

FORMATS = {"csv": "CSV file", "xlsx": "Excel workbook"}


def format_choice() -> Choice:
    made = Choice("File format", FORMATS.items())
    made.setMinimumWidth(150)
    return made


def preview_of(what: str, rows: int | None, **options: Any) -> Callable[[Workspace, Progress], ExportTable]:
    """Return work for `Backend.read_in_steps` that previews an export, and calls its steps counting."""
    return lambda workspace, progress: workspace.exports.preview(
        what, rows=rows, progress=lambda _, done: progress("Counting rows", done), **options
    )


def save_export(screen: Screen, what: str, suggested_name: str, **options: Any) -> None:
    """Ask where an export goes, write it, and say what it holds."""

    def done(report: ExportReport) -> None:
        marking = screen.workspace.history.next_undo() if options.get("mark_contacted") and report.rows else None
        if marking:
            screen.backend.said.emit(marking.summary, marking.id)
            tell(screen, "Exported", report.summary, advice(f"{marking.summary} Undo that if the mail never goes out."))
        else:
            screen.backend.said.emit(f"Exported. {report.summary}", 0)
            tell(screen, "Exported", report.summary)

    if path := pickers.destination(screen, "Export", screen.workspace.path.with_name(suggested_name), formats=FORMATS):
        screen.backend.write(
            f"Exporting {path.name}",
            lambda workspace, progress: workspace.export(what, path, progress=progress, **options),
            done,
        )
