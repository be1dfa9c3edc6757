"""Saying who has an item, above the item and above the queue."""

from collections.abc import Sequence
from datetime import datetime

from PySide6.QtWidgets import QFrame

from steward.gui.backend import Backend
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import row
from steward.gui.widgets.text import ElidedLabel, moment, shortened
from steward.support.wording import joined
from steward.workspace.exchange import Holder


def in_brief(holders: Sequence[Holder]) -> str:
    """Return who has an item and since which day, for a row of the queue."""
    first, *others = holders
    since = datetime.fromisoformat(first.since).astimezone()
    return f"{shortened(first.to, 16)}{f' +{len(others)}' if others else ''}, since {since.day} {since:%b}"


class HolderBar(QFrame):
    """Who has the item or link question in view, and a button to take it back. It is hidden for a free one."""

    def __init__(self, backend: Backend, of_questions: bool = False) -> None:
        super().__init__()
        self._backend, self._of_questions, self._key = backend, of_questions, 0
        self._text = ElidedLabel()
        self.setProperty("role", "caution")
        self.setLayout(row((self._text, 1), button("Take it back", self._take_back, "link"), margins=(4, 0, 0, 0)))
        self.hide()

    def show_for(self, key: int | None) -> None:
        self._key = key or 0
        holders = self._backend.workspace.exchange.holders([key], self._of_questions).get(key, []) if key else []
        self._text.setText(f"Handed out to {joined([f'{each.to} on {moment(each.since)}' for each in holders])}.")
        self.setVisible(bool(holders))

    def _take_back(self) -> None:
        items, questions = (None, [self._key]) if self._of_questions else ([self._key], None)
        self._backend.decide(lambda workspace: workspace.exchange.take_back(None, items, questions))
