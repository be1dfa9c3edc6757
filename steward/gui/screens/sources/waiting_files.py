"""The files that a weekly run could not take, each with the ways to settle it."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QPushButton

from steward.gui.shared.screen import Screen
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, Part, column, refill, row
from steward.gui.widgets.text import ElidedLabel, Label, advice, shortened
from steward.workspace.connectors import FileStatus, NextFile, opt_outs_at_risk


def file_heading(file: NextFile) -> str:
    return f"{shortened(file.path.name, 44)}, for the {file.series.goes_to}"


class WaitingFiles(QFrame):
    """Lists the files that were held back or are missing, until each is taken by hand or stopped."""

    check_wanted = Signal(object, object)
    """A file's path, and the `TakenFile` that it follows."""

    def __init__(self, screen: Screen) -> None:
        super().__init__()
        self._screen, self._files, self._since = screen, list[NextFile](), 0
        self.first_step: QPushButton | None = None
        self.setLayout(lines := column(spacing=10))
        self._lines = lines

    def remember(self, files: list[NextFile]) -> None:
        self._files, self._since = files, self._screen.workspace.revision()

    def refresh(self) -> None:
        files = self._files and self._screen.workspace.connectors.weekly.still_waiting(self._files, self._since)
        warning = opt_outs_at_risk(files) or self._screen.workspace.lists.missed_files.warning()
        risk = [Label(warning, "danger", wrap=True)] if warning else []
        lists_first = sorted(files, key=lambda each: not each.is_list)
        self.first_step = None
        refill(self._lines, Label("These need you", "heading"), *risk, *map(self._line, lists_first))
        self.setVisible(bool(files or risk))

    def _line(self, file: NextFile) -> Part:
        if file.status == FileStatus.MISSING:
            settle = button("Choose the file…", partial(self._choose, file))
        else:
            settle = button("Check it…", partial(self.check_wanted.emit, file.path, file.series.last))
        self.first_step = self.first_step or settle
        stop = button("Stop taking it", partial(self._stop, file), "link")
        for each in (settle, stop):
            each.setAccessibleName(f"{each.text().rstrip('…')}: {file.path.name}")
        about = ElidedLabel(file_heading(file)), advice(shortened(file.says, 400))
        return column(*about, row(settle, stop, STRETCH), spacing=3)

    def _choose(self, file: NextFile) -> None:
        title = f"Choose the file for the {file.series.goes_to}"
        if path := pickers.one_file(self, title, pickers.TABLES, file.path.parent):
            self.check_wanted.emit(path, file.series.last)

    def _stop(self, file: NextFile) -> None:
        self._screen.backend.decide(lambda workspace: workspace.connectors.weekly.stop_taking(file.series))
