from functools import partial
from typing import Any

from PySide6.QtWidgets import QTabWidget

from steward.gui.backend import Backend
from steward.gui.screens.export.export_list import ExportList
from steward.gui.screens.export.options import ExportOptions
from steward.gui.screens.export.presets import Presets
from steward.gui.screens.export.preview import Preview
from steward.gui.screens.export.snapshots import SnapshotsTab
from steward.gui.shared.exporting import format_choice, preview_of, save_export
from steward.gui.shared.screen import Routes, Screen
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import Dialog, confirm, tell
from steward.gui.widgets.empty_state import NextStep
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, column, framed, page_head, row
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice, first_lines
from steward.support.errors import CancelledError, StewardError
from steward.support.progress import Progress
from steward.support.wording import joined
from steward.workspace import Workspace
from steward.workspace.exports import EXPORTS, ExportTable
from steward.workspace.lists import PartialWorkspaceError
from steward.workspace.review import SheetReport

# Some tables are read on screen, whereas the other previews only show what a file will be like.
_ROWS_SHOWN, _MORE_SHOWN = 50, {"changes": 1000, "excluded": 1000}


class ExportScreen(Screen):
    """The screen for choosing an export, seeing what it would hold, and writing it."""

    title = "Export"

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes)
        self.export_list, self.options, self.format = ExportList(), ExportOptions(backend), format_choice()
        self.preview, self.snapshots = Preview(), SnapshotsTab(backend, routes)
        self.start, self.presets = button("Export…", self._export, "primary"), Presets(backend, self.options)
        self.apply_sheet = button("Apply an answered sheet…", self._apply_sheet)
        says = "Write the results to a file. The preview shows what goes in, and what does not."
        body = row(self.export_list, self.options, (self.preview, 1), spacing=10)
        foot = row(self.start, self.format, STRETCH, self.presets)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Files or snapshots")
        self.tabs.addTab(framed(column((body, 1), foot, spacing=10)), "Files")
        self.tabs.addTab(self.snapshots, "Snapshots")
        head = page_head("Export", says, self.apply_sheet)
        self.setLayout(column(head, (self.tabs, 1), spacing=10, margins=PAGE_MARGINS))
        self.export_list.chosen.connect(lambda: self._switch_to(self.export_list.what))
        self.options.changed.connect(self._follow_options)
        self.presets.wanted.connect(self.prepare)
        self.tabs.currentChanged.connect(self.refresh)
        self.snapshots.export_wanted.connect(self.prepare)
        self.first_focus = self.start

    def refresh(self) -> None:
        self.backend.stop_reading()
        if self.tabs.currentWidget() is self.snapshots:
            self.first_focus = self.snapshots.take
            self.snapshots.refresh()
            return
        self.first_focus = self.start
        self.export_list.choose(self.options.what)
        self.options.offer()
        self.presets.refresh()
        what, options = self.options.what, self.options.settings()
        self.start.setEnabled(what != "changes" or options["since"] is not None)
        if not self.start.isEnabled():
            self.preview.show_message("There is nothing to compare with yet. Take a snapshot under Snapshots.")
            return
        self.preview.show_message("Working out the preview…")
        self.backend.read_in_steps(
            "Preparing the preview",
            preview_of(what, _MORE_SHOWN.get(what, _ROWS_SHOWN), **options),
            self._show_preview,
            self._show_no_preview,
        )

    def prepare(self, what: str, options: dict[str, Any]) -> None:
        if what not in EXPORTS or not EXPORTS[what].group:
            self.backend.failed.emit(f"“{what}” cannot be exported from this screen.")
            return
        gone = self.options.choose(what, options)
        self.tabs.setCurrentIndex(0)
        self._follow_options()
        if gone:
            names = joined([f"“{each}”" for each in gone])
            tell(self, "Check the options", f"The workspace no longer has {names}, so the export differs from before.")

    def _switch_to(self, what: str) -> None:
        self.options.switch_to(what)
        self._follow_options()

    def _follow_options(self) -> None:
        self.presets.leave()
        self.refresh()

    def _show_preview(self, table: ExportTable) -> None:
        report = table.report
        steps: list[NextStep] = []
        if report.what == "send-list" and report.left_out:
            steps.append(("See who is left out", lambda: self._switch_to("excluded")))
        if report.has_consent_questions:
            steps.append(("Consent…", self.routes.consent.emit))
        if "in review" in report.left_out:
            steps.append(("Go to Review", lambda: self.routes.review.emit([])))
        self.preview.show_table(table, self.workspace.kind, *steps)

    def _show_no_preview(self, error: StewardError) -> bool:
        retry = ("Try the preview again", self.refresh)
        if isinstance(error, CancelledError):
            self.preview.show_message("No preview.", retry)
        else:
            self.start.setEnabled(False)
            step = ("Match, then preview", self._match) if self.workspace.matcher.is_due() else retry
            if isinstance(error, PartialWorkspaceError):
                step = ("It holds all the records…", self._ask_if_whole)
            self.preview.show_message(str(error), step)
        return True

    def _match(self) -> None:
        self.backend.write(
            "Matching",
            lambda workspace, progress: workspace.match(progress=progress),
            lambda report: self.backend.said.emit(report.summary, 0),
        )

    def _ask_if_whole(self) -> None:
        warning = "Say so only if every record of every source has been imported. Otherwise an opt-out could be missed."
        whole = partial(self.backend.decide, lambda workspace: workspace.matcher.external.set_holds_all_records(True))
        confirm(self, "Does it hold all the records?", warning, "It holds them all", whole)

    def _export(self) -> None:
        what, options = self.options.what, self.options.settings()
        save = partial(save_export, self, what, f"{what}.{self.format.value}", **options)
        unused = self.workspace.lists.meanings.unused_columns() if what == "send-list" else {}
        if not unused:
            save()
            return
        dialog = Dialog(self, "Is one of these about consent?", "No, export")

        def look() -> None:
            dialog.reject()
            self.routes.consent.emit()

        named = first_lines([f"{source}: {', '.join(headers)}" for source, headers in unused.items()], 8)
        about = advice("These yes/no columns leave nobody out. You are asked once for each.")
        dialog.lay_out(Label(named, wrap=True), about, row(button("Yes, say what it means", look), STRETCH), width=560)
        dialog.ask(save)

    def _apply_sheet(self) -> None:
        if path := pickers.one_file(self, "Choose the answered sheet", pickers.TABLES):

            def work(workspace: Workspace, progress: Progress) -> SheetReport:
                with workspace.together():
                    report = workspace.review.sheets.apply(path)
                    progress("Saving", 0.9)
                    return report

            self.backend.write(f"Applying {path.name}", work, self._show_sheet_report)

    def _show_sheet_report(self, report: SheetReport) -> None:
        last = self.workspace.history.next_undo()
        self.backend.said.emit(report.summary, last.id if last and report.applied else 0)
        if report.skipped:
            skipped = TextTable("Answers that could not be used", ("Item", "Why it could not be used"))
            skipped.fill(report.skipped.items())
            tell(self, "Answered sheet", report.summary, skipped, width=680)
        else:
            tell(self, "Answered sheet", report.summary)
