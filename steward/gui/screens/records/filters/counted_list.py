"""A short list of names, each with a count."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from steward.gui.theme import colours, font_like
from steward.gui.widgets.paged_list import paint_line
from steward.gui.widgets.text import one_line, shortened, tooltip

_BOX = 16


class Counted(NamedTuple):
    """One line of a `CountedList`."""

    value: str
    label: str
    figure: str
    tip: str = ""


class CountedList(QListWidget):
    """Lines that a click, Space or Enter picks. Its owner says which are marked: with a tick, or else in bold."""

    picked = Signal(str)

    def __init__(self, name: str, most_rows: int, has_ticks: bool) -> None:
        super().__init__()
        self._most_rows, self._has_ticks = most_rows, has_ticks
        self.lines: list[Counted] = []
        self.marked: frozenset[str] = frozenset()
        self.is_excluding = False
        self.setAccessibleName(name)
        self.setProperty("role", "counts")
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListWidget.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.ensurePolished()
        self.clicked.connect(lambda index: self.picked.emit(self.lines[index.row()].value))

    def fill(self, lines: Sequence[Counted], marked: Collection[str]) -> None:
        """Show the lines, with the cursor still on its value."""
        if (list(lines), frozenset(marked)) == (self.lines, self.marked):
            return
        at = self.lines[self.currentRow()].value if self.currentRow() >= 0 else None
        self.lines, self.marked = list(lines), frozenset(marked)
        with QSignalBlocker(self):
            while self.count() > len(lines):
                self.takeItem(self.count() - 1)
            for position, line in enumerate(lines):
                item = self.item(position) or QListWidgetItem(self)
                text = f"{shortened(one_line(line.label), 200)}, {line.figure}"
                if self._has_ticks and line.value in self.marked:
                    text += ", ticked"
                if item.text() != text:
                    item.setText(text)
                item.setToolTip(tooltip(line.tip or line.label))
            position = next((number for number, line in enumerate(lines) if line.value == at), 0)
            if position != self.currentRow():
                self.setCurrentRow(position)
        self.setFixedHeight(min(len(lines), self._most_rows) * max(self.sizeHintForRow(0), 0))
        self.setVisible(bool(lines))
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.currentRow() >= 0:
            self.picked.emit(self.lines[self.currentRow()].value)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, viewport = colours(), self.viewport().rect()
        first = max(self.indexAt(viewport.topLeft()).row(), 0)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for position, line in enumerate(self.lines[first : first + self._most_rows + 1], first):
                area, is_marked = self.visualItemRect(self.item(position)), line.value in self.marked
                area.setRight(viewport.right())
                has_cursor = self.hasFocus() and position == self.currentRow()
                painter.setPen(QColor(theme.accent_text) if has_cursor else Qt.PenStyle.NoPen)
                is_open = is_marked and not self._has_ticks
                painter.setBrush(QColor(theme.accent_soft) if is_open else Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(area.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
                if self._has_ticks:
                    self._paint_box(painter, QRect(2, area.center().y() - _BOX // 2 + 1, _BOX, _BOX), is_marked)
                figure = self.fontMetrics().horizontalAdvance(line.figure) + 6
                words = area.adjusted(_BOX + 10 if self._has_ticks else 5, 0, -figure - 6, 0)
                ink = theme.accent_text if is_open else theme.text if line.value else theme.muted
                paint_line(painter, words, line.label[:200], font_like(self.font(), bold=is_open), ink)
                paint_line(
                    painter, area.adjusted(area.width() - figure, 0, 0, 0), line.figure, self.font(), theme.muted
                )

    def _paint_box(self, painter: QPainter, box: QRect, is_ticked: bool) -> None:
        theme = colours()
        fill = theme.evidence_against if self.is_excluding else theme.accent
        painter.setPen(QColor(fill if is_ticked else theme.faint))
        painter.setBrush(QColor(fill if is_ticked else theme.surface))
        painter.drawRoundedRect(box.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 3.5, 3.5)
        if is_ticked:
            painter.setPen(QPen(QColor(theme.on_accent), 1.8, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            for x1, y1, x2, y2 in [(5, 8, 11, 8)] if self.is_excluding else [(4, 8, 7, 11), (7, 11, 12, 5)]:
                painter.drawLine(box.x() + x1, box.y() + y1, box.x() + x2, box.y() + y2)
