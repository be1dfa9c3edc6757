"""A list of any length, of which only the rows in view are read."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QTableView

from steward.gui.theme import colours, font_like
from steward.gui.widgets.tables import NO_PARENT, Index, make_plain, selected_rows
from steward.gui.widgets.text import one_line, tooltip

_PAGE = 20
FIRST_IDS = 200
"""How many a screen asks for, until someone scrolls past them."""
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class ListRow(NamedTuple):
    """The texts of one row in a `PagedList`."""

    title: str = ""
    figure: str = ""
    detail: str = ""


Loader = Callable[[Sequence[int]], Mapping[int, ListRow]]
Finder = Callable[[int], list[int]]
"""Gives a list's ids, up to a limit."""


class PagedModel(QAbstractTableModel):
    """The ids of a `PagedList`, whose rows are loaded a page at a time."""

    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.ids: list[int] = []
        self._load: Loader = lambda _: {}
        self._entries: dict[int, ListRow] = {}
        self._more: Finder | None = None

    def reset(self, ids: list[int], load: Loader, more: Finder | None) -> None:
        self.beginResetModel()
        self.ids, self._load, self._entries, self._more = ids, load, {}, more
        self.endResetModel()

    def canFetchMore(self, parent: Index = NO_PARENT) -> bool:
        return self._more is not None and not parent.isValid()

    def fetchMore(self, parent: Index = NO_PARENT) -> None:
        limit, known = 4 * len(self.ids), set(self.ids)
        found = self._more(limit) if self._more else []
        if len(found) < limit:
            self._more = None
        if new := [key for key in found if key not in known]:
            self.beginInsertRows(NO_PARENT, len(self.ids), len(self.ids) + len(new) - 1)
            self.ids += new
            self.endInsertRows()

    def entry(self, position: int) -> ListRow:
        if self.ids[position] not in self._entries:
            start = position - position % _PAGE
            page = self.ids[start : start + _PAGE]
            # Another program may have settled one since the ids were read.
            self._entries |= dict.fromkeys(page, ListRow()) | dict(self._load(page))
        return self._entries[self.ids[position]]

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.ids)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else 1

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return ", ".join(filter(None, self.entry(index.row())))
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip("\n".join(filter(None, self.entry(index.row()))))
        return None


class PagedList(QTableView):
    """A list of two-line rows. It is a table of one column, because a QListView lays out every row."""

    moved = Signal()
    """A person changed the selection."""

    def __init__(self, name: str) -> None:
        super().__init__()
        make_plain(self, name)
        self.entries = PagedModel(self)
        self.setModel(self.entries)
        self.setItemDelegate(_EntryDelegate(self))
        self.setProperty("role", "list")
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.horizontalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 20)
        self._is_filling = False
        self.selectionModel().selectionChanged.connect(self._report_move)

    @property
    def ids(self) -> list[int]:
        return self.entries.ids

    def selected_ids(self) -> list[int]:
        return [self.ids[position] for position in selected_rows(self)]

    def fill(self, ids: list[int], load: Loader, select: Sequence[int] = (), more: Finder | None = None) -> None:
        """List the ids, and select those of `select` or else the first. `more` finds the rest of a longer list."""
        scrolled_to = self.verticalScrollBar().value() if select else 0
        self._is_filling = True
        self.verticalScrollBar().setValue(0)  # or a shorter list would be at its end, and ask for more
        self.entries.reset(ids, load, more)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled_to)
        if ids:
            indexes = [self.entries.index(ids.index(key), 0) for key in select if key in ids]
            indexes = indexes or [self.entries.index(0, 0)]
            self.selectionModel().setCurrentIndex(indexes[0], QItemSelectionModel.SelectionFlag.Clear)
            for index in indexes:
                self.selectionModel().select(QItemSelection(index, index), QItemSelectionModel.SelectionFlag.Select)
            self.scrollTo(indexes[0])
            if abs(self.verticalScrollBar().value() - scrolled_to) > 1:
                self.scrollTo(indexes[0], QTableView.ScrollHint.PositionAtCenter)
        self._is_filling = False

    def select_none(self) -> None:
        """Leave no row selected or current, so that Down goes to the first."""
        self._is_filling = True
        self.selectionModel().clear()
        self._is_filling = False

    def moveCursor(self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        """Make Home and End go to the first and last row. In a table they would stay in the row."""
        if action not in (self.CursorAction.MoveHome, self.CursorAction.MoveEnd):
            return super().moveCursor(action, modifiers)
        while action == self.CursorAction.MoveEnd and self.entries.canFetchMore():
            self.entries.fetchMore()
        return self.entries.index(0 if action == self.CursorAction.MoveHome else len(self.ids) - 1, 0)

    def keyboardSearch(self, search: str) -> None:
        """Ignore letters: they are decisions here, and searching by them would read every row."""

    def _report_move(self) -> None:
        if not self._is_filling:
            self.moved.emit()


class _EntryDelegate(QStyledItemDelegate):
    def __init__(self, view: PagedList) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, theme = self._view, colours()
        area, entry = view.visualRect(index), view.entries.entry(index.row())
        if view.selectionModel().isSelected(index):
            painter.fillRect(area, QColor(theme.accent_soft))
            edge = theme.accent if view.hasFocus() else theme.faint
            painter.fillRect(QRect(area.left(), area.top(), 3, area.height()), QColor(edge))
        painter.fillRect(QRect(area.left(), area.bottom(), area.width(), 1), QColor(theme.line))
        height = view.fontMetrics().height()
        line = QRect(area.left() + 12, area.top() + 9, area.width() - 24, height)
        figure_width = view.fontMetrics().horizontalAdvance(entry.figure) + 2
        figure = QRect(line.right() - figure_width, line.top(), figure_width + 1, height)
        title = line.adjusted(0, 0, -figure_width - 6, 0)
        paint_line(painter, title, entry.title, font_like(view.font(), bold=True), theme.text)
        paint_line(painter, figure, entry.figure, view.font(), theme.text)
        paint_line(painter, line.translated(0, height + 2), entry.detail, font_like(view.font(), 0.92), theme.muted)


def paint_line(painter: QPainter, area: QRect, text: str, font: QFont, colour: str) -> None:
    painter.setFont(font)
    painter.setPen(QColor(colour))
    painter.drawText(area, _LEFT, _elided(text, font, area.width()))


@lru_cache(maxsize=256)
def _elided(text: str, font: QFont, width: int) -> str:
    return QFontMetrics(font).elidedText(one_line(text), Qt.TextElideMode.ElideRight, width)
