"""Choosing an export, seeing what it would hold, and writing it."""

from PySide6.QtWidgets import QTabWidget

from steward.errors import CancelledError, StewardError
from steward.gui.backend import Backend
from steward.gui.export.options import ExportOptions
from steward.gui.export.preview import Preview
from steward.gui.export.saving import format_choice, save_export
from steward.gui.export.snapshots import SnapshotsTab
from steward.gui.screen import Routes, Screen
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import tell
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, column, framed, page_head, row
from steward.gui.widgets.tables import TextTable
from steward.progress import Progress
from steward.workspace import Workspace, without_option_hints
from steward.workspace.sheets import SheetReport

# A comparison is read on screen, whereas the other previews only show what a file will be like.
_ROWS_SHOWN, _CHANGES_SHOWN = 50, 1000


class ExportScreen(Screen):
    title = "Export"

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes)
        self.options, self.format = ExportOptions(self.workspace.kind), format_choice()
        self.preview, self.snapshots = Preview(routes, self.refresh), SnapshotsTab(backend, routes)
        self.start = button("Export…", self._export, "primary")
        self.apply_sheet = button("Apply an answered sheet…", self._apply_sheet)
        says = "Write the results to a file. The preview shows what goes in, and what does not."
        body, foot = row(self.options, (self.preview, 1), spacing=10), row(self.start, self.format, STRETCH)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Files or snapshots")
        self.tabs.addTab(framed(column((body, 1), foot, spacing=10)), "Files")
        self.tabs.addTab(self.snapshots, "Snapshots")
        head = page_head("Export", says, self.apply_sheet)
        self.setLayout(column(head, (self.tabs, 1), spacing=10, margins=PAGE_MARGINS))
        self.options.changed.connect(self.refresh)
        self.tabs.currentChanged.connect(self.refresh)
        self.snapshots.export_wanted.connect(self._prepare)
        self.starts_at = self.start

    def refresh(self) -> None:
        self.backend.stop_reading()
        if self.tabs.currentWidget() is self.snapshots:
            self.starts_at = self.snapshots.take
            self.snapshots.refresh()
            return
        self.starts_at = self.start
        self.options.offer(self.workspace)
        what, options = self.options.what, self.options.settings()
        self.start.setEnabled(what != "changes" or options["since"] is not None)
        if not self.start.isEnabled():
            self.preview.show_message("There is nothing to compare with yet. Take a snapshot under Snapshots.")
            return
        rows = _CHANGES_SHOWN if what == "changes" else _ROWS_SHOWN
        self.preview.show_message("Working out the preview…")
        self.backend.read(
            "Preparing the preview",
            lambda workspace: workspace.preview_export(what, rows=rows, **options),
            lambda table: self.preview.show_table(table, self.workspace.kind),
            self._show_no_preview,
        )

    def _prepare(self, what: str, snapshot: str | None, since: str | None) -> None:
        self.options.offer(self.workspace)
        self.options.choose(what, snapshot, since)
        self.tabs.setCurrentIndex(0)
        self.start.setFocus()

    def _show_no_preview(self, error: StewardError) -> bool:
        is_cancelled = isinstance(error, CancelledError)
        self.preview.show_message("No preview." if is_cancelled else without_option_hints(error), can_retry=True)
        return True

    def _export(self) -> None:
        save_export(self, self.options.what, f"{self.options.what}.{self.format.value}", **self.options.settings())

    def _apply_sheet(self) -> None:
        if path := pickers.one_file(self, "Choose the answered sheet", pickers.TABLES):

            def work(workspace: Workspace, progress: Progress) -> SheetReport:
                with workspace.together():
                    report = workspace.decide(path)
                    progress("Saving", 0.9)
                    return report

            self.backend.write(f"Applying {path.name}", work, self._show_sheet_report)

    def _show_sheet_report(self, report: SheetReport) -> None:
        last = self.workspace.next_undo()
        self.backend.said.emit(report.summary, last.id if last and report.applied else 0)
        if report.skipped:
            skipped = TextTable("Answers that could not be used", ("Item", "Why it could not be used"))
            skipped.fill(report.skipped.items())
            tell(self, "Answered sheet", report.summary, skipped, width=680)
        else:
            tell(self, "Answered sheet", report.summary)
