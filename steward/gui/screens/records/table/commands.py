"""What can be done to the table's cells, columns and rows, by key or from a menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence

from steward.gui.backend import Backend
from steward.gui.cleaning import offer_replacement
from steward.gui.screens.records.bulk import BulkEditor, editable_fields
from steward.gui.screens.records.cleaning import cleaning_entries
from steward.gui.screens.records.feed import TableFeed
from steward.gui.screens.records.table.columns import Columns
from steward.gui.screens.records.table.copying import copy_cells
from steward.gui.screens.records.table.editing import CellEditor
from steward.gui.screens.records.table.grid import Grid
from steward.gui.screens.records.wording import CATCHING_UP, CHECKING, cell_text, is_in_review, value_label
from steward.gui.shared.screen import Routes
from steward.gui.widgets.controls import action
from steward.gui.widgets.menus import Entry, Groups, pop_up
from steward.gui.widgets.tables import on_key
from steward.gui.widgets.text import one_line, shortened
from steward.rules.filters import ColumnFilter


class TableCommands(QObject):
    """The table's keys and menus. `row_actions` are the screen's, and are offered in a cell's menu."""

    opened = Signal()
    """The selected rows are wanted side by side."""
    facet_wanted = Signal(str)

    def __init__(
        self, grid: Grid, backend: Backend, routes: Routes, feed: TableFeed, row_actions: list[QAction]
    ) -> None:
        super().__init__(grid)
        self._grid, self._backend, self._routes, self._feed = grid, backend, routes, feed
        self._row_actions = row_actions
        self.columns, self.editor = Columns(grid), CellEditor(grid, backend, feed)
        keys: dict[str, Callable[[], object]] = {
            "Return": self.opened.emit,
            "Enter": self.opened.emit,
            "F2": self.editor.edit_at_cursor,
            "E": self.editor.edit_at_cursor,
            "Del": self._clear_selected,
            "Backspace": self._clear_selected,
            "U": self._unlock_selected,
            "X": self._suppress_selected,
            "Alt+Down": lambda: self._show_column_menu(grid.currentIndex().column()),
            "Shift+F10": grid.ask_for_menu,
        }
        for key, pressed in keys.items():
            on_key(grid, key, pressed)
        copy = action(grid, "Copy", self._copy, QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        grid.doubleClicked.connect(self._follow_double_click)
        grid.verticalHeader().sectionDoubleClicked.connect(lambda: self.opened.emit())
        grid.menu_wanted.connect(self._show_cell_menu)
        grid.headings.menu_wanted.connect(self._show_column_menu)
        grid.headings.sort_wanted.connect(self._sort_further)

    def for_all_rows(self) -> Groups:
        """Return the menu of what can be done to all the rows in view."""
        name = self._grid.cursor_at[1] if self._grid.cursor_at else ""
        return [
            [
                self._in_bulk("Set…", lambda rows: rows.ask_to_set(name)),
                self._in_bulk("Clear…", lambda rows: rows.ask_to_clear(name)),
                self._in_bulk("Unlock…", lambda rows: rows.ask_to_unlock(name)),
            ],
            [self._in_bulk("Approve…", BulkEditor.approve), self._in_bulk("Suppress…", BulkEditor.ask_to_suppress)],
        ]

    def _in_bulk(self, text: str, offer: Callable[[BulkEditor], object]) -> Entry:
        view = self._grid.rows.view

        def chosen() -> None:
            # The rows may have changed while the menu was open.
            if view and self._feed.is_current and (now := self._grid.rows.view) and now.has_rows_of(view):
                offer(BulkEditor(self._grid, self._backend, view.entities(), "in view"))
            else:
                self._backend.said.emit(CATCHING_UP, 0)

        return Entry(text, chosen, bool(view) and self._feed.is_current)

    def _selected(self) -> BulkEditor | None:
        if not self._feed.is_current:
            self._backend.said.emit(CATCHING_UP, 0)
        elif entities := self._grid.selected_entities():
            return BulkEditor(self._grid, self._backend, entities, "selected")
        return None

    def _suppress_selected(self) -> None:
        if rows := self._selected():
            rows.ask_to_suppress()

    def _clear_selected(self) -> None:
        self._change_selected(self.editor.clear_at_cursor, BulkEditor.clear)

    def _unlock_selected(self) -> None:
        self._change_selected(self.editor.unlock_at_cursor, BulkEditor.unlock)

    def _change_selected(self, one: Callable[[], object], many: Callable[[BulkEditor, str], object]) -> None:
        """Change one cell at once, or several of one column after a preview."""
        grid, names = self._grid, self._grid.selected_names()
        if len(names) != 1:
            self._backend.said.emit("Select cells in one column first.", 0)
        elif grid.selected_count() == 1 and grid.selectionModel().isSelected(grid.currentIndex()):
            one()
        elif names[0] not in editable_fields(self._backend.workspace):
            self._backend.said.emit("That column cannot be edited.", 0)
        elif rows := self._selected():
            many(rows, names[0])

    def _copy(self) -> None:
        grid, names = self._grid, self._grid.selected_names()
        if not self._feed.is_answered:
            self._backend.said.emit(CATCHING_UP, 0)
        elif grid.rows.view and names:
            with_headings = names == grid.rows.names and grid.selected_count() > 1
            copy_cells(self._backend, grid.rows.view, grid.selected_spans(), names, with_headings)

    def _follow_double_click(self) -> None:
        if (at := self._grid.cursor_at) and at[1] in editable_fields(self._backend.workspace):
            self.editor.edit_at_cursor()
        else:
            self.opened.emit()

    def _sort(self, name: str | None, descending: bool = False) -> None:
        self._feed.change(sort_by=name, descending=descending)

    def _sort_further(self, column: int) -> None:
        """Sort by a column, then the other way, and then not at all."""
        name, query = self._grid.rows.names[column], self._feed.query
        if query.sort_by != name:
            self._sort(name)
        else:
            self._sort(None if query.descending else name, not query.descending)

    def _show_column_menu(self, column: int) -> None:
        if column < 0:
            return
        names, columns = self._grid.rows.names, self.columns
        name = names[column]
        field = editable_fields(self._backend.workspace).get(name)
        order = [
            Entry("Sort ascending", partial(self._sort, name)),
            Entry("Sort descending", partial(self._sort, name, True)),
            Entry("Do not sort", partial(self._sort, None), self._feed.query.sort_by is not None),
        ]
        edits = [
            self._in_bulk("Set for all rows in view…", lambda rows: rows.ask_to_set(name)),
            self._in_bulk("Clear for all rows in view…", lambda rows: rows.clear(name)),
            self._in_bulk("Unlock for all rows in view…", lambda rows: rows.unlock(name)),
        ]
        layout = [
            Entry("Move left", partial(columns.move, name, column - 1), column > 0),
            Entry("Move right", partial(columns.move, name, column + 1), column < len(names) - 1),
            Entry("Fit the width", partial(columns.fit, name)),
            Entry("Hide", partial(columns.hide, name), len(names) > 1),
        ]
        groups = [
            [Entry("Filter by this column", partial(self.facet_wanted.emit, name))],
            order,
            edits if field else [],
            cleaning_entries(self._grid, self._backend, field) if field and not self._backend.in_hand_out else [],
            layout,
        ]
        pop_up(self._grid, self._grid.rows.label_at(column), groups, self._grid.headings.below(column))

    def _show_cell_menu(self, at: QPoint) -> None:
        grid, view = self._grid, self._grid.rows.view
        if not (view and grid.cursor_at):
            return
        (row, name), is_one = grid.cursor_at, grid.selected_count() == 1
        can_edit = name in editable_fields(self._backend.workspace)
        to_replace = partial(offer_replacement, grid, self._backend, name, view.names(row, name))
        replacing = Entry("Replace this value everywhere…", to_replace, can_edit and bool(view.cell(row, name)))
        to_review = partial(self._routes.review.emit, [view.entity(row)])
        groups = [
            [
                Entry("Open side by side", self.opened.emit, key="Enter"),
                Entry("Open its review item", to_review, is_one and is_in_review(view, row)),
                Entry("Copy", self._copy, key="Ctrl+C"),
            ],
            [
                Entry("Edit", self.editor.edit_at_cursor, can_edit, "F2"),
                Entry("Clear", self._clear_selected, can_edit, "Del"),
                Entry("Unlock", self._unlock_selected, can_edit and (not is_one or view.is_locked(row, name)), "U"),
                *([] if self._backend.in_hand_out else [replacing]),
            ],
            [] if cell_text(view, row, name) == CHECKING else self._filters_by(name, view.names(row, name) or [""]),
            [
                Entry("Suppress…", self._suppress_selected, key="X"),
                *(
                    Entry(a.text(), a.trigger, a.isEnabled(), a.shortcut().toString())
                    for a in self._row_actions
                    if a.isVisible()
                ),
            ],
        ]
        pop_up(grid, "Cell", groups, at)

    def _filters_by(self, name: str, values: list[str]) -> list[Entry]:
        feed = self._feed
        label = shortened(one_line(", ".join(value_label(name, each, feed.fields) for each in values)), 30)
        before = feed.query.wanted.get(name)
        left_out = {"except_values": [*(before.except_values or [] if before else []), *values]}
        without = before.model_copy(update=left_out) if before else ColumnFilter(except_values=values)
        return [
            Entry(f"Show only “{label}”", partial(feed.filter, name, ColumnFilter(values=values))),
            Entry(f"Leave out “{label}”", partial(feed.filter, name, without)),
        ]
