"""The side panel of facets and segments."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.screens.records.feed import TableFeed
from steward.gui.screens.records.filters.card import FacetCard
from steward.gui.screens.records.filters.column import ColumnCard
from steward.gui.screens.records.filters.health import HealthCard
from steward.gui.screens.records.filters.segments import SegmentList
from steward.gui.shared.screen import Routes
from steward.gui.widgets.layouts import STRETCH, column, scrolled
from steward.gui.widgets.menus import Entry, Groups, menu_button, pop_up
from steward.rules.filters import HEALTH, OF_THE_ACCOUNT, TABLE_COLUMNS


class FilterPane(QWidget):
    """A card for each of the query's facets, the newest first, above the segments."""

    def __init__(self, backend: Backend, routes: Routes, feed: TableFeed) -> None:
        super().__init__()
        self._backend, self._feed = backend, feed
        self.cards: dict[str, FacetCard] = {}
        self._add = menu_button("Add filter", self._columns)
        self.segments, self._stack = SegmentList(backend, routes, feed), column(spacing=0)
        self._area = scrolled("Filters", column(self._stack, STRETCH, spacing=0))
        self._area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(column(self._add, margins=(12, 0, 12, 10)), (self._area, 1), self.segments, spacing=0))
        feed.asked.connect(self._show_cards)
        feed.arrived.connect(self._show_cards)

    def refresh(self) -> None:
        self.segments.refresh()

    def add(self, name: str) -> None:
        """Show a column's facet at the top, and give it the keyboard."""
        self._feed.add_facet(name)
        self._show_cards()
        self._area.verticalScrollBar().setValue(0)
        self.cards[name].first_focus.setFocus()

    def _columns(self) -> Groups:
        entries = {name: Entry(each.label, partial(self.add, name)) for name, each in self._feed.fields.items()}
        of_accounts = [entries.pop(name) for name in self._feed.fields if name.startswith(OF_THE_ACCOUNT)]
        below = self._add.mapToGlobal(self._add.rect().bottomLeft())
        more = Entry("Their account…", partial(pop_up, self._add, "Their account", [of_accounts], below))
        own = (
            [each for name, each in entries.items() if (name in TABLE_COLUMNS) == is_own] for is_own in (True, False)
        )
        return [[more] if of_accounts else [], *own]

    def _show_cards(self) -> None:
        feed = self._feed
        names = [name for name in feed.query.facets if name in feed.fields]
        if names != list(self.cards):
            self._arrange(names)
        for card in self.cards.values():
            card.refresh()

    def _arrange(self, names: list[str]) -> None:
        for name, card in self.cards.items():
            self._stack.removeWidget(card)
            if name not in names:
                card.hide()
                card.deleteLater()
        self.cards = {name: self.cards.get(name) or self._card(name) for name in names}
        before: QWidget = self._area
        for card in self.cards.values():
            self._stack.addWidget(card)
            for control in card.controls():
                QWidget.setTabOrder(before, control)
                before = control

    def _card(self, name: str) -> FacetCard:
        return (HealthCard if name == HEALTH else ColumnCard)(self._backend, self._feed, self._feed.fields[name])
