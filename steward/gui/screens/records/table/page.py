"""The table, with what is filtered above it and the reason for a value below."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.screens.records.feed import TableFeed
from steward.gui.screens.records.filters.chips import Chips
from steward.gui.screens.records.reapproval import offer_reapproval
from steward.gui.screens.records.table.commands import TableCommands
from steward.gui.screens.records.table.grid import Grid
from steward.gui.screens.records.wording import NOTHING_FOUND, marks_in_words, reason_for
from steward.gui.shared.screen import NO_RECORDS, Routes
from steward.gui.widgets.controls import button
from steward.gui.widgets.empty_state import EmptyState
from steward.gui.widgets.layouts import STRETCH, card, column, row
from steward.gui.widgets.menus import menu_button
from steward.gui.widgets.text import ElidedLabel, Label
from steward.gui.widgets.timers import timer
from steward.model.entities import Status
from steward.rules.filters import HEALTH, TABLE_COLUMNS, is_linked
from steward.support.wording import counted

_FADE_AFTER_MS, _EXPLAIN_AFTER_MS = 300, 40


class TablePage(QWidget):
    """Shows a feed's rows."""

    def __init__(self, backend: Backend, routes: Routes, feed: TableFeed, row_actions: list[QAction]) -> None:
        super().__init__()
        self._backend, self._routes, self._feed = backend, routes, feed
        self.grid, self.chips, self._empty = Grid(), Chips(feed), EmptyState()
        commands = TableCommands(self.grid, backend, routes, feed, row_actions)
        self.columns, self.editor = commands.columns, commands.editor
        self.opened, self.facet_wanted = commands.opened, commands.facet_wanted
        self.count, self._doing = Label(role="title"), ElidedLabel(role="muted")
        self.reason = ElidedLabel(role="muted")
        self._changes = button(
            "Changed since approval…", lambda: offer_reapproval(self, backend, backend.workspace.kind), "link"
        )
        self._all_rows = menu_button("Change all in view", commands.for_all_rows)
        self._choose = button("Columns…", lambda: self.columns.ask(feed.fields))
        self._open = button("Open side by side (Enter)", self.opened.emit, "link")
        self._fade = timer(self, _FADE_AFTER_MS, self._show_waiting)
        self._explain = timer(self, _EXPLAIN_AFTER_MS, self._show_reason)
        self._emptiness: tuple[str, str] | None = None
        # Over the grid and not in its place, so that the keyboard and the headings stay where they are.
        self.grid.viewport().setLayout(column(self._empty))
        self._empty.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        head = row(self.count, self._doing, STRETCH, self._changes, self._all_rows, self._choose)
        foot = row((self.reason, 1), self._open)
        self.setLayout(column(head, self.chips, (card(self.grid, margins=3), 1), foot, margins=(16, 10, 16, 8)))
        feed.asked.connect(self._follow_query)
        feed.arrived.connect(self._show_rows)
        self.columns.changed.connect(self._follow_columns)
        self.grid.moved.connect(self._follow_cursor)

    def refresh(self) -> None:
        self._changes.setVisible(bool(self._backend.workspace.browse.count(Status.APPROVED)))
        self._feed.change(shows_health=HEALTH in self.columns.chosen)
        if not self._feed.shown:
            self._say_if_empty()

    def _follow_columns(self) -> None:
        self._feed.change(shows_health=HEALTH in self.columns.chosen)
        self._show_rows()

    def _follow_query(self) -> None:
        if not self._feed.is_answered:
            self._fade.start()

    def _show_waiting(self) -> None:
        """Fade rows that are not the filter's. It is put off a moment, so that a quick answer does not flicker."""
        feed = self._feed
        self.grid.is_faded = not feed.is_answered
        is_checking = feed.shown and not feed.shown.view.table.is_checked and len(feed.shown.view.table.ids)
        if feed.has_failed or not feed.shown:
            self._doing.setText("")
        elif self.grid.is_faded and not (is_checking and feed.query.needs_lists):
            self._doing.setText("Finding the rows…")
        else:
            self._doing.setText("Checking the suppression lists…" if is_checking else "")
        self.grid.viewport().update()

    def _show_rows(self) -> None:
        if shown := self._feed.shown:
            view, kind, grid = shown.view, self._backend.workspace.kind, self.grid
            keeps_place, grid.headings.query = shown.query.has_rows_of(grid.headings.query), shown.query
            grid.show_view(view, self.columns.names(view.table.fields), keeps_place, self.columns.apply_widths)
            self.editor.follow_rows()
            everyone = counted(max(shown.everyone, len(view)), kind.name, kind.plural)
            self.count.setText(f"{len(view):,} of {everyone}" if shown.query.is_narrowed else everyone)
        self._fade.stop()
        self._show_waiting()
        self._say_if_empty()
        self._follow_cursor()

    def _say_if_empty(self) -> None:
        feed, has_rows = self._feed, bool(self.grid.rows.view)
        steps = []
        if feed.has_failed:
            words, steps = ("The table could not be read", ""), [("Try again", feed.start)]
        elif not feed.shown:
            words = "", "Reading the table…"
        elif has_rows:
            words = None
        elif not len(feed.shown.view.table.ids):
            words, steps = NO_RECORDS, [("Import files…", self._routes.import_files.emit)]
        elif feed.shown.query.is_narrowed:
            words, steps = NOTHING_FOUND, [("Show all", feed.clear_filters)]
        else:
            words = "Nothing is in any source now", "Tick “No longer in any source” under Status to see what was."
        if words and words != self._emptiness:
            self._empty.say(*words, *steps)
        self._emptiness = words
        self._empty.setVisible(words is not None)
        self._all_rows.setEnabled(has_rows)
        self._choose.setEnabled(feed.shown is not None)
        self._open.setVisible(has_rows)

    def _follow_cursor(self) -> None:
        self._explain.start()

    def _show_reason(self) -> None:
        view, at, selected = self.grid.rows.view, self.grid.cursor_at, self.grid.selected_count()
        if not (view and at and self.isVisible()):
            self.reason.setText("")
        elif selected > 1:
            self.reason.setText(f"{counted(selected, 'row')} selected")
        else:
            (position, name), workspace = at, self._backend.workspace
            is_golden = name not in TABLE_COLUMNS and name in workspace.fields()
            found = workspace.entities.remaining([view.entity(position)]) if is_golden else []
            why = [reason_for(each, view.table.fields[name]) for each in found]
            why += ["This comes through a link. To change it, change the company or the link."] * is_linked(name)
            self.reason.setText(" ".join([*why, marks_in_words(view, position)]))
