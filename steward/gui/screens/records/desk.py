"""Some of the table's rows side by side, with the others listed beside them."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView

from steward.gui.comparison.panel import Purpose
from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.comparison.wording import status_of
from steward.gui.screens.records.feed import Shown, TableFeed
from steward.gui.screens.records.wording import NOTHING_FOUND, query_in_words
from steward.gui.widgets.controls import Choice, button, policy_options
from steward.gui.widgets.layouts import column, framed
from steward.gui.widgets.paged_list import FIRST_IDS, ListRow
from steward.gui.widgets.text import ElidedLabel, Label, shortened, tooltip
from steward.model.entities import shown_status
from steward.rules.filters import SEARCH
from steward.support.wording import counted

MOST_SIDE_BY_SIDE = 30


class Desk(QObject):
    """Fills a screen's list from the table's rows, and its comparison from the list. `pane` holds its controls."""

    left = Signal()
    """The steward asked for the table."""
    moved = Signal()
    """Other entities, or none, are side by side."""

    def __init__(self, screen: ComparisonScreen, feed: TableFeed) -> None:
        super().__init__(screen)
        self._screen, self._feed, self._list = screen, feed, screen.list
        self.is_open = False
        self._pinned: list[int] = []
        self._go_to: list[int] | None = None
        """The records whose entities to select next. None stays in place, and none is the first row."""
        self._position = 0
        self._listed: Shown | None = None
        self._query = feed.query
        self.policy, self.count = Choice("Merge policy to view under"), ElidedLabel(role="muted")
        self._narrowed = Label(role="info", wrap=True)
        self._pin_button = button("", self.toggle_pin)
        self._pin_button.setToolTip(tooltip("Keeps these in view while you search for others to compare them with."))
        self._to_review = button(
            "Open its review item", lambda: screen.routes.review.emit(self._list.selected_ids()), "link"
        )
        back = button("←  Back to the table (Esc)", self.left.emit)
        back.setAccessibleName("Back to the table (Esc)")
        head = column(
            back,
            self.policy,
            self._pin_button,
            self._narrowed,
            self.count,
            self._to_review,
            spacing=6,
            margins=(12, 0, 12, 8),
        )
        self.pane = framed(column(head, (self._list, 1), spacing=0))
        self._list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._list.installEventFilter(self)
        self._list.moved.connect(self._show_selected)
        self.policy.chosen.connect(self._show_selected)
        self.policy.chosen.connect(self._list.setFocus)
        screen.comparison.settled.connect(self._unpin)
        feed.asked.connect(self._follow_query)
        feed.arrived.connect(self._follow_rows)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress and event.key() == Qt.Key.Key_Escape:
            self.left.emit()
            return True
        return False

    def open(self, records: list[int], position: int = 0) -> None:
        """Prepare to show some records' entities, which are near a position in the table. `refresh` shows them."""
        self.is_open, self._go_to, self._position, self._pinned = True, records, position, []

    def close(self) -> None:
        self.is_open, self._pinned, self._listed = False, [], None
        self._screen.comparison.clear()
        self._list.fill([], self._entries)

    def refresh(self) -> None:
        workspace = self._screen.workspace
        policies = workspace.rules().policies
        self.policy.set_options(policy_options(policies), self.policy.value)
        self.policy.setVisible(bool(policies))
        self._pinned = self._entities_of(self._pinned)
        self._fill()
        self._show_selected()

    def toggle_pin(self) -> None:
        self._pinned = [] if self._pinned else self._list.selected_ids()[:MOST_SIDE_BY_SIDE]
        self._show_selected()
        if self._pinned:
            self._screen.search.setFocus()
            self._screen.search.selectAll()

    def _unpin(self) -> None:
        self._pinned = []

    def _follow_query(self) -> None:
        before, self._query = self._query, self._feed.query
        parts = query_in_words(self._query.filtering(SEARCH, None), self._feed.fields)
        self._narrowed.say(shortened("; ".join(parts.values()), 120))
        if self.is_open and not self._query.has_rows_of(before) and not self._go_to:
            # A key that follows a search is meant for whom it finds, not for those still on the desk.
            self._go_to, self._position = [], 0
            self._screen.comparison.clear()

    def _follow_rows(self) -> None:
        shown, listed = self._feed.shown, self._listed
        if not (self.is_open and shown and self._feed.is_answered):
            return
        if self._go_to is None and listed and shown.view.has_rows_of(listed.view):
            return
        before = self._list.selected_ids()
        self._fill()
        if self._screen.comparison.view is None or before != self._list.selected_ids():
            self._show_selected()

    def _fill(self) -> None:
        self._listed = shown = self._feed.shown if self._feed.is_answered else None
        position = max(self._list.currentIndex().row(), 0) if self._go_to is None else self._position
        wanted = self._entities_of(self._records_selected() if self._go_to is None else self._go_to)
        self._go_to = None if shown or wanted else []
        ids = shown.view.entities(position + FIRST_IDS) if shown else []
        # The table may be from before a merge or an erasure, and its next rows are the ones that a key would reach.
        near = ids[position : position + 2] + ids[:1]
        gone = set(near).difference(self._entities_of(near))
        ids = [key for key in ids if key not in gone] if gone else ids
        # What was just worked on stays in view, even if it no longer passes the filter.
        ids[position:position] = [key for key in wanted if key not in ids]
        goes_on = shown and len(shown.view) > position + FIRST_IDS
        self._list.fill(ids, self._entries, wanted, shown.view.entities if shown and goes_on else None)

    def _entities_of(self, records: list[int]) -> list[int]:
        found = self._screen.workspace.entities.remaining(records[: MOST_SIDE_BY_SIDE * 100])
        return [each.entity.id for each in found][:MOST_SIDE_BY_SIDE]

    def _records_selected(self) -> list[int]:
        """Return all the selected entities' records, so that after a split every part is still selected."""
        selected, view = self._list.selected_ids()[:MOST_SIDE_BY_SIDE], self._screen.comparison.view
        shown = [each.entity for each in view.entities] if view else []
        return [*selected, *(record for entity in shown if entity.id in selected for record in entity.members)]

    def _entries(self, ids: Sequence[int]) -> dict[int, ListRow]:
        workspace = self._screen.workspace
        held = workspace.review.second.held(ids)
        return {
            each.entity.id: ListRow(each.label, "", f"{counted(len(each.records), 'record')} · {status}")
            for each in workspace.entities.remaining(ids)
            for status in [status_of(each, shown_status(each.status, each.entity.id in held))]
        }

    def _show_selected(self) -> None:
        screen, selected = self._screen, self._list.selected_ids()
        refs = list(dict.fromkeys([*self._pinned, *selected]))
        self._pin_button.setText(
            f"Stop comparing with {len(self._pinned)} (K)" if self._pinned else "Compare with another (K)"
        )
        self._pin_button.setEnabled(bool(refs))
        if len(refs) > MOST_SIDE_BY_SIDE:
            screen.show_empty("Too many to compare", f"Select up to {MOST_SIDE_BY_SIDE} to see them side by side.")
        elif refs := self._entities_of(refs):
            policy = self.policy.value
            screen.show_comparison(screen.workspace.browse.cluster(refs, policy), Purpose.RECORDS, policy)
        elif self._list.ids:
            screen.show_empty(
                "Choose from the list", "Hold Ctrl or Shift to select several, and compare or merge them."
            )
        elif not screen.workspace.browse.count():
            screen.show_no_records()
        elif self._listed:
            screen.show_empty(*NOTHING_FOUND, ("Show all", self._feed.clear_filters))
        else:
            screen.show_empty("", "Reading the table…")
        entities = screen.comparison.view.entities if screen.comparison.view else []
        self._to_review.setEnabled(any(each.entity.item for each in entities if each.entity.id in selected))
        self.moved.emit()
