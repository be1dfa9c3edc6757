from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHeaderView

from steward.gui.backend import Backend
from steward.gui.screens.history.model import HEADERS, HistoryModel
from steward.gui.shared.exporting import format_choice, save_export
from steward.gui.shared.screen import Routes, Screen
from steward.gui.theme import scaled
from steward.gui.widgets.controls import TextBox, button
from steward.gui.widgets.empty_state import EmptyState
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, card, column, framed, page_head, row
from steward.gui.widgets.tables import table_of
from steward.gui.widgets.text import Label, shortened, tooltip
from steward.model.actions import Action

_WIDTHS = {"Action": 64, "When": 150, "Who": 110, "Note": 220}
_WHAT_IT_IS_FOR = (
    "Every import, answer and change of rules will be listed here, with who made it and when. You can undo any one of "
    "them, even weeks later, and the rest stay as they are."
)


class HistoryScreen(Screen):
    """Every action, newest first. Any one decision, import or snapshot can be undone or redone."""

    title = "History"
    shows_every_kind = True

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes)
        self.model, self.format = HistoryModel(backend, self), format_choice()
        self.table = table_of(self.model, "Actions, newest first")
        for name, width in _WIDTHS.items():
            self.table.setColumnWidth(HEADERS.index(name), scaled(width))
        self.table.horizontalHeader().setSectionResizeMode(HEADERS.index("What"), QHeaderView.ResizeMode.Stretch)
        self.details = Label(wrap=True)
        self.undo = button("Undo this action", lambda: routes.undo.emit(self._selected().id))
        self.redo = button("Redo this action", lambda: routes.redo.emit(self._selected().id))
        self.look = button(
            "Show its records", lambda: routes.records.emit(self.workspace.history.records_of(self._selected().id))
        )
        self.search = TextBox("Search the history", "Search by word, name or date")
        self.search.setClearButtonEnabled(True)
        self.search.setFixedWidth(scaled(280))
        export = button("Export…", lambda: save_export(self, "history", f"history.{self.format.value}"))
        export.setToolTip(tooltip("Writes the whole history, whatever you searched for."))
        says = "Everything done here. Undoing one action leaves the later ones standing."
        head = page_head("History", says, self.search)
        foot = row(self.undo, self.redo, self.look, STRETCH, export, self.format)
        self._actions = framed(column((card(self.table, margins=4), 1), card(self.details), foot, spacing=10))
        self.empty = EmptyState()
        self.empty.say("Nothing has happened yet", _WHAT_IT_IS_FOR, ("Import files…", routes.import_files.emit))
        self.empty.hide()
        self.setLayout(column(head, (self._actions, 1), (self.empty, 1), spacing=10, margins=PAGE_MARGINS))
        self.table.selectionModel().currentChanged.connect(self._show_details)
        self.table.doubleClicked.connect(self.look.click)
        self.search.settled.connect(self.refresh)
        self.search.left.connect(self.table.setFocus)
        self.first_focus, self.search_box = self.table, self.search

    def refresh(self) -> None:
        has_begun = self.workspace.revision() > 0
        self.first_focus = self.table if has_begun else self.empty
        self.empty.setVisible(not has_begun)
        if not has_begun:
            self.empty.setFocus()
        self._actions.setVisible(has_begun)
        if words := self.search.text().strip():
            self.backend.read("", lambda workspace: workspace.history.search(words), self._show)
        else:
            self.backend.stop_reading()
            self._show(None)

    def _show(self, found: list[Action] | None) -> None:
        was_on = self._selected() if self.table.currentIndex().isValid() else None
        self.model.reload(found)
        self.table.setCurrentIndex(self.model.index(self.model.position_of(was_on.id) if was_on else 0, 0))
        self._show_details()

    def hideEvent(self, event: QHideEvent) -> None:
        """Drop the selection, so that the next visit starts at the newest action."""
        self.table.selectionModel().clear()

    def _selected(self) -> Action:
        return self.model.action_at(self.table.currentIndex().row())

    def _show_details(self) -> None:
        action = self._selected() if self.table.currentIndex().isValid() else None
        self.undo.setEnabled(bool(action and action.can_be_undone))
        self.redo.setEnabled(bool(action and action.undone))
        self.look.setEnabled(bool(action and self.workspace.history.records_of(action.id)))
        if action is None:
            self.details.setText("No action has all of those words. Try fewer, or a date such as 2027-01.")
            return
        lines = [shortened(action.summary, 500), action.note and f"Note: {shortened(action.note, 500)}"]
        lines.append("" if action.type.is_undoable else "This kind of action cannot be undone.")
        self.details.setText("\n".join(filter(None, lines)))
