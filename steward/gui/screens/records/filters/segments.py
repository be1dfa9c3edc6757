"""The saved segments: opening, saving, updating, exporting and deleting them."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QFrame

from steward.gui.backend import Backend
from steward.gui.screens.records.feed import TableFeed
from steward.gui.screens.records.filters.counted_list import Counted, CountedList
from steward.gui.shared.screen import Routes
from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import ask_for_text, confirm
from steward.gui.widgets.layouts import STRETCH, column, framed, row
from steward.gui.widgets.text import Label, advice, shortened, tooltip
from steward.rules.filters import SEARCH, Filter
from steward.workspace.table import described

_MOST_ROWS = 5


class SegmentList(QFrame):
    """The segments with their counts. The links below it act on the one that is open."""

    def __init__(self, backend: Backend, routes: Routes, feed: TableFeed) -> None:
        super().__init__()
        self._backend, self._routes, self._feed = backend, routes, feed
        self._saved: dict[str, Filter] = {}
        self._open: str | None = None
        self.list = CountedList("Segments", _MOST_ROWS, has_ticks=False)
        self._none = advice("Save a filter to use it again, or to export its rows.")
        self.save = button("Save the filter…", self._ask_for_name, "link")
        self.export, self.update_ = button("Export…", self._export, "link"), button("Update", self._update, "link")
        self._links = framed(row(self.export, self.update_, STRETCH, button("Delete", self._delete, "link")))
        self.setProperty("role", "total")
        head = row(Label("Segments", "heading"), STRETCH, self.save)
        self.setLayout(column(head, self._none, self.list, self._links, spacing=5, margins=(12, 8, 11, 10)))
        self.list.picked.connect(self._use)
        feed.asked.connect(self._follow_query)
        feed.segments_counted.connect(self._show)

    def refresh(self) -> None:
        self._saved = self._backend.workspace.rules().segments
        self._show()

    def _follow_query(self) -> None:
        if not self._feed.query.wanted:
            self._open = None
        self._show()

    def _show(self) -> None:
        query, fields = self._feed.query, self._feed.fields
        counts = {each.name: each.rows for each in self._feed.segments if each.wanted == self._saved.get(each.name)}
        figures = {name: "–" if count is None else f"{count:,}" for name, count in counts.items()}
        is_open = self._open in self._saved
        is_changed = is_open and (self._saved[self._open or ""] != query.wanted or query.among is not None)
        lines = [
            Counted(
                name,
                f"{name} (changed)" if is_changed and name == self._open else name,
                figures.get(name, "…"),
                f"{name}\n{described(wanted, fields)}",
            )
            for name, wanted in self._saved.items()
        ]
        self.list.fill(lines, [self._open] if self._open else [])
        self.list.setVisible(bool(lines))
        self._none.setVisible(not lines)
        self._links.setVisible(is_open)
        # A list from another screen is no filter, so a segment would hold more rows than are in view.
        can_save = bool(query.wanted) and query.among is None
        self.save.setEnabled(can_save)
        self.update_.setEnabled(can_save and is_changed)
        self.export.setEnabled(not is_changed)
        self.export.setToolTip(tooltip("Update the segment first, or open it again." if is_changed else ""))

    def _use(self, name: str) -> None:
        wanted = self._saved[name]
        if gone := [each for each in wanted if each not in (*self._feed.fields, SEARCH)]:
            self._backend.failed.emit(f"“{name}” filters by “{gone[0]}”, which the workspace no longer has.")
        else:
            self._feed.ask(replace(self._feed.query.with_filter(dict(wanted)), among=None))
        self._open = name
        self._show()

    def _ask_for_name(self) -> None:
        wanted = self._feed.query.wanted
        words = shortened(described(wanted, self._feed.fields), 600)
        message = f"{words}.\n\nA segment keeps the filter, not the rows, so it stays up to date."
        ask_for_text(self, "Save as a segment", message, "Name of the segment", "Save", partial(self._name, wanted))

    def _name(self, wanted: Filter, name: str) -> None:
        if taken := next((each for each in self._saved if each.casefold() == name.casefold()), None):
            message = f"There is already a segment called “{shortened(taken, 80)}”. Exports that use it will change."
            confirm(self, "Replace the segment?", message, "Replace", partial(self._save, taken, wanted))
        else:
            self._save(name, wanted)

    def _update(self) -> None:
        if self._open:
            self._save(self._open, self._feed.query.wanted)

    def _save(self, name: str, wanted: Filter) -> None:
        def opened(_: object) -> None:
            self._open = name

        self._backend.decide(lambda workspace: workspace.table.segments.save(name, wanted), opened)

    def _delete(self) -> None:
        if name := self._open:
            self._backend.decide(lambda workspace: workspace.table.segments.delete(name))

    def _export(self) -> None:
        self._routes.export_of.emit("send-list", {"segment": self._open})
