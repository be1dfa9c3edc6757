from PySide6.QtGui import QAction

from steward.gui.backend import Backend
from steward.gui.comparison.panel import ComparisonPanel, Purpose
from steward.gui.shared.screen import NO_RECORDS, Routes, Screen
from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.empty_state import EmptyState, NextStep
from steward.gui.widgets.layouts import Part, column, framed, giving_way, row
from steward.gui.widgets.paged_list import PagedList
from steward.gui.widgets.repainting import paint_once_settled
from steward.gui.widgets.scrolling import Stack
from steward.workspace.browse import ClusterView

_PANE_WIDTH, _NARROWEST_PANE = 216, 200


class ComparisonScreen(Screen):
    """A screen with a list on the left, and the selected records side by side."""

    def __init__(self, backend: Backend, routes: Routes, list_name: str, search_name: str) -> None:
        super().__init__(backend, routes)
        self.search, self.list = TextBox(search_name), PagedList(list_name)
        self.comparison, self.empty = ComparisonPanel(backend), EmptyState()
        self.pages = Stack()
        self.pages.addWidget(self.empty)
        self.pages.addWidget(self.comparison)
        self.search.setClearButtonEnabled(True)
        self.search.left.connect(self.list.setFocus)
        self.comparison.keyboard_released.connect(self.list.setFocus)
        self.comparison.details.side_notes.entries_wanted.connect(routes.entries)
        self.comparison.details.links.opened.connect(routes.records)
        self.first_focus, self.search_box = self.list, self.search

    def lay_out_pane(self, *parts: Part, width: int = _PANE_WIDTH) -> None:
        pane = framed(column(*parts, spacing=0, margins=(0, 0, 1, 0)), "pane")
        self.setLayout(row(giving_way(pane, width, _NARROWEST_PANE), (self.pages, 1), spacing=0))

    def show_comparison(self, view: ClusterView, purpose: Purpose, policy: str | None = None) -> None:
        self.pages.setCurrentWidget(self.comparison)
        self.comparison.show_view(view, purpose, policy)
        paint_once_settled(self)

    def show_empty(self, heading: str, advice: str, *steps: NextStep) -> None:
        self.comparison.clear()
        self.empty.say(heading, advice, *steps)
        self.pages.setCurrentWidget(self.empty)

    def show_no_records(self) -> None:
        self.show_empty(*NO_RECORDS, ("Import files…", self.routes.import_files.emit))

    def decision_actions(self) -> list[QAction]:
        return self.comparison.actions()
