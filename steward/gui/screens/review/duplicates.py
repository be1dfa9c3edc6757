from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from steward.gui.comparison.panel import Purpose
from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.screens.review.bulk import offer_bulk
from steward.gui.screens.review.filtering import USUAL_ORDER, FilterDialog, in_words
from steward.gui.screens.review.handed_out import HeldNote, show_all_held, team_entries
from steward.gui.screens.review.queue import Queue, first_among
from steward.gui.screens.review.rows import item_rows
from steward.gui.team.recipient import say_what_is_next
from steward.gui.team.share_form import Parts
from steward.gui.widgets.controls import action, button
from steward.gui.widgets.layouts import column, framed, row
from steward.gui.widgets.menus import Entry, Groups
from steward.gui.widgets.paged_list import FIRST_IDS
from steward.gui.widgets.text import Label
from steward.workspace.exchange import EVERYONE, Choice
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
        self._held = HeldNote("items", partial(self.show_held_by, EVERYONE))
        self._clashing = button("", self._show_clashing, "link")
        self._only_clashing = False
        self.notes.setLayout(column(self._narrowed, self._held, self._clashing, self._by_pattern, spacing=4))
        self.list.entries.rowsInserted.connect(self._describe_more)

    def count(self) -> int:
        return self.workspace.review.queue.length()

    def fill(self, wanted: Sequence[int]) -> None:
        """List the queue only as far as the item to select, and somewhat beyond."""
        self._drop_spent_filters()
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
        elif self.count() and not self._is_narrowed():
            show_all_held(screen, self.count(), "item")
        elif self.count():
            advice = (
                "Try fewer words or a wider filter, or look under Records, which also has everything that is settled."
            )
            screen.show_empty("No item matches", advice, ("Show the whole queue", self._show_all))
        elif self.backend.in_hand_out:
            say_what_is_next(screen, screen.show_empty)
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
            if items[0] not in self._find():
                self.only = QueueFilter(holder=EVERYONE)
        return items

    def menu(self) -> Groups:
        by_pattern = Entry("Answer by pattern", partial(self.screen.routes.queue.emit, "patterns"))
        bulk = (Entry(each.text(), each.trigger, each.isEnabled()) for each in self.bulk)
        return [
            [Entry("Filter and sort…", self._ask_for_filter)],
            [by_pattern, *bulk],
            team_entries(self.screen, self._parts),
        ]

    def hide(self) -> None:
        super().hide()
        for command in self.bulk:
            command.setEnabled(False)

    def drop_filters(self) -> None:
        self.only = QueueFilter()
        self._only_clashing = False
        self.screen.search.clear()

    def show_held_by(self, holder: str) -> None:
        self.only = replace(self.only, holder=holder)
        self.restarted.emit()

    def _find(self, limit: int | None = None) -> list[int]:
        find = partial(self.workspace.review.queue.ids, self.screen.search.text(), self.order, self.only)
        if not self._only_clashing:
            return find(limit)
        clashing = set(self.workspace.exchange.clashing_items())
        return [each for each in find() if each in clashing][:limit]

    def _drop_spent_filters(self) -> None:
        """Go back to the usual queue once the last clash is settled, or the chosen holder has nothing left."""
        queue, holder = self.workspace.review.queue, self.only.holder
        self._only_clashing = self._only_clashing and bool(self.workspace.exchange.clashing_items())
        if holder and not (queue.held() and queue.ids(only=QueueFilter(holder=holder), limit=1)):
            self.only = replace(self.only, holder=None)

    def _is_narrowed(self) -> bool:
        return bool(self.screen.search.text()) or self.only != QueueFilter() or self._only_clashing

    def _parts(self) -> Parts:
        shown = [("What the queue shows now", Choice(items=self._find()))] if self._is_narrowed() else []
        selected = [("Only the item in view", Choice(items=[each])) for each in self.list.selected_ids()]
        return [*shown, ("The whole queue", Choice()), *selected]

    def _show_clashing(self) -> None:
        self.drop_filters()
        self._only_clashing = True
        self.restarted.emit()

    def _describe_more(self) -> None:
        if self.notes.isVisible():
            self._describe()

    def _describe(self) -> None:
        search, shown = self.screen.search.text(), len(self.list.ids)
        is_narrowed, is_long = self._is_narrowed(), shown >= _A_LONG_QUEUE
        held = self.workspace.review.queue.held() if self.only.holder is None and not self._only_clashing else 0
        clashing = 0 if is_narrowed else len(self.workspace.exchange.clashing_items())
        self.notes.setVisible(bool(is_narrowed or is_long or held or clashing))
        self._held.show_count(held)
        self._clashing.setText(f"{clashing:,} sent back to settle")
        self._clashing.setVisible(bool(clashing))
        self._narrowed.setVisible(is_narrowed)
        self._by_pattern.setVisible(is_long and not is_narrowed)
        if not is_narrowed:
            return
        if not self.list.entries.canFetchMore():
            passing = f"{shown:,}"
        else:
            # Counting a common word's items means reading them all, which would hold up every key.
            passing = f"{shown:,}+" if search else f"{len(self._find()):,}"
        self._shown.setText(f"{passing} of {self.count():,}")
        self._filter_words.say("Sent back by a hand-in" if self._only_clashing else in_words(self.only))

    def _ask_for_filter(self) -> None:
        def narrow() -> None:
            self.order, self.only = dialog.order.value, dialog.chosen()
            self._only_clashing = False
            self.restarted.emit()
            self.list.setFocus()

        dialog = FilterDialog(self.screen, self.workspace, self.screen.search.text(), self.only, self.order)
        dialog.ask(narrow)

    def _show_all(self) -> None:
        self.drop_filters()
        self.restarted.emit()
