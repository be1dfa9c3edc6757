"""Saving the report for a manager, from any screen."""

from datetime import date
from functools import partial

from PySide6.QtWidgets import QPushButton

from steward.gui.shared.report_pdf import pdf_of
from steward.gui.shared.saved_files import tell_saved
from steward.gui.shared.screen import Screen
from steward.gui.widgets import pickers
from steward.gui.widgets.menus import Entry, menu_button

_FORMATS = {"pdf": "As a PDF…", "html": "As a web page (HTML)…"}
_ABOUT = "One page with charts: duplicates, opt-outs, completeness, the spot check and review. It names nobody."


def report_button(screen: Screen) -> QPushButton:
    entries = [Entry(text, partial(save_report, screen, suffix)) for suffix, text in _FORMATS.items()]
    return menu_button("Report for a manager", lambda: [entries])


def save_report(screen: Screen, suffix: str = "pdf") -> None:
    """Ask where the report goes, write it, and offer to open it."""
    suggested = screen.workspace.path.with_name(f"report-{date.today()}.{suffix}")
    if path := pickers.destination(screen, "Save the report", suggested, formats=_FORMATS):
        screen.backend.write(
            "Making the report",
            lambda workspace, progress: workspace.exports.report.write(path, make_pdf=pdf_of, progress=progress),
            lambda _: tell_saved(screen, "The report is saved", _ABOUT, path, may_open=True),
        )
