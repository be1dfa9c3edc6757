"""Choosing an export, seeing what it would hold, and writing it."""

from PySide6.QtWidgets import QButtonGroup, QRadioButton

from steward.errors import CancelledError, StewardError
from steward.gui.backend import Backend
from steward.gui.export.preview import Preview
from steward.gui.screen import Routes, Screen
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import Choice, button, check_box
from steward.gui.widgets.dialogs import tell
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, Part, card, column, page_head, row, scrolled
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label
from steward.progress import Progress
from steward.workspace import EXPORTS, ExportReport, Workspace, without_option_hints
from steward.workspace.exports.table import Pending
from steward.workspace.sheets import SheetReport

_PURPOSES = {
    "golden": "The clean list: one row for each {kind}.",
    "crosswalk": "Every source record, with the id of the {kind} it belongs to.",
    "review-sheet": "The open questions, for a colleague to answer in a spreadsheet.",
    "spot-check": "The sampled merges still to be checked.",
    "set-aside": "The rows that imports could not read.",
}
_PENDING = {"hold": "Hold back those in review", "apart": "Include those in review, unmerged"}
_FORMATS = {"csv": "CSV file", "xlsx": "Excel workbook"}


class ExportScreen(Screen):
    title = "Export"

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes)
        self.what = {name: QRadioButton(title) for name, title in EXPORTS.items()}
        self.what["golden"].setChecked(True)
        group = QButtonGroup(self)
        choices: list[Part] = []
        for name, option in self.what.items():
            group.addButton(option)
            purpose = Label(_PURPOSES.get(name, "").format(kind=self.workspace.kind.name), "muted", wrap=True)
            choices.append(column(option, column(purpose, margins=(24, 0, 0, 0)), spacing=0))
        self.approved = check_box("Only those that a person approved", False, self.refresh)
        self.pending, self.format = Choice("Those in review", _PENDING.items()), Choice("File format", _FORMATS.items())
        self.format.setMinimumWidth(150)
        self.preview = Preview(routes, self.refresh)
        self.start = button("Export…", self._export, "primary")
        self.apply_sheet = button("Apply an answered sheet…", self._apply_sheet)
        golden = (Label("Which golden records", "heading"), self.pending, self.approved)
        options = card(
            scrolled(column(Label("What to export", "heading"), *choices, *golden, STRETCH, spacing=10)), margins=14
        )
        options.setFixedWidth(310)
        head = page_head(
            "Export",
            "Write the results to a file. The preview shows what goes in, and what does not.",
            self.apply_sheet,
        )
        body, foot = row(options, (self.preview, 1), spacing=10), row(self.start, self.format, STRETCH)
        self.setLayout(column(head, (body, 1), foot, spacing=10, margins=PAGE_MARGINS))
        group.buttonClicked.connect(self.refresh)
        self.pending.chosen.connect(self.refresh)
        self.starts_at = self.start

    def refresh(self) -> None:
        what, pending, approved = self._options()
        self.approved.setEnabled(what == "golden")
        self.pending.setEnabled(what == "golden" and not approved)
        self.preview.show_message("Working out the preview…")
        self.backend.read(
            "Preparing the preview",
            lambda workspace: workspace.preview_export(what, pending=pending, approved=approved),
            lambda table: self.preview.show_table(table, self.workspace.kind),
            self._show_no_preview,
        )

    def _options(self) -> tuple[str, Pending, bool]:
        what = next(name for name, option in self.what.items() if option.isChecked())
        return what, self.pending.value, what == "golden" and self.approved.isChecked()

    def _show_no_preview(self, error: StewardError) -> bool:
        is_cancelled = isinstance(error, CancelledError)
        self.preview.show_message("No preview." if is_cancelled else without_option_hints(error), can_retry=True)
        return True

    def _export(self) -> None:
        what, pending, approved = self._options()
        suggested = self.workspace.path.with_name(f"{what}.{self.format.value}")
        if path := pickers.destination(self, "Export", suggested):
            self.backend.write(
                f"Exporting {path.name}",
                lambda workspace, progress: workspace.export(
                    what, path, pending=pending, approved=approved, progress=progress
                ),
                self._show_exported,
            )

    def _show_exported(self, report: ExportReport) -> None:
        self.backend.said.emit(f"Exported. {report.summary}", 0)
        tell(self, "Exported", report.summary)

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
