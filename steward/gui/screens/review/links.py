"""The queue of links that Steward is not sure of."""

from collections.abc import Sequence

from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.links.choosing import NO_ACCOUNTS
from steward.gui.links.question_page import QuestionPage
from steward.gui.links.wording import by_id
from steward.gui.screens.review.queue import Queue
from steward.gui.widgets.paged_list import ListRow
from steward.support.wording import counted, joined
from steward.workspace.entities import CHILD_OF


class Links(Queue):
    """The open questions on where a person works, and on which company is another's parent."""

    is_searchable = False

    def __init__(self, screen: ComparisonScreen) -> None:
        super().__init__(screen, "links", "Links")
        self.page = QuestionPage(self.backend)
        screen.pages.addWidget(self.page)
        self.page.skipped.connect(self._go_on)

    def count(self) -> int:
        return self.workspace.entities.links.question_count()

    def fill(self, wanted: Sequence[int]) -> None:
        self._list_all(self.workspace.entities.links.question_ids(), self._rows, [*wanted, *self.list.selected_ids()])

    def show_row(self, key: int) -> None:
        if question := self.workspace.entities.links.question(key):
            self.screen.comparison.clear()
            self.screen.pages.setCurrentWidget(self.page)
            self.page.show_question(question)
        else:
            self.show_without_row()

    def show_without_row(self) -> None:
        links = self.workspace.entities.links
        if not links.is_in_use():
            self.screen.show_empty("No links yet", NO_ACCOUNTS, ("Import files…", self.screen.routes.import_files.emit))
            return
        counts = links.counts()
        made = [
            f"{counted(counts.works_at, 'person has', 'people have')} an account",
            f"{counted(counts.child_of, 'company has', 'companies have')} a parent",
        ]
        advice = f"Where several companies fit, or one only may, Steward asks here. So far {joined(made)}."
        self.screen.show_empty("No link is in doubt", advice)

    def rows_of(self, records: list[int]) -> list[int]:
        entities = list(by_id(self.workspace, records))
        return [each.entity for each in self.workspace.entities.links.questions(entities)]

    def _go_on(self) -> None:
        self.list.selectRow(min(self.list.currentIndex().row() + 1, len(self.list.ids) - 1))

    def _rows(self, keys: Sequence[int]) -> dict[int, ListRow]:
        questions = self.workspace.entities.links.questions(keys)
        named = by_id(self.workspace, [*keys, *(each.candidates[0].entity for each in questions if each.candidates)])
        rows = {}
        for each in questions:
            which = (
                named[each.candidates[0].entity].label
                if len(each.candidates) == 1
                else f"one of {len(each.candidates)}"
            )
            rows[each.entity] = ListRow(
                named[each.entity].label, "", f"{'Part of' if each.relation == CHILD_OF else 'At'} {which}?"
            )
        return rows
