from steward.gui.backend import Backend
from steward.gui.screens.sources.refreshing import described, offer_refresh
from steward.gui.screens.sources.run_report import RunReport
from steward.gui.screens.sources.scored_pairs import offer_to_load_pairs
from steward.gui.shared.screen import Routes, Screen
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, card, column, page_head, refill, row, scrolled
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice, moment, tooltip
from steward.workspace.connectors import RefreshReport
from steward.workspace.imports import SourceSummary

_COUNTS = ("Rows read", "New", "Changed", "Unchanged", "Set aside", "Erased earlier", "Retired")
_HEADERS = ("Source", "Records", "Last import", *_COUNTS, "File")


class SourcesScreen(Screen):
    """The sources, each with the report of its last import."""

    title = "Sources"

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes)
        self._sources: list[SourceSummary] = []
        self.table, self.report, self._details = TextTable("Sources", _HEADERS), RunReport(routes), column()
        self.match = button("Match", lambda: routes.match.emit(False))
        self.refit = button("Refit", lambda: routes.match.emit(True))
        self.match.setToolTip(tooltip("Look for duplicates among the records that are new or changed."))
        self.refit.setToolTip(tooltip("Learn the weights again, from your decisions too, and score every record."))
        self.load_pairs = button("Load scored pairs…", lambda: offer_to_load_pairs(self))
        self.load_pairs.setToolTip(tooltip("Put pairs that Splink scored into the review queue."))
        self.run_queries = button("Refresh…", lambda: offer_refresh(self, self._show_refreshed))
        self.run_queries.setToolTip(tooltip("Read the sources' queries again, match, and write the tables back."))
        add = button("Import files…", routes.import_files.emit, "primary")
        says = "The lists that this workspace is made from. Drop files here to import them."
        head = page_head("Sources", says, self.run_queries, self.load_pairs, self.match, self.refit, add)
        below = row((self.report, 1), (card(scrolled(self._details), margins=14), 1), spacing=10)
        self.setLayout(column(head, (card(self.table, margins=4), 2), (below, 3), spacing=10, margins=PAGE_MARGINS))
        self.table.itemSelectionChanged.connect(self._show_details)
        self.first_focus = self.table

    def refresh(self) -> None:
        selected = max(self.table.currentRow(), 0)
        self._sources = self.workspace.imports.source_summaries()
        self.table.fill(map(_cells, self._sources))
        self.table.selectRow(min(selected, len(self._sources) - 1))
        for each in (self.match, self.refit, self.load_pairs):
            each.setEnabled(bool(self._sources))
        self.run_queries.setVisible(bool(self.workspace.connectors.databases()))
        self._show_details()

    def select(self, source: str) -> None:
        self.table.selectRow([each.name for each in self._sources].index(source))

    def _show_refreshed(self, run: RefreshReport) -> None:
        self.report.show_run(run.imports, run.match, run.written.summary if run.written else "")
        self.backend.said.emit(run.match.summary, 0)

    def _selected(self) -> SourceSummary:
        """Return the selected source. During a refill the cursor may be on one that has gone."""
        return self._sources[min(self.table.currentRow(), len(self._sources) - 1)]

    def _show_details(self) -> None:
        if not self._sources:
            how = advice("Choose Import files, or drop CSV or Excel files on this window.")
            refill(self._details, Label("No sources yet", "heading"), how, STRETCH)
            return
        report, labels = self._selected().last_import, self.workspace.kind.targets()
        read_as = (
            f"{header} → {'Id' if header == report.id_column else labels.get(target, target)}"
            for header, target in report.mapping.items()
        )
        queries = [each for each in self.workspace.connectors.queries() if each.source == report.source]
        connections = filter(None, (*queries, self.workspace.connectors.destination()))
        parts = [part for each in connections for part in described(each)]
        parts += [Label(f"Last import of “{report.source}”", "heading", wrap=True)]
        if remarks := [each for each in (report.invalid_values, *report.notes) if each]:
            parts.append(Label("\n".join(remarks), "caution", wrap=True))
        if report.set_aside:
            export = button("Export the rows set aside…", lambda: self.routes.export_of.emit("set-aside", {}), "link")
            parts.append(row(export, STRETCH))
        refill(self._details, *parts, advice("\n".join(read_as)), STRETCH)


def _cells(source: SourceSummary) -> list[str]:
    last = source.last_import
    counts = (last.read, last.new, last.changed, last.unchanged, last.set_aside, last.erased, last.retired)
    return [
        source.name,
        f"{source.records:,}",
        moment(source.imported_at),
        *(f"{each:,}" for each in counts),
        last.file,
    ]
