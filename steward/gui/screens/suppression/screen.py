from collections.abc import Sequence
from pathlib import Path

from PySide6.QtWidgets import QTabWidget

from steward.gui.backend import Backend
from steward.gui.screens.suppression.adding import add_value, load_list, paste_values
from steward.gui.screens.suppression.conflicts_tab import ConflictsTab
from steward.gui.screens.suppression.consent_tab import ConsentTab
from steward.gui.screens.suppression.lists_tab import ListsTab
from steward.gui.screens.suppression.screening import offer_screening
from steward.gui.shared.screen import Routes, Screen
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import PAGE_MARGINS, column, page_head
from steward.model.taken_files import TakenFile


class SuppressionScreen(Screen):
    """The screen that shows who must not be contacted, and why."""

    title = "Suppression"
    shows_every_kind = True

    def __init__(self, backend: Backend, routes: Routes) -> None:
        super().__init__(backend, routes)
        self.lists, self.conflicts, self.tabs = ListsTab(self, self.choose_list), ConflictsTab(self), QTabWidget()
        self.consent = ConsentTab(self)
        self.tabs.tabBar().setAccessibleName("Lists, consent columns or contradictions")
        self.tabs.addTab(self.lists, "Lists")
        self.tabs.addTab(self.consent, "Consent columns")
        self.tabs.addTab(self.conflicts, "Contradicted opt-outs")
        head = page_head(
            "Suppression",
            "Who is kept out of send lists, and why. Drop a list here to load it.",
            button("Screen a file…", lambda: offer_screening(self)),
            button("Add one…", lambda: add_value(self)),
            button("Paste…", lambda: paste_values(self)),
            button("Load a list…", self.choose_list, "primary"),
        )
        self.setLayout(column(head, (self.tabs, 1), spacing=10, margins=PAGE_MARGINS))
        self.tabs.currentChanged.connect(self.refresh)
        self.first_focus, self.search_box = self.lists.table, self.lists.search

    def refresh(self) -> None:
        tab = self.tabs.currentWidget()
        assert isinstance(tab, ListsTab | ConsentTab | ConflictsTab)
        self.first_focus = tab.table
        tab.refresh()

    def reveal(self, entries: list[int]) -> None:
        self.tabs.setCurrentWidget(self.lists)
        self.lists.list_only(entries)

    def take_dropped(self, files: Sequence[Path]) -> None:
        if len(files) == 1:
            load_list(self, files[0])
        else:
            self.backend.failed.emit("Drop one list at a time, since each can have its own reason.")

    def load_next_list(self, path: Path, last: TakenFile) -> None:
        load_list(self, path, last)

    def choose_list(self) -> None:
        if path := pickers.one_file(self, "Choose a suppression list", pickers.TABLES):
            load_list(self, path)
