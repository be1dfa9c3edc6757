"""The table's cells, its cursor and its selection."""

from collections.abc import Callable, Collection, Iterable

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QRect, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractItemView, QTableView

from steward.gui.screens.records.table.headers import PADDING, Headings, Margin, sections_in_view
from steward.gui.screens.records.table.marks import paint_lock
from steward.gui.screens.records.table.model import RowsModel
from steward.gui.screens.records.wording import CHECKING
from steward.gui.theme import colours
from steward.gui.widgets.tables import Index
from steward.rules.filters import LOCKED, TABLE_COLUMNS, is_linked
from steward.workspace.table import View

_MOST_FOLLOWED = 1000
"""A selection of more rows is given up when the rows change, since finding each again would hold up the window."""
_LOCK_WIDTH = 14
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_Flag = QItemSelectionModel.SelectionFlag


class Grid(QTableView):
    """A table of any length. Nothing that it does takes longer for more rows, selected or not."""

    moved = Signal()
    """The cursor or the selection is another."""
    menu_wanted = Signal(QPoint)

    def __init__(self) -> None:
        super().__init__()
        self.rows = RowsModel(self)
        self.headings = Headings(self.rows)
        self.is_faded = False
        self.setHorizontalHeader(self.headings)
        self.setVerticalHeader(Margin(self.rows))
        self.setModel(self.rows)
        self.setAccessibleName("Table of golden records")
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setProperty("role", "records")

    @property
    def cursor_at(self) -> tuple[int, str] | None:
        """Return the row and the column's name of the cell under the cursor."""
        index = self.currentIndex()
        return (index.row(), self.rows.names[index.column()]) if index.isValid() else None

    def show_view(self, view: View, names: list[str], keeps_place: bool, size_columns: Callable[[], object]) -> None:
        """Show some columns of a view. If it `keeps_place`, the cursor and the selection follow their entities."""
        old, (row, name) = self.rows.view, self.cursor_at or (0, "")
        if old is not None and names == self.rows.names and view.has_rows_of(old):
            self.rows.view = view
            self.repaint_all()
            return
        across, down = self.horizontalScrollBar().value(), self.verticalScrollBar().value()
        column = names.index(name) if name in names else min(max(self.currentIndex().column(), 0), len(names) - 1)
        columns = [names.index(each) for each in self.selected_names() if each in names]
        is_followed = keeps_place and self.selected_count() <= _MOST_FOLLOWED
        selected = view.positions(self.selected_entities()) if is_followed else []
        if keeps_place and old:
            now = next(iter(view.positions([old.entity(row)])), min(row, len(view) - 1))
            row, down = now, down + now - row
        else:
            row = down = 0
        self.rows.reset(view, names)
        size_columns()
        self.updateGeometries()
        self._select(row, column, selected or [row], columns if selected and columns else [column])
        self.horizontalScrollBar().setValue(across)
        self.verticalScrollBar().setValue(down)

    def go_to(self, entities: Collection[int]) -> None:
        """Select some entities' rows and bring them into view, unless they are the selection already."""
        positions = self.rows.view.positions(entities) if self.rows.view else []
        if positions and (self.selected_count() != len(positions) or set(self.selected_entities()) != set(entities)):
            column = max(self.currentIndex().column(), 0)
            self._select(positions[0], column, positions, [column])
            self.scrollTo(self.currentIndex())

    def repaint_all(self) -> None:
        for part in (self, self.headings, self.verticalHeader()):
            part.viewport().update()

    def selected_spans(self) -> list[range]:
        """Return the rows with a selected cell, in order."""
        spans: list[range] = []
        for top, bottom in sorted((block.top(), block.bottom()) for block in self._blocks()):
            if spans and top <= spans[-1].stop:
                spans[-1] = range(spans[-1].start, max(spans[-1].stop, bottom + 1))
            else:
                spans.append(range(top, bottom + 1))
        return spans

    def selected_count(self) -> int:
        return sum(map(len, self.selected_spans()))

    def selected_entities(self) -> list[int]:
        view = self.rows.view
        return [entity for span in self.selected_spans() for entity in view.entities_in(span)] if view else []

    def selected_names(self) -> list[str]:
        """Return the columns with a selected cell, in order."""
        columns = {column for block in self._blocks() for column in range(block.left(), block.right() + 1)}
        return [self.rows.names[column] for column in sorted(columns)]

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        # Qt's own would list every selected cell for a screen reader, which hears of the cursor anyway.
        self.viewport().update()
        self.moved.emit()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.viewport().update()
        self.moved.emit()

    def keyboardSearch(self, search: str) -> None:
        """Ignore letters, since searching by them would read every row."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            if self.indexAt(event.pos()).isValid():
                self.menu_wanted.emit(event.globalPos())
        else:
            self.ask_for_menu()

    def ask_for_menu(self) -> None:
        self.scrollTo(self.currentIndex())
        self.menu_wanted.emit(self.viewport().mapToGlobal(self.visualRect(self.currentIndex()).bottomLeft()))

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint every cell in one call, since each call from Qt into Python has to wait for a busy thread."""
        if not (view := self.rows.view):
            return
        theme, area, height = colours(), self.viewport().rect(), self.verticalHeader().defaultSectionSize()
        rows = sections_in_view(self.verticalHeader(), area.height())
        columns = [
            (column, self.columnViewportPosition(column), self.columnWidth(column))
            for column in sections_in_view(self.headings, area.width())
        ]
        blocks = [each for each in self._blocks() if each.bottom() >= rows.start and each.top() < rows.stop]
        with QPainter(self.viewport()) as painter:
            painter.setOpacity(0.45 if self.is_faded else 1)
            for row in rows:
                top, locked = self.rowViewportPosition(row), view.names(row, LOCKED)
                for column, left, width in columns:
                    cell, is_locked = QRect(left, top, width, height), self.rows.names[column] in locked
                    if any(block.contains(column, row) for block in blocks):
                        painter.fillRect(cell, QColor(theme.accent_soft))
                    elif is_locked:
                        painter.fillRect(cell, QColor(theme.gold))
                    self._paint_cell(painter, cell, row, column, is_locked)
                painter.fillRect(0, top + height - 1, area.width(), 1, QColor(theme.line))
            if self.currentIndex().isValid():
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
                painter.setPen(QPen(QColor(theme.accent_text if self.hasFocus() else theme.control), 1))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(0, 0, 0, -1))

    def _paint_cell(self, painter: QPainter, cell: QRect, row: int, column: int, is_locked: bool) -> None:
        if text := self.rows.text_at(row, column):
            theme, room = colours(), cell.adjusted(PADDING, 0, -4 - _LOCK_WIDTH * is_locked, -1)
            ink = theme.text
            if self.rows.names[column] in TABLE_COLUMNS or is_linked(self.rows.names[column]):
                ink = theme.faint if text == CHECKING else theme.muted
            painter.setPen(QColor(ink))
            painter.drawText(
                room, _LEFT, self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
            )
        if is_locked:
            paint_lock(painter, cell.right() - 9, cell.center().y())

    def _blocks(self) -> list[QRect]:
        """Return the selection as rectangles of cells."""
        selection = self.selectionModel().selection()
        spans = (selection.at(number) for number in range(selection.count()))
        return [QRect(span.left(), span.top(), span.width(), span.height()) for span in spans]

    def _select(self, row: int, column: int, rows: Iterable[int], columns: Iterable[int]) -> None:
        selection, index, across = QItemSelection(), self.rows.index, _runs(columns)
        for down in _runs(rows):
            for each in across:
                selection.select(index(down[0], each[0]), index(down[-1], each[-1]))
        self.selectionModel().setCurrentIndex(index(row, column), _Flag.NoUpdate)
        self.selectionModel().select(selection, _Flag.ClearAndSelect)


def _runs(numbers: Iterable[int]) -> list[range]:
    runs: list[range] = []
    for number in sorted(numbers):
        if runs and runs[-1].stop == number:
            runs[-1] = range(runs[-1].start, number + 1)
        else:
            runs.append(range(number, number + 1))
    return runs
