from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QHideEvent, QKeyEvent

from steward.gui.backend import Backend
from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.screens.records.arrangement import Arrangement
from steward.gui.screens.records.desk import MOST_SIDE_BY_SIDE, Desk
from steward.gui.screens.records.erasure import offer_erasure
from steward.gui.screens.records.feed import TableFeed
from steward.gui.screens.records.filters.pane import FilterPane
from steward.gui.screens.records.query import Listed, Query
from steward.gui.screens.records.table.page import TablePage
from steward.gui.shared.exporting import save_export
from steward.gui.shared.screen import Routes
from steward.gui.widgets.controls import action, button
from steward.gui.widgets.layouts import column
from steward.gui.widgets.scrolling import Stack
from steward.model.records import anchor_of
from steward.rules.filters import SEARCH, STATUS, ColumnFilter
from steward.workspace.browse import ClusterView

_PANE_WIDTH = 256


class RecordsScreen(ComparisonScreen):
    """The whole list as a table, with its filters. Any of its rows can be opened side by side, on the desk."""

    title = "Records"

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes, backend.workspace.kind.plural.capitalize(), "Search by any value or id")
        self.feed = TableFeed(self, backend)
        self._searched = ""
        self.pin = action(self, "Keep in view to compare", self._toggle_pin, "K")
        self.save_all = action(self, "Save everything held…", self._save_everything)
        self.save_all.setVisible(not backend.in_hand_out)
        self.erase = action(self, "Erase…", self._erase)
        self.filters, self.desk = FilterPane(backend, routes, self.feed), Desk(self, self.feed)
        self.table = TablePage(backend, routes, self.feed, [self.pin, self.save_all, self.erase])
        self._links = {each: button(each.text(), each.trigger, "link") for each in (self.save_all, self.erase)}
        for link in self._links.values():
            self.comparison.links.addWidget(link)
        self._panes = Stack()
        self._panes.addWidget(self.filters)
        self._panes.addWidget(self.desk.pane)
        self.pages.addWidget(self.table)
        self.lay_out_pane(column(self.search, margins=(12, 12, 12, 8)), (self._panes, 1), width=_PANE_WIDTH)
        self.search.textChanged.connect(self._search_if_emptied)
        self.search.settled.connect(self._search)
        self.search.left.connect(self._focus_rows)
        self.feed.asked.connect(self._follow_query)
        self.feed.arrived.connect(self._follow_rows)
        self.table.opened.connect(self._open_desk)
        self.table.facet_wanted.connect(self.filters.add)
        self.table.grid.moved.connect(self._follow_rows)
        self.desk.left.connect(self._close_desk)
        self.desk.moved.connect(self._follow_rows)
        self._show_table()

    def refresh(self) -> None:
        self.feed.start()
        self.filters.refresh()
        self.table.refresh()
        if self.desk.is_open:
            self.desk.refresh()

    def reveal(self, records: list[int]) -> None:
        """Prepare to show the records' entities side by side."""
        self._show_desk(records, 0)

    def list_only(self, title: str, entity_ids: list[str]) -> None:
        self._show_table()
        self._ask_afresh(Listed(title, frozenset(filter(None, map(anchor_of, entity_ids)))))

    def list_all(self) -> None:
        self._show_table()
        self._ask_afresh(None)

    def arrangement(self) -> Arrangement:
        query, columns = self.feed.query, self.table.columns
        statuses = query.wanted[STATUS].values or [] if STATUS in query.wanted else []
        return Arrangement(columns.chosen, columns.widths, query.sort_by, query.descending, [*query.facets], statuses)

    def arrange(self, kept: Arrangement) -> None:
        """Arrange the table as it was left. Call it before the screen is first shown."""
        self.table.columns.chosen, self.table.columns.widths = kept.columns, kept.widths
        query = Query(sort_by=kept.sort_by, descending=kept.descending, facets=dict.fromkeys(kept.facets, ""))
        self.feed.ask(query.filtering(STATUS, ColumnFilter(values=kept.statuses) if kept.statuses else None))

    def decision_actions(self) -> list[QAction]:
        return [*super().decision_actions(), self.pin, self.save_all, self.erase]

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():  # a minimised window gets no refresh when it comes back
            self.feed.stop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # With the keyboard in the list, this is the Esc that has just sent it there from a text box.
        if event.key() == Qt.Key.Key_Escape and self.desk.is_open and not self.list.hasFocus():
            self._close_desk()
        else:
            super().keyPressEvent(event)

    def _ask_afresh(self, among: Listed | None) -> None:
        self.search.clear()
        self.feed.ask(replace(self.feed.query, wanted={}, among=among))

    def _search(self) -> None:
        self._searched = words = self.search.text().strip()
        self.feed.filter(SEARCH, ColumnFilter(words=words) if words else None)

    def _search_if_emptied(self, text: str) -> None:
        if not text:
            self._search()

    def _follow_query(self) -> None:
        if (words := self.feed.query.search) != self._searched:
            self._searched = words
            self.search.setText(words)
        self._follow_rows()

    def _follow_rows(self) -> None:
        self.desk.count.setText(self.table.count.text())
        view = self.comparison.view
        selected = len(view.entities) if view else 0 if self.desk.is_open else self.table.grid.selected_count()
        for command, link in self._links.items():
            command.setEnabled(selected == 1)
            link.setVisible(selected == 1 and command.isVisible())

    def _focus_rows(self) -> None:
        (self.list if self.desk.is_open else self.table.grid).setFocus()

    def _show_table(self) -> None:
        self.desk.close()
        self._panes.setCurrentWidget(self.filters)
        self.pages.setCurrentWidget(self.table)
        self.first_focus = self.table.grid

    def _show_desk(self, records: list[int], position: int) -> None:
        self.desk.open(records, position)
        self._panes.setCurrentWidget(self.desk.pane)
        self.first_focus = self.list

    def _open_desk(self) -> None:
        grid = self.table.grid
        if not self.feed.is_answered:
            self._show_desk([], 0)
        elif grid.selected_count() > MOST_SIDE_BY_SIDE:
            self.backend.said.emit(f"Select up to {MOST_SIDE_BY_SIDE} rows to see them side by side.", 0)
            return
        elif selected := grid.selected_entities():
            self._show_desk(selected, grid.selected_spans()[-1].stop - 1)
        else:
            return
        self.desk.refresh()
        self._focus_rows()

    def _close_desk(self) -> None:
        selected = self.list.selected_ids()[:MOST_SIDE_BY_SIDE]
        self._show_table()
        self.table.grid.go_to(selected)
        self._focus_rows()
        self._follow_rows()

    def _toggle_pin(self) -> None:
        if not self.desk.is_open:
            self._open_desk()
        if self.desk.is_open:
            self.desk.toggle_pin()

    def _one_in_view(self) -> ClusterView | None:
        if self.desk.is_open:
            return self.comparison.view
        return self.table.editor.seen_at_cursor()

    def _save_everything(self) -> None:
        if view := self._one_in_view():
            # By id, so that the name is in no file name, nor in the list of past exports.
            about = view.entities[0].id
            save_export(self, "everything", f"everything-{about}.csv", about=about)

    def _erase(self) -> None:
        if view := self._one_in_view():
            offer_erasure(self, view)
