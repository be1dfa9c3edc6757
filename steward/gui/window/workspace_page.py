from collections.abc import Sequence
from typing import Generic, TypeVar, cast

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent

from steward.gui.backend import Backend
from steward.gui.screens.export.screen import ExportScreen
from steward.gui.screens.history.screen import HistoryScreen
from steward.gui.screens.overview.screen import OverviewScreen
from steward.gui.screens.records.erasure import offer_requested_erasure
from steward.gui.screens.records.screen import RecordsScreen
from steward.gui.screens.review.screen import ReviewScreen
from steward.gui.screens.rules.screen import RulesScreen
from steward.gui.screens.sources.screen import SourcesScreen
from steward.gui.screens.suppression.screen import SuppressionScreen
from steward.gui.shared.own_name import NamePrompt
from steward.gui.shared.screen import Routes, Screen
from steward.gui.team.banner import TeamBanner
from steward.gui.team.recipient import first_queue
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, framed, row
from steward.gui.widgets.page import Page
from steward.gui.widgets.repainting import paint_once_settled
from steward.gui.widgets.scrolling import Squeezed, Stack
from steward.gui.widgets.text import ElidedLabel
from steward.gui.window.places import BEHIND_MORE, FOLLOW_UP, IN_A_HAND_OUT, SCREENS, SHORTCUTS
from steward.gui.window.rail import Rail
from steward.gui.window.screens import Screens
from steward.gui.window.sidebar import Sidebar
from steward.gui.window.undoing import Undoing
from steward.gui.window.view_state import KindState, ViewState
from steward.support.workspace_names import workspace_name
from steward.workspace.imports import ImportReport
from steward.workspace.matcher import MatchReport

S = TypeVar("S", bound=Screen)


class _OnDemand(Generic[S]):
    """An attribute of `WorkspacePage` whose screen is made when it is first read."""

    def __init__(self, screen: type[S]) -> None:
        self._screen = screen

    def __get__(self, page: "WorkspacePage | None", _owner: type) -> S:
        return page.screens.get(self._screen) if page else cast(S, self)


class WorkspacePage(Page):
    """An open workspace: the sidebar and the screens, for one kind at a time."""

    screen_changed = Signal()
    sources, review, records = _OnDemand(SourcesScreen), _OnDemand(ReviewScreen), _OnDemand(RecordsScreen)
    suppression, rules, export = _OnDemand(SuppressionScreen), _OnDemand(RulesScreen), _OnDemand(ExportScreen)
    overview, history = _OnDemand(OverviewScreen), _OnDemand(HistoryScreen)

    def __init__(self, backend: Backend) -> None:
        super().__init__()
        self._stack = Stack()
        self._backend, self.routes = backend, Routes(self._stack)
        self.path = backend.workspace.path
        self.screens, self.undoing = Screens(backend, self.routes), Undoing(self, backend)
        self._left_at: dict[str, KindState] = {}
        """By kind, as its screens were when they were last in view."""
        self._kept: dict[str, KindState] = {}
        """By kind, what its screens start from."""
        self.current: Screen = self.sources
        titles, seldom = (IN_A_HAND_OUT, ()) if backend.in_hand_out else ([e.title for e in SCREENS], BEHIND_MORE)
        self.sidebar = Sidebar(workspace_name(self.path), {each: SHORTCUTS[each] for each in titles}, seldom)
        self.team_banner = TeamBanner(backend, self._confirm_erasure)
        prompt = ElidedLabel("Records or rules have changed since the last match, so some duplicates may be missing.")
        self.match_now = button("Match now", lambda: self.match(False), "link")
        self.match_prompt = framed(row(prompt, self.match_now, STRETCH, margins=(16, 4, 16, 4)), "banner")
        self.rail, self.area = Rail(self.sidebar), Squeezed("The whole screen", self._stack)
        self.name_prompt = NamePrompt(backend)
        screens = column(self.team_banner, self.match_prompt, self.name_prompt, (self.area, 1), spacing=0)
        self.setLayout(row(self.sidebar, self.rail, (screens, 1), spacing=0))
        self.rail.hide()
        self.sidebar.chosen.connect(self.go_to_title)
        self.sidebar.kinds.chosen.connect(self.work_on)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.rail.stand_in()

    def work_on(self, kind: str) -> None:
        """Show the same screen for another kind."""
        if self._is_free_to_turn():
            self.turn_to(kind)
        self.go_to(self.current)

    def _is_free_to_turn(self) -> bool:
        """Tell whether no write is on its way. Its screen would show the result under the wrong kind."""
        if focused := self.focusWidget():
            focused.clearFocus()  # a cell that is being edited is saved now
        return self._backend.writing is None

    def turn_to(self, kind: str) -> None:
        if kind != self._backend.kind:
            self._left_at[self._backend.kind] = self._kind_state()
            self._take_up(kind)

    def _take_up(self, kind: str) -> None:
        self._backend.work_on(kind)
        if kept := self._kept.pop(kind, None):
            self.review.return_to(kept.review)
            self.records.arrange(kept.table)
        self.current = self.screens.get(type(self.current))

    def turn_to_kind_of(self, records: list[int]) -> list[int]:
        """Turn to the records' kind, unless some are of the present one, and return those of the kind in view."""
        by_kind = self._backend.workspace.entities.by_kind(records)
        held = [each for each in by_kind if each in self.sidebar.kinds.held]
        if held and self._backend.kind not in by_kind:
            self.work_on(held[0])
        return by_kind.get(self._backend.kind, [])

    def go_to(self, screen: Screen) -> None:
        self._backend.stop_reading()
        self.current = screen
        self._stack.setCurrentWidget(screen)
        self.area.ensureVisible(0, 0)
        self.sidebar.mark_current(screen.title)
        self.first_focus = screen
        screen.setFocus()
        self.screen_changed.emit()
        self.name_prompt.look_again()
        self.refresh()
        paint_once_settled(screen)

    def go_to_title(self, title: str) -> None:
        if title in (ReviewScreen.title, FOLLOW_UP):
            self.review.resume(following_up=title == FOLLOW_UP)
            self.go_to(self.review)
        else:
            self.go_to(self.screens.get(next(each for each in SCREENS if each.title == title)))

    def refresh(self) -> None:
        workspace, held = self._backend.workspace, self._backend.workspace.imports.kinds()
        if workspace.kind not in held:  # its last import was undone
            self.turn_to(held[0].name)
            self.go_to(self.current)
            return
        self.sidebar.show_backlog(workspace.review.queue.length())
        backlogs = [(each, workspace.of_kind(each.name).review.queue.length()) for each in held]
        self.sidebar.kinds.show_kinds(backlogs, workspace.kind.name)
        self.match_prompt.setVisible(not self._backend.in_hand_out and workspace.matcher.is_due())
        self.team_banner.refresh()
        if not self.name_prompt.isHidden():
            self.name_prompt.look_again()
        self.current.refresh()

    def view_state(self) -> ViewState:
        kind = self._backend.kind
        return ViewState(self.current.title, kind, self._kept | self._left_at | {kind: self._kind_state()})

    def _kind_state(self) -> KindState:
        return KindState(self.review.place(), self.records.arrangement())

    def start_at_the_work(self) -> None:
        """Prepare to show the queue, or Overview if it is empty. A hand-out's work may be in another queue."""
        workspace, in_hand_out = self._backend.workspace, self._backend.in_hand_out
        self.current = self.review if in_hand_out or workspace.review.queue.length() else self.overview
        if in_hand_out:
            self.review.switch_to(first_queue(workspace))

    def return_to(self, state: ViewState) -> None:
        """Go back to where the steward was. Call it before the screens are first shown."""
        self._kept = dict(state.kinds)
        self._take_up(state.kind)
        self.current = next((self.screens.get(each) for each in SCREENS if each.title == state.screen), self.current)

    def match(self, refit: bool) -> None:
        title = "Learning from your answers, and matching" if refit else "Matching"
        self._backend.write(title, lambda workspace, progress: workspace.match(refit, progress), self.show_run)

    def run_again(self) -> None:
        self.go_to(self.sources)
        self.sources.run_again()

    def show_run(self, match: MatchReport, imports: Sequence[ImportReport] = ()) -> None:
        self.sources.report.show_run(imports, match)
        self._backend.said.emit(match.summary, 0)
        self.go_to(self.sources)
        if imports:
            self.sources.select(imports[0].source)

    def _confirm_erasure(self, record: int) -> None:
        if self.turn_to_kind_of([record]):
            offer_requested_erasure(self.current, record)
