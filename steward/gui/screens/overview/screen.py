from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QProgressBar, QStackedWidget

from steward.gui.backend import Backend
from steward.gui.screens.overview.tile import Tile
from steward.gui.shared.screen import NO_RECORDS, Routes, Screen
from steward.gui.widgets.controls import button
from steward.gui.widgets.empty_state import EmptyState
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, Part, card, column, framed, page_head, refill, row
from steward.gui.widgets.tables import TextTable, on_open
from steward.gui.widgets.text import Label, advice, moment, sentence_case
from steward.support.wording import counted
from steward.workspace import Workspace
from steward.workspace.browse import Completeness, Overview

_CHANGES = {
    "new": "new",
    "grown": "gained new records",
    "merged": "merged",
    "separated": "separated",
    "in doubt": "now in doubt",
}


class OverviewScreen(Screen):
    """The workspace at a glance. Each figure leads to its records."""

    title = "Overview"

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes)
        self._shown_revision: int | None = None
        self._fields: list[Completeness] = []
        self._plural = plural = self.workspace.kind.plural
        self.records = Tile("Records", routes.sources.emit)
        self.entities = Tile(sentence_case(plural), routes.all_entities.emit)
        self.duplicates = Tile("Duplicates removed", self._open_merged)
        self.backlog = Tile("Left to review", partial(routes.review_of.emit, False))
        self.precision = Tile("Spot-check precision", partial(routes.review_of.emit, True))
        self.overlap = TextTable("Overlap between sources", ("Sources", sentence_case(plural)), stretch=0)
        self.completeness = TextTable("Field completeness", ("Field", "Filled", "", "Missing"), stretch=2)
        self._gaps_advice = advice("Counting…")
        self._pairs: list[tuple[str, str]] = []
        self._last_match, self._empty, self._pages = column(spacing=4), EmptyState(), QStackedWidget()
        self._lay_out()
        for table, opened in ((self.overlap, self._open_overlap), (self.completeness, self._open_gaps)):
            on_open(table, opened)
        self.first_focus = self.records

    def refresh(self) -> None:
        has_records, revision = bool(self.workspace.sources()), self.workspace.revision()
        self._pages.setCurrentIndex(int(has_records))
        if has_records and revision != self._shown_revision:
            self.backend.read(
                "", lambda workspace: workspace.browse.figures.overview(), partial(self._show_figures, revision)
            )

    def _lay_out(self) -> None:
        tiles = (self.records, self.entities, self.duplicates, self.backlog, self.precision)
        overlap = card(
            Label("Overlap between sources", "heading"),
            advice(f"Double-click a row to see those {self._plural}."),
            (self.overlap, 1),
            spacing=4,
        )
        completeness = card(
            Label("Field completeness", "heading"), self._gaps_advice, (self.completeness, 1), spacing=4
        )
        left = column(card(self._last_match), (overlap, 1), spacing=10)
        figures = column(
            row(*((each, 1) for each in tiles), spacing=10),
            (row((left, 1), (completeness, 1), spacing=10), 1),
            spacing=10,
        )
        self._empty.say(*NO_RECORDS, ("Import files…", self.routes.import_files.emit))
        self._pages.addWidget(self._empty)
        self._pages.addWidget(framed(figures))
        head = page_head("Overview", "Where this workspace stands. Each figure leads to its records.")
        self.setLayout(column(head, (self._pages, 1), spacing=10, margins=PAGE_MARGINS))

    def _show_figures(self, revision: int, figures: Overview) -> None:
        check, removed = figures.spot_check, figures.duplicates_removed
        self.records.show_figure(f"{figures.records:,}", f"from {counted(len(figures.sources), 'source')}")
        self.entities.show_figure(f"{figures.entities:,}", "each with one golden record")
        self.duplicates.show_figure(f"{removed:,}", f"{removed / max(figures.records, 1):.0%} of the records")
        self.backlog.show_figure(
            f"{figures.review_items:,}", "unmerged until you decide" if figures.review_items else "nothing is waiting"
        )
        if check.precision is None:
            self.precision.show_figure("–", "check some automatic merges")
        else:
            low, high = check.interval
            checked = f"{check.right:,} of {check.right + check.wrong:,}; likely {low:.0%} to {high:.0%}"
            self.precision.show_figure(f"{check.precision:.1%}", checked)
        self._show_overlap(figures)
        self._show_last_match(figures)
        # This reads every record, so the other figures do not wait for it.
        self.backend.read_in_steps(
            "",
            lambda workspace, progress: workspace.browse.figures.completeness(progress),
            partial(self._show_completeness, revision),
        )

    def _show_overlap(self, figures: Overview) -> None:
        names = figures.sources
        shared = [(one, other) for n, one in enumerate(names) for other in names[n + 1 :]]
        shared.sort(key=lambda pair: -figures.overlap.get(pair, 0))
        self._pairs = [*shared, *zip(names, names, strict=True)]
        self.overlap.fill((sentence_case(_where(*each)), f"{figures.overlap.get(each, 0):,}") for each in self._pairs)

    def _show_last_match(self, figures: Overview) -> None:
        report = figures.last_match
        parts: list[Part] = [Label("What changed in the last match", "heading")]
        if report is None:
            match = button("Match the records", partial(self.routes.match.emit, False), "link")
            refill(self._last_match, *parts, advice("No match has been recorded yet."), row(match, STRETCH))
            return
        how = f"Learned the weights anew, because {report.refit}" if report.refit else "Kept the weights"
        parts.append(advice(f"{moment(figures.matched_at)}. Scored {counted(report.scored, 'record')}. {how}."))
        kind = self.workspace.kind
        for change, ids in report.changes.items():
            says = f"{sentence_case(_CHANGES[change])}: {counted(len(ids), kind.name, kind.plural)}"
            parts.append(row(button(says, partial(self._open_change, change), "link"), STRETCH))
        refill(self._last_match, *parts, *([] if report.changes else [Label("Nothing moved.")]))

    def _show_completeness(self, revision: int, fields: list[Completeness]) -> None:
        self._shown_revision, self._fields = revision, fields
        self._gaps_advice.setText(
            f"The share of {self._plural} with a value. Double-click a field to see who lacks it."
        )
        # Rounded down, so that 100% means that nobody lacks it.
        shares = [100 * each.filled // max(each.filled + each.missing, 1) for each in fields]
        self.completeness.fill(
            (each.field.label, f"{share}%", "", f"{each.missing:,}") for each, share in zip(fields, shares, strict=True)
        )
        for position, (each, share) in enumerate(zip(fields, shares, strict=True)):
            bar = QProgressBar()
            bar.setTextVisible(False)
            bar.setValue(share)
            bar.setAccessibleName(f"{each.field.label} filled")
            self.completeness.setCellWidget(position, 2, framed(row(bar, margins=(0, 0, 12, 0))))

    def _open_merged(self) -> None:
        self._list("Only those with several records", lambda workspace: workspace.browse.figures.merged_entities())

    def _open_overlap(self) -> None:
        if self.overlap.currentRow() >= 0:
            one, other = self._pairs[self.overlap.currentRow()]
            self._list(
                f"Those {_where(one, other)}", lambda workspace: workspace.browse.figures.entities_shared(one, other)
            )

    def _open_gaps(self) -> None:
        if self.completeness.currentRow() >= 0:
            field = self._fields[self.completeness.currentRow()].field
            self.backend.read_in_steps(
                "Finding them",
                lambda workspace, progress: workspace.browse.figures.entities_lacking(field.name, progress),
                partial(self.routes.entity_list.emit, f"Only those without “{field.label}”"),
            )

    def _open_change(self, change: str) -> None:
        self._list(
            f"In the last match: {_CHANGES[change]}",
            lambda workspace: workspace.browse.figures.entities_changed(change),
        )

    def _list(self, title: str, find: Callable[[Workspace], list[str]]) -> None:
        self.backend.read("Finding them", find, partial(self.routes.entity_list.emit, title))


def _where(one: str, other: str) -> str:
    return f"only in {one}" if one == other else f"in both {one} and {other}"
