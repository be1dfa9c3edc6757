"""The queue of links that Steward is not sure of."""

from collections.abc import Sequence
from functools import partial

from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.links.choosing import NO_ACCOUNTS
from steward.gui.links.question_page import QuestionPage
from steward.gui.links.wording import by_id
from steward.gui.screens.review.filtering import held_in_words
from steward.gui.screens.review.handed_out import HeldNote, show_all_held, team_entries
from steward.gui.screens.review.queue import Queue
from steward.gui.team.holders import in_brief
from steward.gui.team.recipient import say_what_is_next
from steward.gui.team.share_form import Parts
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, framed, row
from steward.gui.widgets.menus import Groups, menu_button
from steward.gui.widgets.paged_list import ListRow
from steward.gui.widgets.text import Label, sentence_case
from steward.support.wording import counted, joined
from steward.workspace.entities import CHILD_OF
from steward.workspace.exchange import EVERYONE, Choice


class Links(Queue):
    """The open questions on where a person works, and on which company is another's parent."""

    is_searchable = False

    def __init__(self, screen: ComparisonScreen) -> None:
        super().__init__(screen, "links", "Links")
        self.page = QuestionPage(self.backend)
        screen.pages.addWidget(self.page)
        self.page.skipped.connect(self._go_on)
        self.holder: str | None = None
        """As in `QueueFilter`."""
        self._held, self._whose = (
            HeldNote("questions", partial(self.show_held_by, EVERYONE)),
            Label(role="info", wrap=True),
        )
        self._narrowed = framed(row((self._whose, 1), button("Clear", partial(self.show_held_by, None), "link")))
        self.more = menu_button("More", self.menu)
        self.more.setProperty("role", "link")
        self.more.setAccessibleName("More for the links")
        self.notes.setLayout(column(row(STRETCH, self.more), self._narrowed, self._held, spacing=4))

    @property
    def is_offered(self) -> bool:
        label = self.workspace.exchange.label
        return label is None or bool(label.questions or self.count())

    def count(self) -> int:
        return self.workspace.entities.links.question_count()

    def fill(self, wanted: Sequence[int]) -> None:
        links = self.workspace.entities.links
        if self.holder and not (links.held_questions() and links.question_ids(1, self.holder)):
            self.holder = None
        self._list_all(links.question_ids(holder=self.holder), self._rows, [*wanted, *self.list.selected_ids()])
        self.notes.setVisible(bool(self.count()) and not self.backend.in_hand_out)
        self._held.show_count(0 if self.holder else links.held_questions())
        self._whose.setText(sentence_case(held_in_words(self.holder or "")))
        self._narrowed.setVisible(bool(self.holder))

    def show_held_by(self, holder: str | None) -> None:
        self.holder = holder
        self.restarted.emit()

    def menu(self) -> Groups:
        return [team_entries(self.screen, self._parts)]

    def show_row(self, key: int) -> None:
        if question := self.workspace.entities.links.question(key):
            self.screen.comparison.clear()
            self.screen.pages.setCurrentWidget(self.page)
            self.page.show_question(question)
        else:
            self.show_without_row()

    def show_without_row(self) -> None:
        links = self.workspace.entities.links
        if self.backend.in_hand_out:
            say_what_is_next(self.screen, self.screen.show_empty)
            return
        if held := links.held_questions():
            show_all_held(self.screen, held, "question")
            return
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

    def _parts(self) -> Parts:
        selected = [Choice(duplicates=False, links=True, questions=[each]) for each in self.list.selected_ids()]
        in_view = (("Only the question in view", each) for each in selected)
        return [("All the questions about links", Choice(duplicates=False, links=True)), *in_view]

    def _go_on(self) -> None:
        self.list.selectRow(min(self.list.currentIndex().row() + 1, len(self.list.ids) - 1))

    def _rows(self, keys: Sequence[int]) -> dict[int, ListRow]:
        questions = self.workspace.entities.links.questions(keys)
        named = by_id(self.workspace, [*keys, *(each.candidates[0].entity for each in questions if each.candidates)])
        rows, holders = {}, self.workspace.exchange.holders(keys, questions=True)
        for each in questions:
            which = (
                named[each.candidates[0].entity].label
                if len(each.candidates) == 1
                else f"one of {len(each.candidates)}"
            )
            asks = f"{'Part of' if each.relation == CHILD_OF else 'At'} {which}?"
            held = holders.get(each.entity)
            rows[each.entity] = ListRow(named[each.entity].label, "", in_brief(held) if held else asks)
        return rows
