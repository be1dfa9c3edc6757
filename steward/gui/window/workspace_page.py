from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar, cast

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent

from steward.gui.backend import Backend
from steward.gui.screens.export.screen import ExportScreen
from steward.gui.screens.history.screen import HistoryScreen
from steward.gui.screens.overview.screen import OverviewScreen
from steward.gui.screens.records.erasure import offer_requested_erasure
from steward.gui.screens.records.screen import RecordsScreen
from steward.gui.screens.review.links import Links
from steward.gui.screens.review.screen import ReviewScreen
from steward.gui.screens.rules.screen import RulesScreen
from steward.gui.screens.sources.connecting.pulling import SignInDialog
from steward.gui.screens.sources.screen import SourcesScreen
from steward.gui.screens.suppression.screen import SuppressionScreen
from steward.gui.shared.own_name import NamePrompt
from steward.gui.shared.screen import Routes, Screen
from steward.gui.team.banner import TeamBanner
from steward.gui.team.recipient import first_queue
from steward.gui.team.who_has_what import WhoHasWhat
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, framed, row
from steward.gui.widgets.page import Page
from steward.gui.widgets.repainting import paint_once_settled
from steward.gui.widgets.scrolling import Squeezed, Stack
from steward.gui.widgets.text import ElidedLabel
from steward.gui.window.rail import Rail
from steward.gui.window.screens import Screens
from steward.gui.window.sidebar import Sidebar
from steward.gui.window.undoing import Undoing
from steward.gui.window.view_state import KindState, ViewState
from steward.model.actions import Action, ActionType
from steward.model.kinds import load_kind
from steward.model.records import anchor_of, entity_id
from steward.support.wording import joined
from steward.support.workspace_names import workspace_name
from steward.workspace.connectors import Credential
from steward.workspace.exchange import HandOut
from steward.workspace.imports import ImportReport
from steward.workspace.matcher import MatchReport

SCREENS = (
    OverviewScreen,
    SourcesScreen,
    ReviewScreen,
    RecordsScreen,
    SuppressionScreen,
    ExportScreen,
    RulesScreen,
    HistoryScreen,
)
_BEHIND_MORE = (RulesScreen.title, HistoryScreen.title)
IN_A_HAND_OUT = (ReviewScreen.title, RecordsScreen.title, HistoryScreen.title)
_FOLLOW_UP = "Follow-up queues"
SHORTCUTS = {
    OverviewScreen.title: "Ctrl+0",
    SourcesScreen.title: "Ctrl+1",
    ReviewScreen.title: "Ctrl+2",
    RecordsScreen.title: "Ctrl+3",
    SuppressionScreen.title: "Ctrl+4",
    RulesScreen.title: "Ctrl+5",
    ExportScreen.title: "Ctrl+6",
    HistoryScreen.title: "Ctrl+7",
    _FOLLOW_UP: "Ctrl+8",
}
"""The key for each place that `go_to_title` knows."""
_SEEN_IN_THE_TABLE = (ActionType.EDIT, ActionType.UNLOCK, ActionType.SUPPRESS)
S = TypeVar("S", bound=Screen)


class _OnDemand(Generic[S]):
    """An attribute of `WorkspacePage` whose screen is made when it is first read."""

    def __init__(self, screen: type[S]) -> None:
        self._screen = screen

    def __get__(self, page: "WorkspacePage | None", _owner: type) -> S:
        return page.screens.get(self._screen) if page else cast(S, self)


class WorkspacePage(Page):
    """An open workspace: the sidebar, the screens, and the ways between them."""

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
        titles, seldom = (IN_A_HAND_OUT, ()) if backend.in_hand_out else ([e.title for e in SCREENS], _BEHIND_MORE)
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
        self.undoing.switched.connect(self._show_switched)
        self.undoing.import_switched.connect(lambda: self.sources.report.show_advice())
        routes = self.routes
        routes.kind.connect(self.work_on)
        routes.match.connect(self.match)
        routes.matched.connect(self.show_run)
        routes.review.connect(self._show_in_review)
        routes.queue.connect(self._show_queue)
        routes.sources.connect(lambda: self.go_to(self.sources))
        routes.all_entities.connect(self._list_all_entities)
        routes.records.connect(self._show_in_records)
        routes.entity_list.connect(self._list_entities)
        routes.export.connect(lambda: self.go_to(self.export))
        routes.export_of.connect(self._prepare_export)
        routes.push.connect(self._show_push)
        routes.sign_in.connect(self._sign_in)
        routes.entries.connect(self._show_entries)
        routes.consent.connect(self._show_consent)
        routes.load_list.connect(self._load_list)
        routes.run_again.connect(self.run_again)
        routes.who_has_what.connect(lambda: WhoHasWhat(self, backend, self._show_held).open())
        routes.undo.connect(self.undoing.undo)
        routes.redo.connect(self.undoing.redo)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.rail.stand_in()

    def work_on(self, kind: str) -> None:
        """Show the same screen for another kind."""
        if self._is_free_to_turn():
            self._turn_to(kind)
        self.go_to(self.current)

    def _is_free_to_turn(self) -> bool:
        """Tell whether no write is on its way. Its screen would show the result under the wrong kind."""
        if focused := self.focusWidget():
            focused.clearFocus()  # a cell that is being edited is saved now
        return self._backend.writing is None

    def _turn_to(self, kind: str) -> None:
        if kind != self._backend.kind:
            self._left_at[self._backend.kind] = self._kind_state()
            self._take_up(kind)

    def _take_up(self, kind: str) -> None:
        self._backend.work_on(kind)
        if kept := self._kept.pop(kind, None):
            self.review.return_to(kept.review)
            self.records.arrange(kept.table)
        self.current = self.screens.get(type(self.current))

    def _turn_to_kind_of(self, records: list[int]) -> list[int]:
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
        if title in (ReviewScreen.title, _FOLLOW_UP):
            self.review.resume(following_up=title == _FOLLOW_UP)
            self.go_to(self.review)
        else:
            self.go_to(self.screens.get(next(each for each in SCREENS if each.title == title)))

    def refresh(self) -> None:
        workspace, held = self._backend.workspace, self._backend.workspace.imports.kinds()
        if workspace.kind not in held:  # its last import was undone
            self._turn_to(held[0].name)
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

    def _show_switched(self, action: Action) -> None:
        """Show what was undone or redone: in the queue if it is open again, else under Records."""
        if isinstance(self.current, HistoryScreen):
            return
        records = self._backend.workspace.history.records_of(action.id)
        # The queue of links is the same under every kind.
        is_at_links = isinstance(self.current, ReviewScreen) and isinstance(self.current.queue, Links)
        if is_at_links and self.review.keep_in_view(records):
            self.go_to(self.review)
            return
        records = self._turn_to_kind_of(records)
        is_at_table = isinstance(self.current, RecordsScreen) and not self.current.desk.is_open
        if is_at_table and action.type in _SEEN_IN_THE_TABLE:
            return
        if records and isinstance(self.current, RecordsScreen):
            self._show_in_records(records)
        elif records and isinstance(self.current, ReviewScreen) and self.current.keep_in_view(records):
            self.go_to(self.current)
        elif records:
            self._show_in_review(records)

    def _show_in_review(self, records: list[int]) -> None:
        if not records:
            self.review.show_duplicates()
            self.go_to(self.review)
        elif (records := self._turn_to_kind_of(records)) and self.review.reveal(records):
            self.go_to(self.review)
        elif records:
            self._show_in_records(records)

    def _show_queue(self, name: str) -> None:
        self.review.switch_to(name)
        self.go_to(self.review)

    def _show_held(self, hand_out: HandOut) -> None:
        """Show what a recipient holds: their items of this kind or another, or else their questions."""
        holders = self._backend.workspace.exchange.holders(None)
        theirs = [item for item, each in holders.items() if any(one.hand_out == hand_out.id for one in each)]
        self._show_queue("duplicates" if self._turn_to_kind_of(theirs) else "links")
        (self.review.duplicates if theirs else self.review.links).show_held_by(hand_out.to)

    def _confirm_erasure(self, record: int) -> None:
        if self._turn_to_kind_of([record]):
            offer_requested_erasure(self.current, record)

    def _list_all_entities(self) -> None:
        self.records.list_all()
        self.go_to(self.records)

    def _show_in_records(self, records: list[int]) -> None:
        if (own := self._turn_to_kind_of(records)) or not records:
            self.records.reveal(own)
            self.go_to(self.records)

    def _show_entries(self, entries: list[int]) -> None:
        if not entries:  # what holds them back is read from their cells, and is on no list
            self._show_consent()
            return
        self.suppression.reveal(entries)
        self.go_to(self.suppression)

    def _show_consent(self) -> None:
        self.suppression.tabs.setCurrentWidget(self.suppression.consent)
        self.go_to(self.suppression)

    def _load_list(self) -> None:
        self.suppression.tabs.setCurrentWidget(self.suppression.lists)
        self.go_to(self.suppression)
        self.suppression.choose_list()

    def _show_push(self, source: str) -> None:
        self.export.turn_to_push(source)
        self.go_to(self.export)

    def _sign_in(self, source: str, why: str, then: Callable[[Credential | None], object]) -> None:
        feed = next(each for each in self._backend.workspace.connectors.crm.feeds() if each.source == source)
        SignInDialog(self.current, feed, then, why)

    def _prepare_export(self, what: str, options: dict[str, Any]) -> None:
        self.export.prepare(what, options)
        self.go_to(self.export)

    def _list_entities(self, title: str, entity_ids: list[str]) -> None:
        anchors = list(filter(None, map(anchor_of, entity_ids)))
        own, shown = self._turn_to_kind_of(anchors), self._backend.kind
        by_kind = self._backend.workspace.entities.by_kind(anchors)
        others = {kind: each for kind, each in by_kind.items() if kind != shown and kind in self.sidebar.kinds.held}
        for kind, listed in (*others.items(), (shown, own)):
            self._turn_to(kind)
            self.records.list_only(title, list(map(entity_id, listed)))
        self.go_to(self.records)
        if others:
            more = [f"{len(each):,} among the {load_kind(kind).plural}" for kind, each in others.items()]
            self._backend.said.emit(f"Switch to see the rest: {joined(more)}.", 0)
