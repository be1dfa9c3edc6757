"""Previewing and writing an export, from any screen."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from steward.gui.shared.saved_files import tell_saved
from steward.gui.shared.screen import Screen
from steward.gui.theme import scaled
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import Choice
from steward.gui.widgets.text import advice
from steward.support.progress import Progress
from steward.workspace import Workspace
from steward.workspace.exports import ExportReport, ExportTable

FORMATS = {"csv": "CSV file", "xlsx": "Excel workbook"}


def format_choice() -> Choice:
    made = Choice("File format", FORMATS.items())
    made.setMinimumWidth(scaled(150))
    return made


def preview_of(what: str, rows: int | None, **options: Any) -> Callable[[Workspace, Progress], ExportTable]:
    """Return work for `Backend.read_in_steps` that previews an export, and calls its steps counting."""
    return lambda workspace, progress: workspace.exports.preview(
        what, rows=rows, progress=lambda _, done: progress("Counting rows", done), **options
    )


def save_export(
    screen: Screen,
    what: str,
    suggested_name: str,
    *,
    afterwards: str = "",
    saved: Callable[[], object] = lambda: None,
    **options: Any,
) -> None:
    """Ask where an export goes, write it, call `saved`, and say where it is and what to do `afterwards`."""

    def done(report: ExportReport) -> None:
        marking = screen.workspace.history.next_undo() if options.get("mark_contacted") and report.rows else None
        screen.backend.said.emit(*((marking.summary, marking.id) if marking else (f"Exported. {report.summary}", 0)))
        notes = [afterwards, "Undo takes the marks off again, if the mail never goes out." if marking else ""]
        saved()
        tell_saved(screen, "Exported", report.summary, Path(report.path), *map(advice, filter(None, notes)))

    if path := pickers.destination(screen, "Export", screen.workspace.path.with_name(suggested_name), formats=FORMATS):
        screen.backend.write(
            f"Exporting {path.name}",
            lambda workspace, progress: workspace.export(what, path, progress=progress, **options),
            done,
        )
