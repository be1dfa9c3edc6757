from collections.abc import Callable
from datetime import date
from functools import partial
from typing import TypeVar

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from steward.gui.backend import Backend
from steward.gui.screens.overview.gaps import GapsCard
from steward.gui.screens.overview.next_step import NextStepCard
from steward.gui.screens.overview.team import TeamCard
from steward.gui.screens.overview.tile import Tile
from steward.gui.shared.reporting import report_button, save_report
from steward.gui.shared.screen import NO_RECORDS, Routes, Screen
from steward.gui.theme import scaled
from steward.gui.widgets.controls import button
from steward.gui.widgets.empty_state import EmptyState
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, card, column, framed, page_head, refill, row
from steward.gui.widgets.scrolling import Squeezed, Stack
from steward.gui.widgets.tables import TextTable, on_open
from steward.gui.widgets.text import Label, advice, moment, sentence_case
from steward.gui.widgets.timers import timer
from steward.model.kinds import Field
from steward.support.errors import CancelledError, StewardError
from steward.support.progress import Progress
from steward.support.wording import counted
from steward.workspace import Workspace
from steward.workspace.browse import Completeness, Overview, Step, Task, TeamFigures

T = TypeVar("T")
_CHANGES = {
    "new": "new",
    "grown": "gained new records",
    "merged": "merged",
    "separated": "separated",
    "in doubt": "put in doubt then, and still waiting",
    "joined by id": "joined by a CRM's own id",
    "id not trusted": "with a CRM id that was not trusted",
}
_COUNTING = "Counting…"
_LOOK_AGAIN_MS = 1000
_ROOM_FOR_THREE_CARDS, _LEAST_TABLE_HEIGHT = 1150, 100


class OverviewScreen(Screen):
    """What to do next, and the workspace at a glance. Each figure leads to its records."""

    title = "Overview"

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes)
        self._about: tuple[int, date, str, str] | None = None
        """The revision, day, missed files and steward that everything on screen is about."""
        self._is_counted = False
        self._plural = plural = self.workspace.kind.plural
        self._report, self.next_step = report_button(self), NextStepCard(self._take_step)
        self.records = Tile("Records", routes.sources.emit)
        self.entities = Tile(sentence_case(plural), routes.all_entities.emit)
        self.duplicates = Tile("Duplicates found", self._open_merged)
        self.backlog = Tile("Left to review", partial(routes.queue.emit, "duplicates"))
        self.precision = Tile("Merges found right", partial(routes.queue.emit, "spot-check"))
        self._tiles = (self.records, self.entities, self.duplicates, self.backlog, self.precision)
        self.overlap = TextTable("Overlap between sources", ("Sources", sentence_case(plural)), stretch=0)
        self.gaps = GapsCard(plural, self._open_gaps)
        self.team = TeamCard(routes.entity_list.emit)
        self._pairs: list[tuple[str, str]] = []
        self._last_match, self._empty, self._pages = column(spacing=2), EmptyState(), Stack()
        self._lay_out()
        on_open(self.overlap, self._open_overlap)
        timer(self, _LOOK_AGAIN_MS, self.keep_current, repeats=True).start()
        self.first_focus = self.next_step.start

    def refresh(self) -> None:
        has_records = bool(self.workspace.sources())
        workspace = self.workspace
        now = workspace.revision(), date.today(), workspace.lists.missed_files.warning(), workspace.history.author
        self._pages.setCurrentIndex(int(has_records))
        self._report.setVisible(has_records)
        if now != self._about:
            self._about, self._is_counted = now, not has_records
            self._clear(_COUNTING)
        if not self._is_counted:
            self._read(lambda workspace, _: workspace.browse.figures.overview(), self._show_figures)

    def keep_current(self) -> None:
        """Count again if the day has changed, or if other work took the place of the counting."""
        if self.isVisible() and self.backend.is_open and not (self.backend.reading or self.backend.writing):
            self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_team()

    def _place_team(self) -> None:
        """Put the team's card beside the others, or under the fields' where its names would have no room."""
        is_beside = not self.team.isHidden() and self.width() >= scaled(_ROOM_FOR_THREE_CARDS)
        self._right.setDirection(QBoxLayout.Direction.LeftToRight if is_beside else QBoxLayout.Direction.TopToBottom)
        self._cards.setStretchFactor(self._right, 11 if is_beside else 5)

    def _lay_out(self) -> None:
        overlap = card(
            Label("Overlap between sources", "heading"),
            advice(f"Double-click a row, or press Enter, to see those {self._plural}."),
            (self.overlap, 1),
            spacing=4,
        )
        left = column(card(Label("The last match", "heading"), self._last_match, spacing=4), (overlap, 1), spacing=10)
        self._right = row((self.gaps, 5), (self.team, 6), spacing=10)
        self._cards = row((left, 5), self._right, spacing=10)
        for table in (self.overlap, self.gaps.table, self.team.table):
            table.setMinimumHeight(scaled(_LEAST_TABLE_HEIGHT))
        figures = column(
            self.next_step,
            row(*((each, 1) for each in self._tiles), spacing=10),
            (self._cards, 1),
            spacing=10,
        )
        self._empty.say(*NO_RECORDS, ("Import files…", self.routes.import_files.emit))
        self._pages.addWidget(self._empty)
        self._pages.addWidget(Squeezed("The figures", framed(figures, "scrolled")))
        head = page_head("Overview", "What to do next, and where you stand. Choose a figure for more.", self._report)
        self.setLayout(column(head, (self._pages, 1), spacing=10, margins=PAGE_MARGINS))

    def _clear(self, why: str) -> None:
        """Take every figure off the screen, since it is no longer known to be true."""
        self.next_step.show_waiting()
        for tile in self._tiles:
            tile.show_figure("…", "")
        self.overlap.fill(())
        self.gaps.show_none(why)
        self.team.clear(why)
        refill(self._last_match, advice(why))

    def _read(self, work: Callable[[Workspace, Progress], T], show: Callable[[T], object]) -> None:
        """Read one part. Each starts the next, the quickest first, so that none waits for a slower one."""
        self.backend.read_in_steps("", work, show, self._show_refusal)

    def _show_refusal(self, error: StewardError) -> bool:
        if not isinstance(error, CancelledError):
            self._is_counted = True  # or it would be tried again every second
            self._clear("Not counted.")
            self.next_step.show_failure(str(error), self._count_again)
        return True

    def _count_again(self) -> None:
        self._about = None
        self.refresh()

    def _show_figures(self, figures: Overview) -> None:
        check, gone = figures.spot_check, f"and {figures.gone:,} no longer in a source"
        unmatched = figures.unmatched and f"{counted(figures.unmatched, 'record')} not matched yet"
        self.records.show_figure(f"{figures.records:,}", f"from {counted(len(figures.sources), 'source')}")
        self.entities.show_figure(f"{figures.entities:,}", gone if figures.gone else "after merging")
        self.duplicates.show_figure(
            f"{figures.duplicates:,}", unmatched or f"{figures.duplicates_share} of the records"
        )
        waiting = f"involving {self._counted(figures.in_review)}" if figures.review_items else "nothing is waiting"
        self.backlog.show_figure(f"{figures.review_items:,}", unmatched or waiting)
        if check.precision is None:
            self.precision.show_figure("–", "not spot-checked yet")
        else:
            is_old = figures.spot_check_at < figures.matched_at
            says = "before the last match" if is_old else f"likely {figures.interval_shown}"
            checked = f"{check.right:,} of {check.right + check.wrong:,}"
            self.precision.show_figure(figures.precision_shown, f"{checked}; {says}")
        self._show_overlap(figures)
        self._show_last_match(figures)
        self._read(lambda workspace, _: workspace.browse.figures.team(), self._show_team)

    def _show_team(self, team: TeamFigures | None) -> None:
        self.team.show_figures(team)
        self._place_team()
        self._read(lambda workspace, progress: workspace.browse.next_steps.find(progress=progress), self._show_steps)

    def _show_steps(self, steps: list[Step]) -> None:
        self.next_step.show_steps(steps)
        self._read(lambda workspace, progress: workspace.browse.figures.completeness(progress), self._show_gaps)

    def _show_gaps(self, fields: list[Completeness]) -> None:
        self._is_counted = True
        self.gaps.show_fields(fields)

    def _show_overlap(self, figures: Overview) -> None:
        names = figures.sources
        shared = [(one, other) for n, one in enumerate(names) for other in names[n + 1 :]]
        shared.sort(key=lambda pair: -figures.overlap.get(pair, 0))
        self._pairs = [*shared, *zip(names, names, strict=True)]
        self.overlap.fill((sentence_case(_where(*each)), f"{figures.overlap.get(each, 0):,}") for each in self._pairs)

    def _show_last_match(self, figures: Overview) -> None:
        if not figures.matched_at:
            refill(self._last_match, advice("Steward has not looked for duplicates yet."))
            return
        links = [
            button(
                f"{sentence_case(_CHANGES[change])}: {self._counted(count)}", partial(self._open_change, change), "link"
            )
            for change, count in figures.changes.items()
        ]
        when = f"Steward looked for duplicates on {moment(figures.matched_at)}."
        says = advice(f"{when} What came of it, as of now:" if links else when)
        refill(self._last_match, says, *(row(each, STRETCH) for each in links))

    def _take_step(self, step: Step) -> None:
        routes = self.routes
        ways: dict[Task, Callable[[], object]] = {
            Task.IMPORT: routes.import_files.emit,
            Task.MISSED_LIST: routes.run_again.emit,
            Task.CONSENT: routes.consent.emit,
            Task.MATCH: partial(routes.match.emit, False),
            Task.REVIEW: partial(routes.queue.emit, "duplicates"),
            Task.QUESTIONS: partial(routes.queue.emit, "questions"),
            Task.SECOND_APPROVAL: partial(routes.queue.emit, "second-approval"),
            Task.OTHER_KIND: partial(routes.review_kind, step.kind),
            Task.HANDED_OUT: routes.who_has_what.emit,
            Task.LINKS: partial(routes.queue.emit, "links"),
            Task.UNSUBSCRIBES: routes.load_list.emit,
            Task.APPROVALS: partial(routes.entity_list.emit, "Only those changed since approval", list(step.entities)),
            Task.DISPUTES: partial(routes.queue.emit, "disputes"),
            Task.SPOT_CHECK: partial(routes.queue.emit, "spot-check"),
            Task.WEEKLY_RUN: routes.run_again.emit,
            Task.EXPORT: routes.export.emit,
            Task.REPORT: partial(save_report, self),
        }
        ways[step.task]()

    def _open_merged(self) -> None:
        self._list("Only those with several records", lambda workspace: workspace.browse.figures.merged_entities())

    def _open_overlap(self) -> None:
        if self.overlap.currentRow() >= 0:
            one, other = self._pairs[self.overlap.currentRow()]
            self._list(
                f"Those {_where(one, other)}", lambda workspace: workspace.browse.figures.entities_shared(one, other)
            )

    def _open_gaps(self, field: Field) -> None:
        self.backend.read_in_steps(
            "Finding them",
            lambda workspace, progress: workspace.browse.figures.entities_lacking(field.name, progress),
            partial(self.routes.entity_list.emit, f"Only those without “{field.label}”"),
        )

    def _open_change(self, change: str) -> None:
        self._list(
            f"From the last match: {_CHANGES[change]}",
            lambda workspace: workspace.browse.figures.entities_changed(change),
        )

    def _list(self, title: str, find: Callable[[Workspace], list[str]]) -> None:
        self.backend.read("Finding them", find, partial(self.routes.entity_list.emit, title))

    def _counted(self, entities: int) -> str:
        return counted(entities, self.workspace.kind.name, self._plural)


def _where(one: str, other: str) -> str:
    return f"only in {one}" if one == other else f"in both {one} and {other}"
