"""Choosing a range of dates or numbers, on a histogram or by typing its ends."""

import math
from datetime import date

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from steward.gui.theme import colours
from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.layouts import column, row
from steward.gui.widgets.text import Label
from steward.workspace.table import Spread

Bound = date | float | None
_HEIGHT = 44


class Histogram(QWidget):
    """The bars of a spread, with those in the range coloured. Dragging across it chooses a range."""

    dragged = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._spread: Spread | None = None
        self._shares = 0.0, 1.0
        self._pressed_at: float | None = None
        self.setFixedHeight(_HEIGHT)
        self.setCursor(Qt.CursorShape.CrossCursor)

    def show_spread(self, spread: Spread | None, low: Bound, high: Bound) -> None:
        self._spread = spread
        self.setVisible(spread is not None)
        if spread:
            start, width = _measure(spread.lowest), _measure(spread.highest) - _measure(spread.lowest) or 1
            self._shares = (
                0 if low is None else (_measure(low) - start) / width,
                1 if high is None else (_measure(high) - start) / width,
            )
            self.setAccessibleName(f"Histogram from {_written(spread.lowest)} to {_written(spread.highest)}")
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position().x() / self.width()
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._spread and self._pressed_at is not None:
            bars, ends = len(self._spread.bars), (self._pressed_at, event.position().x() / self.width())
            first, last = (min(max(math.floor(each * bars), 0), bars - 1) for each in sorted(ends))
            self._shares = first / bars, (last + 1) / bars
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._spread and self._pressed_at is not None:
            self._pressed_at = None
            (low, high), spread = self._shares, self._spread
            self.dragged.emit(
                _bound_at(spread, low) if low > 0 else None, _bound_at(spread, high) if high < 1 else None
            )

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._spread:
            return
        theme, bars, (low, high) = colours(), self._spread.bars, self._shares
        step, tallest = self.width() / len(bars), max(bars)
        with QPainter(self) as painter:
            painter.fillRect(0, _HEIGHT - 1, self.width(), 1, QColor(theme.border))
            for position, count in enumerate(bars):
                height = max(count / tallest * (_HEIGHT - 3), 2) if count else 0
                is_within = (position + 0.9) / len(bars) >= low and (position + 0.1) / len(bars) <= max(high, 0.01)
                area = QRectF(position * step, _HEIGHT - 1 - height, step - 1.5, height)
                painter.fillRect(area, QColor(theme.accent if is_within else theme.control))


class RangeInput(QWidget):
    """The two ends of a range. Either may be left open."""

    chosen = Signal(object, object)

    def __init__(self, label: str) -> None:
        super().__init__()
        self.low, self.high = TextBox(f"{label}: from", "From"), TextBox(f"{label}: to", "To")
        self._problem = Label(role="flag", wrap=True)
        self._are_dates = True
        self._shown: tuple[Bound, Bound] = None, None
        self._problem.hide()
        self.setLayout(column(row(self.low, Label("–", "muted"), self.high, spacing=4), self._problem, spacing=4))
        for box in (self.low, self.high):
            box.setProperty("role", "compact")
            box.settled.connect(self._read)

    def show_range(self, spread: Spread | None, low: Bound, high: Bound) -> None:
        if spread:
            self.low.setPlaceholderText(_written(spread.lowest))
            self.high.setPlaceholderText(_written(spread.highest))
        if known := [each for each in (spread and spread.lowest, low, high) if each is not None]:
            self._are_dates = isinstance(known[0], date)
        if (low, high) != self._shown:  # or it would write over what is being typed
            self._shown = low, high
            self.low.setText(_written(low))
            self.high.setText(_written(high))
            self._problem.hide()

    def _read(self) -> None:
        try:
            self._shown = self._bound_in(self.low), self._bound_in(self.high)
        except ValueError:
            self._problem.say("Write a date as 2026-03-27." if self._are_dates else "Write a number as 1250.5.")
        else:
            self._problem.hide()
            self.chosen.emit(*self._shown)

    def _bound_in(self, box: TextBox) -> Bound:
        if not (text := box.text().strip()):
            return None
        if self._are_dates:
            return date.fromisoformat(text)
        if not math.isfinite(number := float(text)):
            raise ValueError(text)
        return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _measure(bound: date | float) -> float:
    return bound.toordinal() if isinstance(bound, date) else bound


def _bound_at(spread: Spread, share: float) -> date | float:
    start, width = _measure(spread.lowest), _measure(spread.highest) - _measure(spread.lowest)
    if spread.scale == "date":
        return date.fromordinal(round(start + share * width))
    return round(start + share * width, 2 - math.floor(math.log10(width or 1)))


def _written(bound: Bound) -> str:
    return "" if bound is None else bound.isoformat() if isinstance(bound, date) else f"{bound:.15g}"
