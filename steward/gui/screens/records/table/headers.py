"""The table's headings and its margin of marks. They paint themselves, since Qt's would ask about every row."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QHeaderView

from steward.gui.screens.records.query import Query
from steward.gui.screens.records.table import marks
from steward.gui.screens.records.table.model import RowsModel
from steward.gui.screens.records.wording import is_in_review
from steward.gui.theme import colours, font_like
from steward.gui.widgets.paged_list import paint_line
from steward.rules.filters import LOCKED, SUPPRESSED

PADDING, MENU_WIDTH, ARROW_WIDTH = 8, 20, 12
_MARGIN_WIDTH, _NARROWEST = 54, 48


def sections_in_view(header: QHeaderView, length: int) -> range:
    """Return the rows or columns that are within the first `length` pixels of a header."""
    first, last = header.logicalIndexAt(0), header.logicalIndexAt(length - 1)
    return range(first, header.count() if last < 0 else last + 1) if first >= 0 else range(0)


class Headings(QHeaderView):
    """The columns' labels, with the order and the filters marked. A click sorts, and the chevron opens a menu."""

    sort_wanted = Signal(int)
    menu_wanted = Signal(int)

    def __init__(self, rows: RowsModel) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._rows, self.query = rows, Query()
        self._pressed_at: QPoint | None = None
        self.setAccessibleName("Column headings")
        self.setSectionsMovable(True)
        self.setMinimumSectionSize(_NARROWEST)

    def below(self, column: int) -> QPoint:
        """Return where on the screen a column's menu goes."""
        return self.mapToGlobal(QPoint(max(self.sectionViewportPosition(column), 0), self.height()))

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 18)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_resizing = self.cursor().shape() == Qt.CursorShape.SplitHCursor
        is_click = event.button() == Qt.MouseButton.LeftButton and not is_resizing
        self._pressed_at = event.position().toPoint() if is_click else None
        super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        super().mouseDoubleClickEvent(event)
        self._pressed_at = None if self.cursor().shape() == Qt.CursorShape.SplitHCursor else event.position().toPoint()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        at, pressed_at, self._pressed_at = event.position().toPoint(), self._pressed_at, None
        if pressed_at is None or (at - pressed_at).manhattanLength() >= QApplication.startDragDistance():
            return
        if (column := self.logicalIndexAt(at)) >= 0:
            end = self.sectionViewportPosition(column) + self.sectionSize(column)
            (self.menu_wanted if at.x() >= end - MENU_WIDTH - 2 else self.sort_wanted).emit(column)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (column := self.logicalIndexAt(event.pos())) >= 0:
            self.menu_wanted.emit(column)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, height, font = colours(), self.height(), font_like(self.font(), 0.95, bold=True)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(0, height - 1, self.width(), 1, QColor(theme.control))
            for column in sections_in_view(self, self.width()):
                name, left, width = (
                    self._rows.names[column],
                    self.sectionViewportPosition(column),
                    self.sectionSize(column),
                )
                is_sorted, is_filtered = name == self.query.sort_by, name in self.query.wanted
                room = width - PADDING - MENU_WIDTH - ARROW_WIDTH * is_sorted
                ink = theme.accent_text if is_sorted or is_filtered else theme.muted
                paint_line(painter, QRect(left + PADDING, 0, room, height), self._rows.label_at(column), font, ink)
                painter.fillRect(left + width - 1, 8, 1, height - 16, QColor(theme.border))
                if is_sorted:
                    marks.paint_arrow(painter, left + width - MENU_WIDTH - 5, height / 2, self.query.descending)
                (marks.paint_funnel if is_filtered else marks.paint_chevron)(painter, left + width - 12, height / 2)


class Margin(QHeaderView):
    """The marks beside each row. A click on them selects the row."""

    def __init__(self, rows: RowsModel) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._rows = rows
        self.setAccessibleName("Marks")
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setMinimumSectionSize(1)
        self.setDefaultSectionSize(self.fontMetrics().height() + 13)

    def sizeHint(self) -> QSize:
        return QSize(_MARGIN_WIDTH, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        if (view := self._rows.view) is None:
            return
        line, height = QColor(colours().line), self.defaultSectionSize()
        with QPainter(self.viewport()) as painter:
            for row in sections_in_view(self, self.height()):
                top = self.sectionViewportPosition(row)
                painter.fillRect(0, top + height - 1, self.width(), 1, line)
                middle = top + (height - 1) / 2
                if view.names(row, SUPPRESSED):
                    marks.paint_suppressed(painter, 13, middle)
                elif not view.table.is_checked:
                    marks.paint_unknown(painter, 13, middle)
                if is_in_review(view, row):
                    marks.paint_question(painter, 29, middle)
                if view.names(row, LOCKED):
                    marks.paint_lock(painter, 44, middle)
