from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from steward.gui.comparison.panel import Purpose
from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.screens.review.bulk import ask_about_bulk
from steward.gui.screens.review.pattern_table import PatternTable
from steward.gui.screens.review.queue import Queue
from steward.gui.screens.review.rows import item_rows
from steward.gui.widgets.controls import button
from steward.gui.widgets.empty_state import NextStep
from steward.gui.widgets.layouts import column
from steward.gui.widgets.tables import on_open
from steward.gui.widgets.text import Label
from steward.support.errors import StewardError
from steward.support.wording import counted
from steward.workspace.core import Outcome
from steward.workspace.review import Answer, BulkPreview, PatternCheck, PatternGroup

_HOW = "1. Choose a group.\n2. Answer a few of its items, drawn at random.\n3. If they agree, answer the rest at once."
_PURPOSE = (
    "When ten or more items have the same evidence, such as the same name and phone but another employer, you can "
    "check a few of them here and answer the rest at once."
)


class Patterns(Queue):
    """The groups of alike items, then the sample of one of them, and then what that sample allows."""

    is_searchable = False

    def __init__(self, screen: ComparisonScreen) -> None:
        super().__init__(screen, "patterns", "Duplicates by pattern")
        self.checking = 0
        """The id of the check in view, or 0 while a group is being chosen."""
        self._check: PatternCheck | None = None
        self._groups: list[PatternGroup] = []
        self._grouped_at, self._refusal = -1, ""
        self._first_step: NextStep | None = None
        self.page = PatternTable()
        screen.pages.addWidget(self.page)
        self._back = button("← All groups", partial(self._open, 0), "link")
        self._words, self._progress = Label(role="heading", wrap=True), Label(role="info", wrap=True)
        self._words.setIndent(3)
        self.notes.setLayout(column(self._back, self._words, self._progress, spacing=6))
        self.page.chosen.connect(self._start)
        on_open(self.list, self._take_first_step)

    @property
    def first_focus(self) -> QWidget:
        return self.page.table if self.screen.pages.currentWidget() is self.page else self.list

    def fill(self, wanted: Sequence[int]) -> None:
        before = self._check.sample if self._check else []
        was_on_later = any((key, Answer.LATER) in before for key in self.list.selected_ids())
        self._check = check = self.workspace.review.patterns.check(self.checking) if self.checking else None
        self._list_all(check.open if check else [], partial(item_rows, self.workspace), wanted)
        # Once only those left for later remain, the result comes first.
        if check and not check.count(Answer.OPEN) and not (was_on_later and set(wanted) & set(check.open)):
            self.list.select_none()
        self.notes.show()
        self._back.setVisible(check is not None)
        self._words.say(check.words if check else "")
        self._progress.setText(_so_far(check) if check else _HOW)

    def show_row(self, key: int) -> None:
        if view := self.workspace.browse.review_item(key):
            self.screen.show_comparison(view, Purpose.REVIEW)
        else:
            self.show_without_row()

    def show_without_row(self) -> None:
        screen, refusal, self._refusal, self._first_step = self.screen, self._refusal, "", None
        if self._check:
            heading, advice, steps = self._result(self._check)
            steps.append(("All groups", partial(self._open, 0)))
            self._first_step = text, go = steps[0]
            screen.show_empty(heading, advice, (f"{text} (Enter)", go), *steps[1:])
        elif refusal:
            screen.show_empty("The items were not grouped", refusal, ("Try again", self.restarted.emit))
        elif self._grouped_at != self.workspace.revision():
            screen.show_empty("Answer by pattern", _PURPOSE)
            self._group()
        elif self._groups:
            screen.comparison.clear()
            self.page.show_groups(self._groups, self.workspace.review.queue.length())
            screen.pages.setCurrentWidget(self.page)
        else:
            one_by_one = "Answer one by one", partial(screen.routes.queue.emit, "duplicates")
            screen.show_empty("No pattern is common enough", _PURPOSE, one_by_one)

    def rows_of(self, records: list[int]) -> list[int]:
        return [item for item, _ in self._check.sample if item in records] if self._check else []

    def _group(self) -> None:
        revision = self.workspace.revision()

        def take(groups: list[PatternGroup]) -> None:
            self._groups, self._grouped_at = groups, revision
            self.arrived.emit()

        def refuse(error: StewardError) -> bool:
            self._refusal = str(error)
            self.arrived.emit()
            return True

        self.backend.read_in_steps(
            "Grouping the items", lambda workspace, progress: workspace.review.patterns.groups(progress), take, refuse
        )

    def _start(self, group: PatternGroup) -> None:
        def drawn(outcome: Outcome) -> None:
            self.backend.announce(outcome)
            self._open(outcome.action)

        if group.check:
            self._open(group.check.id)
        else:
            self.backend.write(
                "Drawing a sample", lambda workspace, progress: workspace.review.patterns.draw(group, progress), drawn
            )

    def _open(self, check: int) -> None:
        self.checking = check
        self.restarted.emit()

    def _take_first_step(self) -> None:
        if self._first_step and self.notes.isVisible() and self.screen.empty.isVisible():
            self._first_step[1]()

    def _result(self, check: PatternCheck) -> tuple[str, str, list[NextStep]]:
        """Return a heading, advice and the next steps for a check that has nothing on the desk."""
        accept, rest, later = check.leans_to_accept, len(check.rest), check.count(Answer.LATER)
        verb, needed = "accept" if accept else "reject", check.more_needed(accept)
        if check.count(Answer.OPEN):
            return "Choose an item", "Select one in the list to see its records side by side.", []
        if not rest:
            return "This group is done", f"{check.tally} No others are left.", []
        if needed is None and later:
            advice = f"{check.tally} An item that you could not tell counts as wrong, so the rest must wait for it."
            return "Some are left for later", advice, [("Answer them", partial(self.list.selectRow, 0))]
        if needed is None:
            advice = f"{check.tally} That does not settle the other {rest:,}, so each needs its own look."
            return "One answer does not suit this group", advice, [self._more(rest, "Answer them one by one")]
        if needed:
            advice = f"{check.tally} {check.risk(accept)} {check.gain(accept, needed)} You can then {verb} the rest."
            return "A few more are needed", advice, [self._more(needed, f"Check {needed:,} more")]
        more = min(len(check.sample), rest // 2)
        steps: list[NextStep] = [(f"{verb.capitalize()} the other {rest:,}…", partial(self._offer_rest, check, accept))]
        advice = f"{check.tally} {check.risk(accept)}"
        if more and check.could_be_wrong(accept, more) < check.could_be_wrong(accept):
            advice += f" {check.gain(accept, more)}"
            steps.append(self._more(more, f"Check {more:,} more"))
        return f"You can {verb} the rest", advice, steps

    def _more(self, more: int, text: str) -> NextStep:
        check = self.checking
        return text, lambda: self.backend.decide(lambda workspace: workspace.review.patterns.draw_more(check, more))

    def _offer_rest(self, check: PatternCheck, accept: bool) -> None:
        def answer(preview: BulkPreview, note: str) -> None:
            self.backend.write(
                "Answering the rest",
                lambda workspace, progress: workspace.review.patterns.answer_rest(check.id, preview, note, progress),
                self.backend.announce,
            )

        self.backend.read_in_steps(
            "Checking the items",
            lambda workspace, progress: workspace.review.patterns.preview(check.id, accept, progress),
            lambda preview: ask_about_bulk(self.screen, "the rest of the group", preview, partial(answer, preview)),
        )


def _so_far(check: PatternCheck) -> str:
    is_mixed = check.count(Answer.SAME) and check.count(Answer.DIFFERENT) + check.count(Answer.MIXED)
    mixed = " They disagree, so the rest cannot be accepted at once." if is_mixed and check.rest else ""
    return f"{check.tally}{mixed} Drawn at random from {counted(check.items, 'item')}." if check.rest else check.tally
