from PySide6.QtWidgets import QTabBar

from steward.gui.backend import Backend
from steward.gui.shared.export_rows import ExportRowsModel
from steward.gui.shared.exporting import format_choice, preview_of, save_export
from steward.gui.shared.screen import Routes, Screen
from steward.gui.widgets.controls import TextBox, button
from steward.gui.widgets.layouts import PAGE_MARGINS, STRETCH, card, column, page_head, row
from steward.gui.widgets.tables import fit_columns, on_open, table_of
from steward.gui.widgets.text import ElidedLabel, Label, labels_of, tooltip
from steward.model.records import anchor_of
from steward.support.errors import StewardError
from steward.support.wording import counted
from steward.workspace.exports import EXPORTS, ExportTable

LISTS = ("disputes", "due", "job-changes")


class FollowUpScreen(Screen):
    """Lists of disputed locks, stale values and job changes, which lead to their entities."""

    title = "Follow-up"

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes)
        self._listed: ExportTable | None = None
        self._return_to = 0
        """The row that was opened, so that the steward can work down the list."""
        self.tabs, self.model = QTabBar(), ExportRowsModel(self)
        self.tabs.setAccessibleName("Lists")
        self.tabs.setExpanding(False)
        for name in LISTS:
            self.tabs.addTab(EXPORTS[name].title)
        self.table = table_of(self.model, "The list")
        self.table.horizontalHeader().setStretchLastSection(True)
        self.search, self._purpose = TextBox("Search this list"), ElidedLabel(role="muted")
        self.search.setClearButtonEnabled(True)
        self.search.setFixedWidth(280)
        self._message, self._count = Label(role="info", wrap=True), Label(role="muted")
        self.open, self.format = button("Open under Records", self._open, "primary"), format_choice()
        export = button("Export…", lambda: save_export(self, self.what, f"{self.what}.{self.format.value}"))
        export.setToolTip(tooltip("Writes the whole list, whatever you searched for."))
        head = page_head("Follow-up", "What has changed or gone stale as new files came in.", self.search)
        listed = column(self.tabs, self._purpose, self._message, spacing=4)
        foot = row(self.open, export, self.format, STRETCH, self._count)
        self.setLayout(column(head, listed, (card(self.table, margins=4), 1), foot, spacing=10, margins=PAGE_MARGINS))
        self.tabs.currentChanged.connect(self._switch)
        on_open(self.table, self.open.click)
        self.search.settled.connect(self._show_rows)
        self.search.left.connect(self.table.setFocus)
        self.first_focus, self.search_box = self.table, self.search

    @property
    def what(self) -> str:
        return LISTS[self.tabs.currentIndex()]

    def refresh(self) -> None:
        what, self._listed = self.what, None
        self._purpose.setText(EXPORTS[what].purpose)
        self.model.show((), (), {})
        self.open.setEnabled(False)
        self._count.clear()
        self._message.hide()
        self.backend.read_in_steps("Making the list", preview_of(what, None), self._take, self._show_refusal)

    def _switch(self) -> None:
        self._return_to = 0
        self.search.clear()
        self.refresh()

    def _take(self, listed: ExportTable) -> None:
        self._listed = listed
        self._show_rows()

    def _show_refusal(self, error: StewardError) -> bool:
        self._message.say(f"There is no list. {error}")
        return True

    def _show_rows(self) -> None:
        if self._listed is None:
            return
        words, total = self.search.text().casefold().split(), self._listed.report.rows
        rows = [each for each in self._listed.rows if all(word in " ".join(each).casefold() for word in words)]
        self.model.show(self._listed.headers, rows, labels_of(self.workspace.fields()))
        fit_columns(self.table, self.table.width())
        self.table.selectRow(0 if words else min(self._return_to, len(rows) - 1))
        self.open.setEnabled(bool(rows))
        self._count.setText(f"{len(rows):,} of {counted(total, 'row')}" if words else counted(total, "row"))
        self._message.say("" if rows else "No row has all of those words." if total else EXPORTS[self.what].when_empty)

    def _open(self) -> None:
        self._return_to = max(self.table.currentIndex().row(), 0)
        chosen = anchor_of(self.model.entity_at(self._return_to))
        entities = list(map(self.model.entity_at, range(self.model.rowCount())))
        self.routes.entity_list.emit(f"Only those listed under “{EXPORTS[self.what].title}”", entities)
        self.routes.records.emit([chosen])
