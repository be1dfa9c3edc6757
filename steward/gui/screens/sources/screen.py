from steward.gui.backend import Backend
from steward.gui.screens.sources.connecting.dialog import CONNECT
from steward.gui.screens.sources.connecting.lines import connection_lines
from steward.gui.screens.sources.lookup.columns import LOOK_UP, WHAT_IT_IS_FOR, offer_lookup
from steward.gui.screens.sources.refitting import REFIT, offer_refit
from steward.gui.screens.sources.refreshing import offer_refresh
from steward.gui.screens.sources.renaming import offer_renaming
from steward.gui.screens.sources.run_report import RunReport
from steward.gui.screens.sources.scored_pairs import offer_to_load_pairs
from steward.gui.screens.sources.waiting_files import WaitingFiles
from steward.gui.screens.sources.weekly import offer_weekly_run
from steward.gui.shared.link_pattern import ask_for_link_pattern
from steward.gui.shared.screen import Routes, Screen
from steward.gui.widgets.controls import button
from steward.gui.widgets.empty_state import EmptyState
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, card, column, framed, page_head, refill, row, scrolled
from steward.gui.widgets.menus import Entry, Groups, menu_button
from steward.gui.widgets.scrolling import Stack
from steward.gui.widgets.tables import TextTable, on_key
from steward.gui.widgets.text import ElidedLabel, Label, advice, moment, tooltip
from steward.model.kinds import load_kind
from steward.workspace.connectors import RefreshReport, WeeklyReport
from steward.workspace.imports import SourceSummary

_HEADERS = ("Source", "Holds", "Records", "Last import")
_MOST_IN_VIEW = 5
_WHAT_A_SOURCE_IS = (
    "A source is one system's list, such as your CRM's contacts or a mailer's audience. Import a CSV or Excel export "
    "from each, or drop the files here. Steward finds the duplicates within and between them, and never changes your "
    "files."
)


class SourcesScreen(Screen):
    """The sources, each with the report of its last import, and the weekly run."""

    title = "Sources"
    shows_every_kind = True

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes)
        self._sources: list[SourceSummary] = []
        self.table, self._details = TextTable("Sources", _HEADERS, stretch=0), column()
        self.report, self.waiting, self.empty = RunReport(self), WaitingFiles(self), EmptyState()
        self.empty.say(
            "No sources yet",
            _WHAT_A_SOURCE_IS,
            ("Import files…", routes.import_files.emit),
            (CONNECT, routes.connect_wanted.emit),
        )
        connect = button("Connect…", routes.connect_wanted.emit)
        connect.setToolTip(tooltip("Pull from Salesforce or HubSpot, or use a SQL database."))
        again = button("Run again…", self.run_again)
        again.setToolTip(tooltip("Take the newest files from where the last ones were, and look for duplicates."))
        look_up = button(LOOK_UP, lambda: offer_lookup(self, backend))
        look_up.setToolTip(tooltip(WHAT_IT_IS_FOR))
        self._commands = framed(
            row(
                menu_button("More", self._more),
                look_up,
                connect,
                button("Import files…", routes.import_files.emit),
                again,
            )
        )
        self.rename = button("Rename…", lambda: offer_renaming(self, self._selected().name))
        self.link = button("Link to your CRM…", lambda: ask_for_link_pattern(self, backend, self._selected().name))
        self._name = ElidedLabel(role="heading")
        news, details = (
            scrolled("What happened", column(self.waiting, self.report, STRETCH, spacing=18)),
            scrolled("About the selected source", self._details),
        )
        selected = card(row((self._name, 1), self.rename, self.link), details, margins=14)
        sources = column(card(self.table, margins=4), (selected, 1), spacing=10)
        self._pages = Stack()
        self._pages.addWidget(self.empty)
        self._pages.addWidget(framed(row((card(news, margins=14), 1), (sources, 1), spacing=10)))
        head = page_head(
            "Sources", "The lists that this workspace is made from. Drop files here to import them.", self._commands
        )
        self.setLayout(column(head, (self._pages, 1), spacing=10, margins=PAGE_MARGINS))
        self.table.itemSelectionChanged.connect(self._show_details)
        on_key(self.table, "F2", self.rename.click)
        self.first_focus = self.table

    def refresh(self) -> None:
        had_focus = bool(self.first_focus and self.first_focus.hasFocus())
        selected = max(self.table.currentRow(), 0)
        self._sources = self.workspace.imports.source_summaries()
        self.table.fill(
            [each.name, load_kind(each.kind).plural.capitalize(), f"{each.records:,}", moment(each.imported_at)]
            for each in self._sources
        )
        self.table.setColumnHidden(_HEADERS.index("Holds"), len({each.kind for each in self._sources}) < 2)
        self.table.fit_height(_MOST_IN_VIEW)
        self.table.selectRow(min(selected, len(self._sources) - 1))
        self._pages.setCurrentIndex(bool(self._sources))
        self._commands.setVisible(bool(self._sources))
        self.waiting.refresh()
        self.report.refresh(is_held_up=self.waiting.first_step is not None)
        self._show_details()
        step = self.waiting.first_step or self.report.next_step
        self.first_focus = (step or self.table) if self._sources else self.empty
        if had_focus:
            self.first_focus.setFocus()

    def select(self, source: str) -> None:
        self.table.selectRow([each.name for each in self._sources].index(source))

    def run_again(self) -> None:
        """Show which files and databases would be read again, and read them if the steward agrees."""
        offer_weekly_run(self, self._show_weekly_run)

    def _more(self) -> Groups:
        has_crms = bool(self.workspace.connectors.crm.feeds())
        is_connected = has_crms or bool(self.workspace.connectors.databases())
        only = "Refresh only what is connected…" if has_crms else "Refresh only the databases…"
        refresh = Entry(only, lambda: offer_refresh(self, self._show_refreshed))
        return (
            [
                Entry("Match new and changed records", lambda: self.routes.match.emit(False)),
                Entry(REFIT, lambda: offer_refit(self)),
            ],
            [*[refresh] * is_connected, Entry("Load scored pairs…", lambda: offer_to_load_pairs(self))],
        )

    def _show_weekly_run(self, run: WeeklyReport) -> None:
        self.waiting.remember(run.waiting)
        self.report.show_weekly_run(run)
        self.backend.said.emit(run.summary, 0)
        self.routes.sources.emit()

    def _show_refreshed(self, run: RefreshReport) -> None:
        self.report.show_weekly_run(WeeklyReport(imports=run.imports, match=run.match, written=run.written))
        self.backend.said.emit(run.match.summary, 0)
        self.routes.sources.emit()

    def _selected(self) -> SourceSummary:
        """Return the selected source. During a refill the cursor may be on one that has gone."""
        return self._sources[min(self.table.currentRow(), len(self._sources) - 1)]

    def _show_details(self) -> None:
        self.rename.setEnabled(bool(self._sources))
        if not self._sources:
            return
        report, labels = self._selected().last_import, load_kind(self._selected().kind).targets()
        sources = self.workspace.imports.sources()
        pattern = next((each.link_pattern for each in sources if each.name == report.source), "")
        self._name.setText(report.source)
        self.link.setText("Change the link…" if pattern else "Link to your CRM…")
        read_as = (
            f"{header} → {'Id' if header == report.id_column else labels.get(target, target)}"
            for header, target in report.mapping.items()
        )
        parts = connection_lines(self, report.source, self._show_weekly_run)
        parts += [ElidedLabel(f"Its records open at {pattern}")] if pattern else []
        parts += [Label(f"Last import of “{report.source}”, from {report.file}: {report.counts}", wrap=True)]
        cautions = [note for position, note in enumerate(report.notes) if position not in report.findings]
        if remarks := [each for each in (report.invalid_values, *cautions) if each]:
            parts.append(Label("\n".join(remarks), "caution", wrap=True))
        parts += [advice(report.notes[position]) for position in report.findings]
        if report.set_aside:
            export = button("Export the rows set aside…", lambda: self.routes.export_of.emit("set-aside", {}), "link")
            parts.append(row(export, STRETCH))
        refill(self._details, *parts, advice("\n".join(read_as)), STRETCH)
