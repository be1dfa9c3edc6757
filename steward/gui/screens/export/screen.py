import re
from functools import partial
from typing import Any

from steward.gui.backend import Backend
from steward.gui.screens.export.crm_steps import AFTERWARDS, MERGE_PLAN, UPDATES
from steward.gui.screens.export.goals import Goals
from steward.gui.screens.export.options import ExportOptions
from steward.gui.screens.export.presets import Presets
from steward.gui.screens.export.preview import Preview
from steward.gui.screens.export.push.page import PushPage
from steward.gui.screens.export.snapshots import SnapshotsPage
from steward.gui.shared.exporting import format_choice, preview_of, save_export
from steward.gui.shared.reporting import report_button
from steward.gui.shared.screen import Routes, Screen
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import Dialog, confirm, tell
from steward.gui.widgets.empty_state import NextStep
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, column, framed, giving_way, page_head, row
from steward.gui.widgets.scrolling import Stack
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
_NO_UNSUBSCRIBES = "No list of unsubscribes has been loaded. If your mailing tool has one, load it before you send."
_NOTHING_YET = "There is nothing to export yet. Import a CSV or Excel file first."
_WITHOUT_RECORDS = ("suppression", "history", "set-aside")
_NO_SNAPSHOT = "There is nothing to compare with until you freeze a copy of the list."
_NO_IDS = (
    "A CRM knows its records by their ids, and no file was imported with them. "
    "Export from your CRM with its id column, and choose that as “Id column” when you import the file."
)


class ExportScreen(Screen):
    """The screen for choosing an export, seeing what it would hold, and writing it."""

    title = "Export"

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes)
        self.goals = Goals({"Frozen copies": self._show_snapshots, "Apply an answered sheet…": self._apply_sheet})
        self.options, self.format = ExportOptions(backend), format_choice()
        self.preview, self.snapshots = Preview(), SnapshotsPage(backend, routes)
        self.start, self.presets = button("Export…", self._export, "primary"), Presets(backend, self.options)
        body = row(giving_way(self.options, 300, 250), (self.preview, 1), spacing=10)
        foot = row(self.start, self.format, STRETCH, self.presets)
        self._pages = Stack()
        self._pages.addWidget(framed(column((body, 1), foot, spacing=10)))
        self._pages.addWidget(self.snapshots)
        self.push = PushPage(backend, routes, partial(self._switch_to, UPDATES))
        self._pages.addWidget(self.push)
        head = page_head("Export", "What do you want to do? The preview shows who is in and out.", report_button(self))
        self.setLayout(column(head, self.goals, (self._pages, 1), spacing=10, margins=PAGE_MARGINS))
        self.goals.chosen.connect(self._switch_to)
        self.options.steps.chosen.connect(self._switch_to)
        self.options.steps.push_wanted.connect(lambda: routes.push.emit(self.options.settings().get("source") or ""))
        self.options.changed.connect(self._follow_options)
        self.presets.wanted.connect(self.prepare)
        self.snapshots.export_wanted.connect(self.prepare)
        self.first_focus = self.start

    def refresh(self) -> None:
        self.backend.stop_reading()
        if self._pages.currentWidget() is self.snapshots:
            self.first_focus = self.snapshots.take
            self.goals.mark(None, "Frozen copies")
            self.snapshots.refresh()
            return
        if self._pages.currentWidget() is self.push:
            self.first_focus = self.push
            self.goals.mark(UPDATES, EXPORTS[UPDATES].title)
            self.push.refresh()
            return
        self.first_focus = self.start
        self.options.steps.offer_push(bool(self.workspace.connectors.push.sources()))
        self.goals.mark(self.options.what, EXPORTS[self.options.what].title)
        self.options.offer()
        self.presets.refresh()
        what, options = self.options.what, self.options.settings()
        self.start.setEnabled(not self._show_what_is_lacking(what, options))
        if not self.start.isEnabled():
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
        self._follow_options()
        if gone:
            names = joined([f"“{each}”" for each in gone])
            tell(self, "Check the options", f"The workspace no longer has {names}, so the export differs from before.")

    def turn_to_push(self, source: str) -> None:
        """Have the next `refresh` show the push page, for a source if it is connected."""
        self.push.open(source)
        self._pages.setCurrentWidget(self.push)
        self.first_focus = self.push

    def _switch_to(self, what: str) -> None:
        self.options.switch_to(what)
        self._follow_options()

    def _follow_options(self) -> None:
        self._pages.setCurrentIndex(0)
        self.presets.leave()
        self.refresh()

    def _show_snapshots(self) -> None:
        self._pages.setCurrentWidget(self.snapshots)
        self.refresh()
        self.setFocus()

    def _show_what_is_lacking(self, what: str, options: dict[str, Any]) -> bool:
        """Say what to do first, if the export cannot be made yet, and return whether that is so."""
        if not self.workspace.sources() and what not in _WITHOUT_RECORDS:
            self.preview.show_message(_NOTHING_YET, ("Import files…", self.routes.import_files.emit))
        elif what == "changes" and options["since"] is None:
            self.preview.show_message(_NO_SNAPSHOT, ("Go to Frozen copies", self._show_snapshots))
        elif what in (UPDATES, MERGE_PLAN) and not any(each.id_column for each in self.workspace.sources()):
            self.preview.show_message(_NO_IDS, ("Import files…", self.routes.import_files.emit))
        else:
            return False
        return True

    def _show_preview(self, table: ExportTable) -> None:
        report, caution = table.report, ""
        steps: list[NextStep] = []
        if report.what == "send-list" and report.left_out:
            steps.append(("See who is left out", lambda: self._switch_to("excluded")))
        if report.what == "excluded":
            steps.append(("Back to the send list", lambda: self._switch_to("send-list")))
        if report.what == UPDATES and not report.rows:
            steps.append(("Go on to step 2", lambda: self._switch_to(MERGE_PLAN)))
        if report.has_consent_questions:
            steps.append(("Consent…", self.routes.consent.emit))
        if report.what == "send-list" and self.workspace.browse.next_steps.lacks_unsubscribes():
            caution = _NO_UNSUBSCRIBES
            steps.append(("Load unsubscribes", self.routes.load_list.emit))
        if report.what == "send-list" and self.workspace.lists.missed_files.warning():
            steps.append(("Run again…", self.routes.run_again.emit))
        if "in review" in report.left_out:
            steps.append(("Go to Review", lambda: self.routes.review.emit([])))
        self.preview.show_table(table, self.workspace.kind, caution, *steps)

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
        # With the source in its name, one CRM's file does not replace another's.
        name = "-".join([what, *re.findall(r"\w+", (options.get("source") or "")[:40])])
        go_on = partial(self._switch_to, MERGE_PLAN) if what == UPDATES else lambda: None
        file, afterwards = f"{name}.{self.format.value}", AFTERWARDS.get(what, "")
        save = partial(save_export, self, what, file, afterwards=afterwards, saved=go_on, **options)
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
