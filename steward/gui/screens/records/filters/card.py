"""What every facet has in common."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from steward.gui.screens.records.feed import TableFeed
from steward.gui.screens.records.filters.chips import close_button
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, Part, column, row
from steward.gui.widgets.text import ElidedLabel, advice
from steward.model.kinds import Field
from steward.rules.filters import ColumnFilter
from steward.workspace.table import Facet


class FacetCard(QFrame):
    """One column's filter and counts. It holds no filter of its own, and shows the feed's."""

    first_focus: QWidget

    def __init__(self, feed: TableFeed, field: Field) -> None:
        super().__init__()
        self.feed, self.field = feed, field
        self.facet: Facet | None = None
        """The last counts, which stay while newer ones are awaited."""
        self.remark = advice()
        self._clear = button("Clear", partial(feed.filter, field.name, None), "link")
        self._clear.setAccessibleName(f"Clear the filter on {field.label}")
        self.remove = close_button(f"Remove the filter on {field.label}", self._remove)
        self.setProperty("role", "total")
        self.setAccessibleName(f"Filter on {field.label}")

    @property
    def condition(self) -> ColumnFilter | None:
        return self.feed.query.wanted.get(self.field.name)

    @property
    def is_counted(self) -> bool:
        """Tell whether `facet` is of the rows in view."""
        return self.feed.shown is not None and self.field.name in self.feed.shown.view.facets

    def lay_out(self, *parts: Part) -> None:
        title = ElidedLabel(self.field.label, "heading")
        head = row(title, STRETCH, self._clear, self.remove, spacing=4)
        self.setLayout(column(head, *parts, self.remark, spacing=5, margins=(12, 8, 11, 10)))

    def refresh(self) -> None:
        """Show the filter and the counts as they are now."""
        if self.feed.shown:
            self.facet = self.feed.shown.view.facets.get(self.field.name, self.facet)
        self._clear.setVisible(self.condition is not None)

    def controls(self) -> list[QWidget]:
        """Return what takes the keyboard, in order."""
        parts: Iterable[QWidget] = self.findChildren(QWidget)
        own = (each for each in parts if not each.focusProxy() and each.window() is self.window())
        return [each for each in own if each.focusPolicy() & Qt.FocusPolicy.TabFocus]

    def figure(self, count: int) -> str:
        return f"{count:,}" if self.is_counted else "…"

    def set_parts(self, **parts: object) -> None:
        """Change some parts of the filter, such as `values`, and take away those that are None."""
        merged = (self.condition.model_dump() if self.condition else {}) | parts
        given = {name: each for name, each in merged.items() if each is not None}
        self.feed.filter(self.field.name, ColumnFilter.model_validate(given) if given else None)

    def _remove(self) -> None:
        query = self.feed.query.filtering(self.field.name, None)
        facets = {name: search for name, search in query.facets.items() if name != self.field.name}
        self.feed.change(wanted=query.wanted, facets=facets)
