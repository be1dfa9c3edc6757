from collections.abc import Sequence
from contextlib import suppress

from PySide6.QtGui import QAction

from steward.gui.backend import Backend
from steward.gui.comparison.panel import Purpose
from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.comparison.wording import likelihood
from steward.gui.screens.review.bulk import offer_bulk
from steward.gui.screens.review.filtering import FilterDialog, in_words
from steward.gui.screens.review.spot_check import SpotCheckPanel
from steward.gui.shared.screen import Routes
from steward.gui.widgets.controls import Choice, action, button
from steward.gui.widgets.layouts import STRETCH, column, framed, row
from steward.gui.widgets.paged_list import FIRST_IDS, ListRow
from steward.gui.widgets.text import Label
from steward.gui.widgets.timers import timer
from steward.model.entities import Status
from steward.support.wording import counted
from steward.workspace.review import QUEUE_ORDERS, QueueFilter

_ORDER_NAMES = {"useful": "Most useful first", "reason": "By reason", "source": "By source", "name": "By name"}
_LOOK_AHEAD_MS = 100


class ReviewScreen(ComparisonScreen):
    """The screen for working through the queue, or through a spot check, one item at a time."""

    title = "Review"

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes, "Items to review", "Search the queue")
        self._is_checking, self.only = False, QueueFilter()
        self._go_to: Sequence[int] | None = None
        """The items to select at the next refresh, the most wanted first. None stays in place."""
        orders = ((each, _ORDER_NAMES.get(each, f"{each.capitalize()} first")) for each in QUEUE_ORDERS)
        self.order, self.spot_check = Choice("Order of the queue", orders), SpotCheckPanel(backend)
        self.to_queue = button("Queue", lambda: self._switch(checking=False))
        self.to_spot_check = button("Spot check", lambda: self._switch(checking=True))
        for each in (self.to_queue, self.to_spot_check):
            each.setCheckable(True)
        self._bulk = [
            action(self, "Bulk accept…", lambda: offer_bulk(self, backend, self._find(), accept=True)),
            action(self, "Bulk reject…", lambda: offer_bulk(self, backend, self._find(), accept=False)),
        ]
        self._bulk_links = [button(each.text(), each.trigger, "link") for each in self._bulk]
        self._count, self._filter_words = Label(role="muted"), Label(role="info", wrap=True)
        self._clear = button("Clear", self._show_all, "link")
        narrowing = row((self._count, 1), self._clear, button("Filter…", self._ask_for_filter, "link"), spacing=6)
        bulk = row(self._bulk_links[0], STRETCH, self._bulk_links[1], spacing=0)
        self._count.setIndent(3)
        self._queue_tools = framed(column(self.search, self.order, narrowing, self._filter_words, bulk, spacing=6))
        self.lay_out(row(self.to_queue, self.to_spot_check, spacing=6), self._queue_tools, self.spot_check)
        self.search.settled.connect(self._start_over)
        self.order.chosen.connect(self._start_over)
        self.order.chosen.connect(self.list.setFocus)
        self.list.moved.connect(self._show_selected)
        self.list.entries.rowsInserted.connect(self._describe_queue)
        self.comparison.settled.connect(self._move_on)
        self._look_ahead = timer(self, _LOOK_AHEAD_MS, self._prepare_next)

    def refresh(self) -> None:
        self.to_queue.setChecked(not self._is_checking)
        self.to_spot_check.setChecked(self._is_checking)
        self.spot_check.setVisible(self._is_checking)
        self._queue_tools.setVisible(not self._is_checking)
        wanted, self._go_to = self._in_place() if self._go_to is None else self._go_to, None
        if self._is_checking:
            ids = self.spot_check.refresh()
            self.list.fill(ids, self.spot_check.entries, _first_among(ids, wanted))
        else:
            self._fill_queue(wanted)
        self._describe_queue()
        self._show_selected()

    def reveal(self, records: list[int]) -> bool:
        """Prepare to show the open item that holds one of the records. Return whether there is one."""
        if self._is_checking:
            sampled = [
                each[0] for each in self.workspace.review.spot_checks.latest().open if not set(each).isdisjoint(records)
            ]
            if sampled:
                self._go_to = sampled
                return True
        items = [each.entity.item for each in self.workspace.entities.get(records) if each.entity.item]
        if items:
            self._is_checking, self._go_to = False, items
            if items[0] not in self.workspace.review.queue.ids(self.search.text(), only=self.only):
                self._drop_filters()
        return bool(items)

    def start_afresh(self, checking: bool) -> None:
        """Prepare to show the whole queue, or the spot check."""
        self._is_checking, self._go_to = checking, ()
        self._drop_filters()

    def selection(self) -> tuple[bool, int]:
        """Return whether the spot check is showing, and the item that is selected or about to be, or 0."""
        return self._is_checking, next(iter(self._go_to or self.list.selected_ids()), 0)

    def return_to(self, checking: bool, item: int) -> None:
        self._is_checking, self._go_to = checking, [item]

    def decision_actions(self) -> list[QAction]:
        return [*super().decision_actions(), *self._bulk]

    def _find(self, limit: int | None = None) -> list[int]:
        return self.workspace.review.queue.ids(self.search.text(), self.order.value, self.only, limit)

    def _fill_queue(self, wanted: Sequence[int]) -> None:
        """List the queue only as far as the item to select, and somewhat beyond."""
        limit = FIRST_IDS + (max(self.list.currentIndex().row(), 0) if wanted else 0)
        ids = self._find(limit)
        if len(ids) == limit and wanted and wanted[0] not in ids and self.workspace.review.queue.rows(wanted[:1]):
            ids, limit = self._find(), 0
        self.list.fill(ids, self._entries, _first_among(ids, wanted), self._find if len(ids) == limit else None)

    def _describe_queue(self) -> None:
        is_narrowed = bool(self.search.text()) or self.only != QueueFilter()
        shown, left = len(self.list.ids), self.workspace.review.queue.length()
        if not is_narrowed:
            self._count.setText(counted(left, "item"))
        elif not self.list.entries.canFetchMore():
            self._count.setText(f"{shown:,} of {left:,}")
        else:
            # Counting a common word's items means reading them all, which would hold up every key.
            self._count.setText(
                f"{shown:,}+ of {left:,}" if self.search.text() else f"{len(self._find()):,} of {left:,}"
            )
        self._filter_words.say(in_words(self.only))
        self._clear.setVisible(is_narrowed)
        for command, link in zip(self._bulk, self._bulk_links, strict=True):
            command.setEnabled(shown > 0 and not self._is_checking)
            link.setEnabled(command.isEnabled())

    def _ask_for_filter(self) -> None:
        dialog = FilterDialog(self, self.workspace, self.search.text(), self.only)
        dialog.ask(lambda: self._narrow(dialog.chosen()))

    def _narrow(self, only: QueueFilter) -> None:
        self.only = only
        self._start_over()
        self.list.setFocus()

    def _drop_filters(self) -> None:
        self.only = QueueFilter()
        self.search.clear()

    def _in_place(self) -> list[int]:
        """Return the item in view, under whichever id it has now, and then those after it."""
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
        self._go_to = self._following()

    def _start_over(self) -> None:
        self._go_to = ()
        self.refresh()

    def _switch(self, checking: bool) -> None:
        self._is_checking = checking
        self._start_over()
        self.list.setFocus()

    def _show_all(self) -> None:
        self._drop_filters()
        self._start_over()

    def _entries(self, items: Sequence[int]) -> dict[int, ListRow]:
        rules = self.workspace.rules()
        return {
            key: ListRow(
                each.label,
                likelihood(each.item, rules),
                f"{'Later' if each.item.postponed else counted(each.item.records, 'record')} · {each.item.reason}",
            )
            for key, each in self.workspace.review.queue.rows(items).items()
        }

    def _show_selected(self) -> None:
        selected = self.list.selected_ids()
        if selected and self._is_checking:
            self.show_comparison(self.workspace.browse.cluster(selected), Purpose.SPOT_CHECK)
        elif selected and (view := self.workspace.browse.review_item(selected[0])):
            self.show_comparison(view, Purpose.REVIEW)
            self._look_ahead.start()
        elif self.list.ids:
            self.show_empty("Choose an item", "Select one in the list to see its records side by side.")
        else:
            self._show_why_empty()

    def _show_why_empty(self) -> None:
        workspace = self.workspace
        if not workspace.browse.count():
            self.show_no_records()
        elif self._is_checking:
            self.show_empty("Spot check", *self.spot_check.invitation(workspace.browse.count(Status.AUTO)))
        elif workspace.review.queue.length():
            advice = (
                "Try fewer words or a wider filter, or look under Records, which also has everything that is settled."
            )
            self.show_empty("No item matches", advice, ("Show the whole queue", self._show_all))
        elif self.workspace.matcher.is_due():
            advice = "Match the records, and any doubtful duplicates will wait for you here."
            self.show_empty("Nothing to review yet", advice, ("Match now", lambda: self.routes.match.emit(False)))
        else:
            self.show_empty(
                "Nothing left to review",
                "Every question is answered. Export the golden records, or first check some automatic merges.",
                ("Go to Export", self.routes.export.emit),
                ("Start a spot check", self.to_spot_check.click),
            )


def _first_among(ids: list[int], wanted: Sequence[int]) -> list[int]:
    return next(([key] for key in wanted if key in ids), [])
