from collections.abc import Callable, Sequence
from functools import partial

from steward.gui.comparison.panel import Purpose
from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.screens.review.bulk import offer_bulk
from steward.gui.screens.review.filtering import USUAL_ORDER, FilterDialog, in_words
from steward.gui.screens.review.queue import Queue, first_among
from steward.gui.screens.review.rows import item_rows
from steward.gui.widgets.controls import action, button
from steward.gui.widgets.layouts import column, framed, row
from steward.gui.widgets.menus import Entry, Groups
from steward.gui.widgets.paged_list import FIRST_IDS
from steward.gui.widgets.text import Label
from steward.workspace.review import QueueFilter

_A_LONG_QUEUE = 30


class Duplicates(Queue):
    """The open review items, to search, filter, sort and answer."""

    def __init__(self, screen: ComparisonScreen) -> None:
        super().__init__(screen, "duplicates", "Duplicates")
        self.order, self.only = USUAL_ORDER, QueueFilter()
        self.bulk = [
            action(screen, "Bulk accept…", lambda: offer_bulk(screen, self.backend, self._find(), accept=True)),
            action(screen, "Bulk reject…", lambda: offer_bulk(screen, self.backend, self._find(), accept=False)),
        ]
        self._shown, self._filter_words = Label(role="muted"), Label(role="info", wrap=True)
        self._shown.setIndent(3)
        clear = row((self._shown, 1), button("Clear", self._show_all, "link"))
        self._narrowed = framed(column(self._filter_words, clear, spacing=4))
        self._by_pattern = button("Answer many at once", partial(screen.routes.queue.emit, "patterns"), "link")
        self.notes.setLayout(column(self._narrowed, self._by_pattern))
        self.list.entries.rowsInserted.connect(self._describe_more)

    def count(self) -> int:
        return self.workspace.review.queue.length()

    def fill(self, wanted: Sequence[int]) -> None:
        """List the queue only as far as the item to select, and somewhat beyond."""
        limit = FIRST_IDS + (max(self.list.currentIndex().row(), 0) if wanted else 0)
        ids = self._find(limit)
        if len(ids) == limit and wanted and wanted[0] not in ids and self.workspace.review.queue.rows(wanted[:1]):
            ids, limit = self._find(), 0
        more = self._find if len(ids) == limit else None
        self.list.fill(ids, partial(item_rows, self.workspace), first_among(ids, wanted), more)
        self._describe()
        for command in self.bulk:
            command.setEnabled(bool(ids))

    def show_row(self, key: int) -> None:
        if view := self.workspace.browse.review_item(key):
            self.screen.show_comparison(view, Purpose.REVIEW)
        else:
            self.show_without_row()

    def show_without_row(self) -> None:
        screen, routes = self.screen, self.screen.routes
        if self.list.ids:
            screen.show_empty("Choose an item", "Select one in the list to see its records side by side.")
        elif self.count():
            advice = (
                "Try fewer words or a wider filter, or look under Records, which also has everything that is settled."
            )
            screen.show_empty("No item matches", advice, ("Show the whole queue", self._show_all))
        elif self.workspace.matcher.is_due():
            advice = "Match the records, and any doubtful duplicates will wait for you here."
            screen.show_empty("Nothing to review yet", advice, ("Match now", lambda: routes.match.emit(False)))
        elif waiting := self._waiting_elsewhere():
            advice = "There are other questions, and an open one can keep someone off a send list."
            screen.show_empty(f"No duplicates are left among the {self.workspace.kind.plural}", advice, *waiting)
        else:
            screen.show_empty(
                "Nothing left to review",
                "When Steward cannot tell whether two records are the same, it asks you here. Every question is "
                "answered, so you can export now, or first check some of the merges that Steward made by itself.",
                ("Go to Export", routes.export.emit),
                ("Start a spot check", partial(routes.queue.emit, "spot-check")),
            )

    def _waiting_elsewhere(self) -> list[tuple[str, Callable[[], object]]]:
        """Return a button for each other kind's queue that has items, and one for the questions about links."""
        workspace, routes = self.workspace, self.screen.routes
        ways: list[tuple[str, Callable[[], object]]] = [
            (f"Review the {kind.plural} ({items:,})", partial(routes.review_kind, kind.name))
            for kind in workspace.imports.kinds()
            if (items := workspace.of_kind(kind.name).review.queue.length())
        ]
        if asked := workspace.entities.links.question_count():
            ways.append((f"Review the links ({asked:,})", partial(routes.queue.emit, "links")))
        return ways

    def rows_of(self, records: list[int]) -> list[int]:
        """Return the records' open items, and drop a search or filter that would hide the first."""
        items = [each.entity.item for each in self.workspace.entities.remaining(records) if each.entity.item]
        if items and items[0] not in self._find():
            self.drop_filters()
        return items

    def menu(self) -> Groups:
        by_pattern = Entry("Answer by pattern", partial(self.screen.routes.queue.emit, "patterns"))
        bulk = (Entry(each.text(), each.trigger, each.isEnabled()) for each in self.bulk)
        return [[Entry("Filter and sort…", self._ask_for_filter)], [by_pattern, *bulk]]

    def hide(self) -> None:
        super().hide()
        for command in self.bulk:
            command.setEnabled(False)

    def drop_filters(self) -> None:
        self.only = QueueFilter()
        self.screen.search.clear()

    def _find(self, limit: int | None = None) -> list[int]:
        return self.workspace.review.queue.ids(self.screen.search.text(), self.order, self.only, limit)

    def _describe_more(self) -> None:
        if self.notes.isVisible():
            self._describe()

    def _describe(self) -> None:
        search, shown = self.screen.search.text(), len(self.list.ids)
        is_narrowed = bool(search) or self.only != QueueFilter()
        self.notes.setVisible(is_narrowed or shown >= _A_LONG_QUEUE)
        self._narrowed.setVisible(is_narrowed)
        self._by_pattern.setVisible(not is_narrowed)
        if not is_narrowed:
            return
        if not self.list.entries.canFetchMore():
            passing = f"{shown:,}"
        else:
            # Counting a common word's items means reading them all, which would hold up every key.
            passing = f"{shown:,}+" if search else f"{len(self._find()):,}"
        self._shown.setText(f"{passing} of {self.count():,}")
        self._filter_words.say(in_words(self.only))

    def _ask_for_filter(self) -> None:
        def narrow() -> None:
            self.order, self.only = dialog.order.value, dialog.chosen()
            self.restarted.emit()
            self.list.setFocus()

        dialog = FilterDialog(self.screen, self.workspace, self.screen.search.text(), self.only, self.order)
        dialog.ask(narrow)

    def _show_all(self) -> None:
        self.drop_filters()
        self.restarted.emit()
