"""The ways from one screen to another."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from steward.gui.backend import Backend
from steward.gui.screens.history.screen import HistoryScreen
from steward.gui.screens.records.screen import RecordsScreen
from steward.gui.screens.review.links import Links
from steward.gui.screens.review.screen import ReviewScreen
from steward.gui.screens.sources.connecting.pulling import SignInDialog
from steward.gui.team.who_has_what import WhoHasWhat
from steward.gui.window.workspace_page import WorkspacePage
from steward.model.actions import Action, ActionType
from steward.model.kinds import load_kind
from steward.model.records import anchor_of, entity_id
from steward.support.wording import joined
from steward.workspace.connectors import Credential
from steward.workspace.exchange import HandOut

_SEEN_IN_THE_TABLE = (ActionType.EDIT, ActionType.UNLOCK, ActionType.SUPPRESS)


class Router(QObject):
    """Shows, on the right screen and under the right kind, what a screen asks for or an undo has changed."""

    def __init__(self, page: WorkspacePage, backend: Backend) -> None:
        super().__init__(page)
        self._page, self._backend = page, backend
        page.undoing.switched.connect(self._show_switched)
        page.undoing.import_switched.connect(lambda: page.sources.report.show_advice())
        routes = page.routes
        routes.kind.connect(page.work_on)
        routes.match.connect(page.match)
        routes.matched.connect(page.show_run)
        routes.review.connect(self._show_in_review)
        routes.queue.connect(self._show_queue)
        routes.sources.connect(lambda: page.go_to(page.sources))
        routes.all_entities.connect(self._list_all_entities)
        routes.records.connect(self._show_in_records)
        routes.entity_list.connect(self._list_entities)
        routes.export.connect(lambda: page.go_to(page.export))
        routes.export_of.connect(self._prepare_export)
        routes.push.connect(self._show_push)
        routes.sign_in.connect(self._sign_in)
        routes.entries.connect(self._show_entries)
        routes.consent.connect(self._show_consent)
        routes.load_list.connect(self._load_list)
        routes.run_again.connect(page.run_again)
        routes.who_has_what.connect(lambda: WhoHasWhat(page, backend, self._show_held).open())
        routes.undo.connect(page.undoing.undo)
        routes.redo.connect(page.undoing.redo)

    def _show_switched(self, action: Action) -> None:
        """Show what was undone or redone: in the queue if it is open again, else under Records."""
        if isinstance(self._page.current, HistoryScreen):
            return
        records = self._backend.workspace.history.records_of(action.id)
        # The queue of links is the same under every kind.
        is_at_links = isinstance(self._page.current, ReviewScreen) and isinstance(self._page.current.queue, Links)
        if is_at_links and self._page.review.keep_in_view(records):
            self._page.go_to(self._page.review)
            return
        records = self._page.turn_to_kind_of(records)
        is_at_table = isinstance(self._page.current, RecordsScreen) and not self._page.current.desk.is_open
        if is_at_table and action.type in _SEEN_IN_THE_TABLE:
            return
        if records and isinstance(self._page.current, RecordsScreen):
            self._show_in_records(records)
        elif records and isinstance(self._page.current, ReviewScreen) and self._page.current.keep_in_view(records):
            self._page.go_to(self._page.current)
        elif records:
            self._show_in_review(records)

    def _show_in_review(self, records: list[int]) -> None:
        if not records:
            self._page.review.show_duplicates()
            self._page.go_to(self._page.review)
        elif (records := self._page.turn_to_kind_of(records)) and self._page.review.reveal(records):
            self._page.go_to(self._page.review)
        elif records:
            self._show_in_records(records)

    def _show_queue(self, name: str) -> None:
        self._page.review.switch_to(name)
        self._page.go_to(self._page.review)

    def _show_held(self, hand_out: HandOut) -> None:
        """Show what a recipient holds: their items of this kind or another, or else their questions."""
        holders = self._backend.workspace.exchange.holders(None)
        theirs = [item for item, each in holders.items() if any(one.hand_out == hand_out.id for one in each)]
        self._show_queue("duplicates" if self._page.turn_to_kind_of(theirs) else "links")
        (self._page.review.duplicates if theirs else self._page.review.links).show_held_by(hand_out.to)

    def _list_all_entities(self) -> None:
        self._page.records.list_all()
        self._page.go_to(self._page.records)

    def _show_in_records(self, records: list[int]) -> None:
        if (own := self._page.turn_to_kind_of(records)) or not records:
            self._page.records.reveal(own)
            self._page.go_to(self._page.records)

    def _show_entries(self, entries: list[int]) -> None:
        if not entries:  # what holds them back is read from their cells, and is on no list
            self._show_consent()
            return
        self._page.suppression.reveal(entries)
        self._page.go_to(self._page.suppression)

    def _show_consent(self) -> None:
        self._page.suppression.tabs.setCurrentWidget(self._page.suppression.consent)
        self._page.go_to(self._page.suppression)

    def _load_list(self) -> None:
        self._page.suppression.tabs.setCurrentWidget(self._page.suppression.lists)
        self._page.go_to(self._page.suppression)
        self._page.suppression.choose_list()

    def _show_push(self, source: str) -> None:
        self._page.export.turn_to_push(source)
        self._page.go_to(self._page.export)

    def _sign_in(self, source: str, why: str, then: Callable[[Credential | None], object]) -> None:
        feed = next(each for each in self._backend.workspace.connectors.crm.feeds() if each.source == source)
        SignInDialog(self._page.current, feed, then, why)

    def _prepare_export(self, what: str, options: dict[str, Any]) -> None:
        self._page.export.prepare(what, options)
        self._page.go_to(self._page.export)

    def _list_entities(self, title: str, entity_ids: list[str]) -> None:
        anchors = list(filter(None, map(anchor_of, entity_ids)))
        own, shown = self._page.turn_to_kind_of(anchors), self._backend.kind
        by_kind = self._backend.workspace.entities.by_kind(anchors)
        others = {
            kind: each for kind, each in by_kind.items() if kind != shown and kind in self._page.sidebar.kinds.held
        }
        for kind, listed in (*others.items(), (shown, own)):
            self._page.turn_to(kind)
            self._page.records.list_only(title, list(map(entity_id, listed)))
        self._page.go_to(self._page.records)
        if others:
            more = [f"{len(each):,} among the {load_kind(kind).plural}" for kind, each in others.items()]
            self._backend.said.emit(f"Switch to see the rest: {joined(more)}.", 0)
