from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Generic, TypeVar, cast

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent

from steward.gui.backend import Backend
from steward.gui.screens.export.screen import ExportScreen
from steward.gui.screens.history.screen import HistoryScreen
from steward.gui.screens.overview.screen import OverviewScreen
from steward.gui.screens.records.screen import RecordsScreen
from steward.gui.screens.review.screen import ReviewScreen
from steward.gui.screens.rules.screen import RulesScreen
from steward.gui.screens.sources.screen import SourcesScreen
from steward.gui.screens.suppression.screen import SuppressionScreen
from steward.gui.shared.screen import Routes, Screen
from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import Dialog, ask_for_text
from steward.gui.widgets.layouts import STRETCH, column, framed, row
from steward.gui.widgets.page import Page
from steward.gui.widgets.repainting import paint_once_settled
from steward.gui.widgets.scrolling import Squeezed, Stack
from steward.gui.widgets.text import ElidedLabel, Label, advice, shortened
from steward.gui.window.rail import Rail
from steward.gui.window.sidebar import Sidebar
from steward.gui.window.view_state import ViewState
from steward.model.actions import Action, ActionType, Trait
from steward.support.errors import StewardError
from steward.support.workspace_names import workspace_name
from steward.workspace.core import Outcome
from steward.workspace.history import HistoryService, ReasonNeededError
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

    def __init__(self, kind: type[S]) -> None:
        self._kind = kind

    def __get__(self, page: "WorkspacePage | None", _owner: type) -> S:
        return page.screen_of(self._kind) if page else cast(S, self)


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
        self._made: dict[type[Screen], Screen] = {}
        self.current: Screen = self.sources
        keys = {each.title: SHORTCUTS[each.title] for each in SCREENS}
        self.sidebar = Sidebar(workspace_name(backend.workspace.path), keys, _BEHIND_MORE)
        prompt = ElidedLabel("Records or rules have changed since the last match, so some duplicates may be missing.")
        self.match_now = button("Match now", lambda: self.match(False), "link")
        self.match_prompt = framed(row(prompt, self.match_now, STRETCH, margins=(16, 4, 16, 4)), "banner")
        self.rail, self.area = Rail(self.sidebar), Squeezed("The whole screen", self._stack)
        screens = column(self.match_prompt, (self.area, 1), spacing=0)
        self.setLayout(row(self.sidebar, self.rail, (screens, 1), spacing=0))
        self.rail.hide()
        self.sidebar.chosen.connect(self.go_to_title)
        routes = self.routes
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
        routes.entries.connect(self._show_entries)
        routes.consent.connect(self._show_consent)
        routes.load_list.connect(self._load_list)
        routes.run_again.connect(self.run_again)
        routes.undo.connect(self.undo)
        routes.redo.connect(self.redo)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.rail.stand_in()

    def screen_of(self, kind: type[S]) -> S:
        """Return a screen, making it when it is first wanted, since making them all would hold up the window."""
        if kind not in self._made:
            self._made[kind] = kind(self._backend, self.routes)
            self._stack.addWidget(self._made[kind])
        return cast(S, self._made[kind])

    @property
    def has_changed_rules(self) -> bool:
        return RulesScreen in self._made and self.rules.has_changes

    def go_to(self, screen: Screen) -> None:
        self._backend.stop_reading()
        self.current = screen
        self._stack.setCurrentWidget(screen)
        self.area.ensureVisible(0, 0)
        self.sidebar.mark_current(screen.title)
        self.first_focus = screen
        screen.setFocus()
        self.screen_changed.emit()
        self.refresh()
        paint_once_settled(screen)

    def go_to_title(self, title: str) -> None:
        if title in (ReviewScreen.title, _FOLLOW_UP):
            self.review.resume(following_up=title == _FOLLOW_UP)
            self.go_to(self.review)
        else:
            self.go_to(self.screen_of(next(each for each in SCREENS if each.title == title)))

    def refresh(self) -> None:
        workspace = self._backend.workspace
        self.sidebar.show_backlog(workspace.review.queue.length())
        self.match_prompt.setVisible(workspace.matcher.is_due())
        self.current.refresh()

    def view_state(self) -> ViewState:
        return ViewState(self.current.title, self.review.place(), self.records.arrangement())

    def return_to(self, state: ViewState) -> None:
        """Go back to where the steward was. Call it before the screens are first shown."""
        self.current = next((self.screen_of(each) for each in SCREENS if each.title == state.screen), self.current)
        self.review.return_to(state.review)
        self.records.arrange(state.table)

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

    def undo(self, action: int, reason: str = "") -> None:
        def ask_why(error: StewardError) -> bool:
            if not isinstance(error, ReasonNeededError):
                return False
            message = (
                "Undoing this lifts an opt-out, so they could be contacted again. "
                "Give the reason, which is kept in the history."
            )
            ask_for_text(self, "Lift an opt-out?", message, "Reason", "Undo", lambda why: self.undo(action, why))
            return True

        target = self._action(action)
        if target.type == ActionType.IMPORT:
            self._ask_to_undo_import(target)
        elif Trait.MANY_ITEMS in target.type.traits:
            self._switch_many("Undoing", target, HistoryService.undo)
        else:
            self._backend.write(
                target.type.slow_label and f"Undoing {target.type.slow_label}",
                lambda workspace, progress: workspace.history.undo(action, reason, progress),
                partial(self._show_switched, action),
                ask_why,
            )

    def redo(self, action: int) -> None:
        target = self._action(action)
        if target.type == ActionType.IMPORT or Trait.MANY_ITEMS in target.type.traits:
            self._switch_many("Redoing", target, HistoryService.redo)
        else:
            shown = partial(self._show_switched, action)
            title = target.type.slow_label and f"Redoing {target.type.slow_label}"
            self._backend.write(title, lambda workspace, progress: workspace.history.redo(action, progress), shown)

    def _action(self, number: int) -> Action:
        workspace = self._backend.workspace
        return workspace.history.actions(1, workspace.revision() - number)[0]

    def _ask_to_undo_import(self, target: Action) -> None:
        dialog = Dialog(self, "Undo this import?", "Undo the import")
        effect = (
            "The records that it added leave the workspace, and those that it changed go back to what they were. "
            "Any opt-outs that it brought still hold. You can redo it until its source is imported again."
        )
        dialog.lay_out(Label(shortened(target.summary, 600), wrap=True), advice(effect), width=540)
        dialog.ask_cautiously(lambda: self._switch_many("Undoing", target, HistoryService.undo))

    def _switch_many(self, verb: str, target: Action, switch: Callable[..., Outcome]) -> None:
        """Undo or redo an action on many records. The screen stays, since there is no one item to return to."""

        def done(outcome: Outcome) -> None:
            if target.type == ActionType.IMPORT:
                self.sources.report.show_advice()
            self._backend.said.emit(outcome.message, target.id)

        title = f"{verb} {target.type.slow_label}"
        self._backend.write(title, lambda workspace, step: switch(workspace.history, target.id, progress=step), done)

    def _show_switched(self, action: int, outcome: Outcome) -> None:
        """Show what was undone or redone: in the queue if it is open again, else under Records."""
        self._backend.said.emit(outcome.message, action)
        is_at_table = isinstance(self.current, RecordsScreen) and not self.current.desk.is_open
        if is_at_table and self._action(action).type in _SEEN_IN_THE_TABLE:
            return
        records = self._backend.workspace.history.records_of(action)
        if records and isinstance(self.current, RecordsScreen):
            self._show_in_records(records)
        elif records and isinstance(self.current, ReviewScreen) and self.current.keep_in_view(records):
            self.go_to(self.current)
        elif records and not isinstance(self.current, HistoryScreen):
            self._show_in_review(records)

    def _show_in_review(self, records: list[int]) -> None:
        if not records:
            self.review.show_duplicates()
            self.go_to(self.review)
        elif self.review.reveal(records):
            self.go_to(self.review)
        else:
            self._show_in_records(records)

    def _show_queue(self, name: str) -> None:
        self.review.switch_to(name)
        self.go_to(self.review)

    def _list_all_entities(self) -> None:
        self.records.list_all()
        self.go_to(self.records)

    def _show_in_records(self, records: list[int]) -> None:
        self.records.reveal(records)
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

    def _prepare_export(self, what: str, options: dict[str, Any]) -> None:
        self.export.prepare(what, options)
        self.go_to(self.export)

    def _list_entities(self, title: str, entity_ids: list[str]) -> None:
        self.records.list_only(title, entity_ids)
        self.go_to(self.records)
