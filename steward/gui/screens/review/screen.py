from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.screens.review.chooser import QueueChooser
from steward.gui.screens.review.duplicates import Duplicates
from steward.gui.screens.review.filtering import USUAL_ORDER
from steward.gui.screens.review.flagged import Flagged
from steward.gui.screens.review.follow_up import FOLLOW_UPS, FollowUp
from steward.gui.screens.review.links import Links
from steward.gui.screens.review.patterns import Patterns
from steward.gui.screens.review.queue import Queue
from steward.gui.screens.review.second_approval import SecondApproval
from steward.gui.screens.review.spot_check import SpotCheck
from steward.gui.shared.screen import Routes
from steward.gui.widgets.layouts import column, framed, row
from steward.gui.widgets.menus import menu_button
from steward.gui.widgets.paged_list import FIRST_IDS
from steward.gui.widgets.timers import timer
from steward.workspace.review import QUEUE_ORDERS, QueueFilter

_LOOK_AHEAD_MS = 100


@dataclass(frozen=True)
class Place:
    """Where a steward was under Review."""

    queue: str
    row: int
    """The selected one, or 0."""
    check: int
    """The check of a pattern that was in view, or 0."""
    order: str
    only: QueueFilter


class ReviewScreen(ComparisonScreen):
    """The screen for working through a queue, one row at a time."""

    title = "Review"

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes, "Items to review", "Search the queue")
        self._go_to: Sequence[int] | None = None
        """The rows to select at the next refresh, the most wanted first. None stays in place."""
        self._next: list[int] = []
        """The rows that followed the one in view before it was edited, which may have moved it in the order."""
        self.duplicates, self.patterns = Duplicates(self), Patterns(self)
        follow_ups = [FollowUp(self, name) for name in FOLLOW_UPS]
        self.links = Links(self)
        queues = [
            self.duplicates,
            self.patterns,
            self.links,
            Flagged(self),
            SecondApproval(self),
            SpotCheck(self),
            *follow_ups,
        ]
        self._queues = {each.name: each for each in queues}
        self.queue: Queue = self.duplicates
        self._last: dict[bool, Queue] = {False: self.duplicates, True: follow_ups[0]}
        """The queue that was last in view, among the lists to follow up and among the others."""
        self._left_at: dict[Queue, list[int]] = {}
        self.chooser, self.more = QueueChooser(backend, queues), menu_button("More", lambda: self.queue.menu())
        self.more.setProperty("role", "link")
        self.more.setAccessibleName("More for this queue")
        self.search.setPlaceholderText("Search")
        self._tools = framed(row((self.search, 1), self.more, spacing=4))
        head = column(self.chooser, self._tools, *(each.notes for each in queues), spacing=6, margins=8)
        self.lay_out_pane(head, (self.list, 1), *(each.foot for each in follow_ups))
        for each in queues:
            each.restarted.connect(self._start_over)
            each.arrived.connect(self.refresh)
        self.chooser.chosen.connect(self._follow_chooser)
        self.search.settled.connect(self._start_over)
        self.list.moved.connect(self._follow_list)
        self.comparison.settled.connect(self._move_on)
        self.links.page.answered.connect(self._move_on)
        self._look_ahead = timer(self, _LOOK_AHEAD_MS, self._prepare_next)

    def refresh(self) -> None:
        queue, focus = self.queue, self.window().focusWidget()
        follows_work = focus is not None and self._is_passing(focus)
        self.chooser.show_queue(queue)
        self._tools.setVisible(queue.is_searchable)
        for each in self._queues.values():
            if each is not queue:
                each.hide()
        self._next = (self._next or self._following()) if self._go_to is None else []
        wanted, self._go_to = self._in_place() if self._go_to is None else self._go_to, None
        queue.fill(wanted)
        if not self.list.ids and queue.count() is None:
            self._go_to = wanted or None  # for when its rows have been read
        self.chooser.show_counts([queue])
        self._show_selected()
        self.first_focus = queue.first_focus
        if follows_work:
            self.first_focus.setFocus()

    def switch_to(self, name: str) -> None:
        """Prepare to show a queue whole, from its start."""
        self._switch(self._queues[name], ())
        self.search.clear()
        if self.queue is self.duplicates:
            self.duplicates.drop_filters()
        elif self.queue is self.patterns:
            self.patterns.checking = 0
        elif self.queue is self.links:
            self.links.holder = None

    def resume(self, following_up: bool) -> None:
        """Prepare to show the last of the lists to follow up, or the last of the other queues."""
        if self._last[following_up] is not self.queue:
            self._switch(self._last[following_up])

    def show_duplicates(self) -> None:
        """Prepare to show the review items, where they were left."""
        if self.queue is not self.duplicates:
            self._switch(self.duplicates)

    def reveal(self, records: list[int]) -> bool:
        """Prepare to show the open item that holds one of the records. Return whether there is one."""
        if items := self.duplicates.rows_of(records):
            self._switch(self.duplicates, items)
        return bool(items)

    def keep_in_view(self, records: list[int]) -> bool:
        """Prepare to show the records in the present queue, after an undo or a redo. Return whether they belong."""
        if rows := self.queue.rows_of(records):
            self._go_to = rows
        return bool(rows)

    def place(self) -> Place:
        selected = next(iter(self._go_to or self.list.selected_ids()), 0)
        return Place(self.queue.name, selected, self.patterns.checking, self.duplicates.order, self.duplicates.only)

    def return_to(self, place: Place) -> None:
        self._switch(self._queues.get(place.queue, self.duplicates), [place.row])
        self.patterns.checking, self.duplicates.only = place.check, place.only
        self.duplicates.order = place.order if place.order in QUEUE_ORDERS else USUAL_ORDER

    def decision_actions(self) -> list[QAction]:
        return [*super().decision_actions(), *self.duplicates.bulk]

    def _switch(self, queue: Queue, go_to: Sequence[int] | None = None) -> None:
        """Prepare to show a queue, at one of some rows or else where it was left."""
        self._left_at[self.queue] = [*(self._go_to or self.list.selected_ids())]
        if queue is not self.queue:
            self.search.clear()
        self.queue = self._last[isinstance(queue, FollowUp)] = queue
        self._go_to = self._left_at.get(queue, ()) if go_to is None else go_to

    def _follow_chooser(self) -> None:
        self.backend.stop_reading()
        self._switch(self._queues[self.chooser.value])
        self.list.setFocus()
        self.refresh()

    def _is_passing(self, focus: QWidget) -> bool:
        """Return whether a widget has the keyboard only for as long as the queue shows what it does now."""
        return focus in (self, self.list) or any(
            each.isAncestorOf(focus) for each in (self.empty, self.patterns.page, self.patterns.notes)
        )

    def _in_place(self) -> list[int]:
        """Return the row in view, under whichever id it has now, and then those after it."""
        if self.comparison.view is None:
            return []
        now = [each.entity.item for each in self.workspace.entities.remaining([self.comparison.view.records[0].id])]
        return [*self.list.selected_ids(), *filter(None, now), *self._following()]

    def _following(self) -> list[int]:
        after = self.list.currentIndex().row() + 1
        return self.list.ids[after : after + FIRST_IDS]

    def _prepare_next(self) -> None:
        """Warm the caches for the next item. It is read afresh in its turn, and any error is told then."""
        if self.isVisible() and not self.backend.writing and (following := self._following()):
            with suppress(Exception):
                if view := self.workspace.browse.review_item(following[0]):
                    self.comparison.prepare_for(view)

    def _move_on(self) -> None:
        self._go_to = [each for each in self._next if each not in self.list.selected_ids()] or self._following()

    def _follow_list(self) -> None:
        self._next = []
        self._show_selected()

    def _start_over(self) -> None:
        self._go_to = ()
        self.refresh()

    def _show_selected(self) -> None:
        if selected := self.list.selected_ids():
            self.queue.show_row(selected[0])
            if self.queue in (self.duplicates, self.patterns):
                self._look_ahead.start()
        elif self.workspace.browse.count() or self.backend.in_hand_out:
            self.queue.show_without_row()
        else:
            self.show_no_records()
