from collections.abc import Sequence
from functools import partial

from steward.gui.comparison.panel import Purpose
from steward.gui.comparison.screen import ComparisonScreen
from steward.gui.screens.review.queue import Queue
from steward.gui.screens.review.waiting_hand_out import HAND_TO_A_COLLEAGUE, offer_waiting_hand_out
from steward.gui.widgets.controls import check_box
from steward.gui.widgets.layouts import column
from steward.gui.widgets.paged_list import ListRow
from steward.gui.widgets.text import advice, one_line
from steward.workspace.review import Flag

_PURPOSE = "Press Q on any item to ask a colleague about it. Their questions for you, and their answers, wait here."


class Flagged(Queue):
    """The questions that colleagues have put to the steward, and the answers to the steward's own."""

    is_searchable = False

    def __init__(self, screen: ComparisonScreen) -> None:
        super().__init__(screen, "questions", "Questions for you")
        self._shown: dict[int, Flag] = {}
        """By the first record that each is about."""
        self.everyones = check_box("Also those for others", False, self.restarted.emit)
        self.notes.setLayout(column(advice("Press R to reply, or decide the item."), self.everyones, spacing=4))

    @property
    def is_offered(self) -> bool:
        return self.workspace.review.flags.are_in_use

    def count(self) -> int:
        return len(self._find())

    def fill(self, wanted: Sequence[int]) -> None:
        self._shown = self._find()
        self._list_all(list(self._shown), self._rows, wanted)
        self.notes.show()

    def show_row(self, key: int) -> None:
        browse, records = self.workspace.browse, self._shown[key].records
        if item := browse.review_item(key):
            self.screen.show_comparison(item, Purpose.REVIEW)
        else:
            self.screen.show_comparison(browse.cluster(records), Purpose.RECORDS)

    def show_without_row(self) -> None:
        hand_out = HAND_TO_A_COLLEAGUE, partial(offer_waiting_hand_out, self.screen)
        steps = [] if self.workspace.exchange.label else [hand_out]
        self.screen.show_empty(f"No question waits for {self.workspace.history.author}", _PURPOSE, *steps)

    def rows_of(self, records: list[int]) -> list[int]:
        return [key for key, each in self._find().items() if not set(records).isdisjoint(each.records)]

    def _find(self) -> dict[int, Flag]:
        flags, found = self.workspace.review.flags, dict[int, Flag]()
        others = [each for each in flags.on() if each.is_open] if self.everyones.isChecked() else []
        for each in (*flags.for_me(), *others):
            found.setdefault(each.records[0], each)
        return found

    def _rows(self, keys: Sequence[int]) -> dict[int, ListRow]:
        labels = {
            record: each.label for each in self.workspace.entities.remaining(keys) for record in each.entity.members
        }
        return {key: ListRow(labels[key], "", _gist(self._shown[key])) for key in keys if key in labels}


def _gist(flag: Flag) -> str:
    return one_line(f"{flag.by}: {flag.question}" if flag.is_open else f"{flag.answered_by} answered: {flag.answer}")
