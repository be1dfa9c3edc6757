import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from steward.gui.theme import colours, font_like
from steward.model.pairs import weight_of
from steward.workspace.matcher import HIGHEST_WEIGHT, LOWEST_WEIGHT, Scores

REVIEW, MERGE = 0, 1
_BARS = 60
_TICKS = (0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 0.99, 0.999, 0.9999)
_STOPS = [
    *(n / 100 for n in range(1, 99)),
    *(n / 1000 for n in range(990, 999)),
    *(n / 10000 for n in range(9990, 10000)),
]
"""Where a line can be put: ever finer towards certainty, as the axis is."""
_REACH = 14
_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_PageDown: -10, Qt.Key.Key_PageUp: 10}


class Histogram(QWidget):
    """The learned scores as bars, with two lines to drag."""

    moved = Signal(int, float)
    """`REVIEW` or `MERGE`, and where a person wants that line."""

    def __init__(self) -> None:
        super().__init__()
        self._bars = [0] * _BARS
        self._lines, self._chosen, self._is_dragging, self._may_merge = (0.05, 0.9), MERGE, False, True
        self._flags = [QRectF(), QRectF()]
        self._grip = 0.0
        """How far from its line the pointer took hold, so that the line does not jump."""
        self.setAccessibleName("Scores of the pairs, with the review and merge lines")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumHeight(150)

    def show_scores(self, scores: Scores) -> None:
        self._bars = [0] * _BARS
        for each in scores.scores:
            self._bars[min(int(_along(each.weight) * _BARS), _BARS - 1)] += each.pairs
        self.update()

    def show_lines(self, review_at: float, merge_at: float, may_merge: bool) -> None:
        self._lines, self._may_merge = (review_at, merge_at), may_merge
        self.setAccessibleDescription(f"{self._caption(REVIEW)}. {self._caption(MERGE)}.")
        self.update()

    def x_of(self, chance: float) -> float:
        weight = min(weight_of(chance), HIGHEST_WEIGHT)
        return self._plot().left() + _along(weight) * self._plot().width()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        line = self._line_at(event.position())
        if line is not None and event.button() == Qt.MouseButton.LeftButton:
            self._chosen, self._is_dragging = line, True
            self._grip = event.position().x() - self.x_of(self._lines[line])
            self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging:
            x = event.position().x() - self._grip
            self.moved.emit(self._chosen, min(_STOPS, key=lambda stop: abs(self.x_of(stop) - x)))
        else:
            is_on_a_line = self._line_at(event.position()) is not None
            self.setCursor(Qt.CursorShape.SizeHorCursor if is_on_a_line else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._is_dragging = False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Space):
            self._chosen = MERGE if self._chosen == REVIEW else REVIEW
            self.update()
        elif step := next((by for key, by in _STEPS.items() if key == event.key()), 0):
            now = self._lines[self._chosen]
            ahead = (
                [each for each in _STOPS if each > now] if step > 0 else [each for each in _STOPS[::-1] if each < now]
            )
            if ahead:
                self.moved.emit(self._chosen, ahead[: abs(step)][-1])
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_axes(painter)
            self._paint_bars(painter)
            for line in (REVIEW, MERGE):
                self._paint_line(painter, line)

    def _plot(self) -> QRectF:
        height = self.fontMetrics().height()
        return QRectF(self.rect()).adjusted(58, height + 16, -26, -height - 6)

    def _line_at(self, at: QPointF) -> int | None:
        for line, flag in enumerate(self._flags):
            if flag.contains(at):
                return line
        x, (review, merge) = at.x(), map(self.x_of, self._lines)
        # Of two lines in one place, each is taken from its own side.
        line = REVIEW if x < (review + merge) / 2 else MERGE
        return line if abs(x - (review, merge)[line]) <= _REACH else None

    def _height_of(self, pairs: int) -> float:
        """Return a bar's height, on a log scale so that the sure pairs do not flatten the doubtful ones."""
        return self._plot().height() * math.log1p(pairs) / math.log1p(max(*self._bars, 1))

    def _caption(self, line: int) -> str:
        return f"{('Review', 'Merge' if self._may_merge else 'Sure')[line]} from {self._lines[line] * 100:g}%"

    def _paint_axes(self, painter: QPainter) -> None:
        plot, theme, align = self._plot(), colours(), Qt.AlignmentFlag
        painter.setFont(font_like(self.font(), 0.86))
        for pairs in (10**power for power in range(len(str(max(self._bars))))):
            y = plot.bottom() - self._height_of(pairs)
            painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), QColor(theme.line))
            painter.setPen(QColor(theme.muted))
            label = "1 pair" if pairs == 1 else f"{pairs:,}"
            painter.drawText(QRectF(0, y - 9, plot.left() - 8, 18), align.AlignRight | align.AlignVCenter, label)
        painter.fillRect(QRectF(plot.left(), plot.bottom(), plot.width(), 1), QColor(theme.control))
        for tick in _TICKS:
            label = f"{tick * 100:g}%{' and up' if tick == _TICKS[-1] else ''}"
            painter.drawText(QRectF(self.x_of(tick) - 50, plot.bottom() + 4, 100, 18), align.AlignHCenter, label)

    def _paint_bars(self, painter: QPainter) -> None:
        plot, theme = self._plot(), colours()
        width, edges = plot.width() / _BARS, (plot.left(), *map(self.x_of, self._lines), plot.right())
        inks = (theme.faint, theme.mark_line, theme.evidence_for if self._may_merge else theme.mark_line)
        for left, right, ink in zip(edges, edges[1:], inks, strict=False):
            painter.setClipRect(QRectF(left, 0, right - left, self.height()))
            for number, height in enumerate(map(self._height_of, self._bars)):
                bar = QRectF(plot.left() + number * width + 1, plot.bottom() - height, width - 2, height)
                painter.fillRect(bar, QColor(ink))
        painter.setClipping(False)

    def _paint_line(self, painter: QPainter, line: int) -> None:
        theme, x, text = colours(), self.x_of(self._lines[line]), self._caption(line)
        is_chosen = self.hasFocus() and line == self._chosen
        painter.setFont(font_like(self.font(), 0.92, bold=True))
        width = painter.fontMetrics().horizontalAdvance("◂ Review from 99.99% ▸") + 8
        # Each flag gives way to the other, and to the edges.
        middle = min(max(sum(map(self.x_of, self._lines)) / 2, width + 3), self.width() - width - 3)
        left = min(x - width / 2, middle - width - 2) if line == REVIEW else max(x - width / 2, middle + 2)
        flag = QRectF(min(max(left, 1), self.width() - width - 1), 1, width, self.fontMetrics().height() + 8)
        painter.setPen(QPen(QColor(theme.accent_text), 3 if is_chosen else 1.5))
        painter.drawLine(QPointF(x, flag.bottom()), QPointF(x, self._plot().bottom()))
        painter.setPen(QColor(theme.accent_text))
        painter.setBrush(QColor(theme.accent if is_chosen else theme.accent_soft))
        painter.drawRoundedRect(flag, 6, 6)
        painter.setPen(QColor(theme.on_accent if is_chosen else theme.accent_text))
        painter.drawText(flag, Qt.AlignmentFlag.AlignCenter, f"◂ {text} ▸")
        self._flags[line] = flag


def _along(weight: float) -> float:
    return min(max((weight - LOWEST_WEIGHT) / (HIGHEST_WEIGHT - LOWEST_WEIGHT), 0), 1)
