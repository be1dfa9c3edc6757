"""The filter in words, a part at a time."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from steward.gui.screens.records.feed import TableFeed
from steward.gui.screens.records.wording import query_in_words
from steward.gui.theme import scaled
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, framed, refill, row
from steward.gui.widgets.text import ElidedLabel, one_line, tooltip

_AROUND_WORDS, _WIDEST, _MOST_LINES = 44, 440, 3


def close_button(name: str, clicked: Callable[[], object]) -> QPushButton:
    made = button("×", clicked, "close")
    made.setAccessibleName(name)
    made.setToolTip(tooltip(name))
    return made


class Chips(QWidget):
    """Each part of the filter with a button that clears it, in as many lines as they need."""

    def __init__(self, feed: TableFeed) -> None:
        super().__init__()
        self._feed, self._lines = feed, column(spacing=4)
        self._laid_out: list[list[tuple[str | None, str]]] = []
        self.setLayout(self._lines)
        self.hide()
        feed.asked.connect(self._lay_out)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        parts = query_in_words(self._feed.query, self._feed.fields)
        lines: list[list[tuple[str | None, str]]] = []
        room = 0
        for name, words in parts.items():
            width = min(self.fontMetrics().horizontalAdvance(one_line(words)[:200]) + _AROUND_WORDS, _WIDEST)
            if not lines or (width > room and len(lines) < _MOST_LINES):
                lines.append([])
                room = self.width() - 2 * _AROUND_WORDS
            lines[-1].append((name, words))
            room -= width
        if lines != self._laid_out:
            self._laid_out = lines
            chips = [[self._chip(*part) for part in line] for line in lines]
            for last in chips[-1:]:
                last.append(button("Clear all", self._feed.clear_filters, "link"))
            refill(self._lines, *(row(*line, STRETCH, spacing=6) for line in chips))
            self.setVisible(bool(lines))

    def _chip(self, name: str | None, words: str) -> QWidget:
        clear = partial(self._feed.change, among=None) if name is None else partial(self._feed.filter, name, None)
        made = framed(
            row(ElidedLabel(words), close_button(f"Clear: {words}", clear), spacing=2, margins=(8, 3, 3, 3)), "chip"
        )
        made.setMaximumWidth(scaled(_WIDEST))
        return made
