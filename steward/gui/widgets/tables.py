"""Read-only tables of plain text."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QListWidget, QTableView, QTableWidget, QTableWidgetItem

from steward.gui.theme import scaled
from steward.gui.widgets.controls import action
from steward.gui.widgets.text import one_line, shortened, tooltip

Index = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()
_WIDEST_COLUMN, _STILL_READABLE = 300, 120
_LONGEST_CELL = 400


def make_plain(view: QTableView, name: str) -> None:
    """Name a table, turn off its grid and editing, and let Tab leave it."""
    view.setAccessibleName(name)
    view.setShowGrid(False)
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setCornerButtonEnabled(False)
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    view.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.verticalHeader().hide()
    view.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 16)
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)


def table_of(model: QAbstractTableModel, name: str) -> QTableView:
    view = QTableView()
    make_plain(view, name)
    view.setProperty("role", "table")
    view.setModel(model)
    return view


def selected_rows(view: QTableView) -> list[int]:
    selection = view.selectionModel().selection()
    spans = (selection.at(number) for number in range(selection.count()))
    return [position for span in spans for position in range(span.top(), span.bottom() + 1)]


def on_key(view: QTableView, key: str, pressed: Callable[[], object]) -> None:
    """Call `pressed` for a key, but only while the table has the keyboard."""
    action(view, key, pressed, key).setShortcutContext(Qt.ShortcutContext.WidgetShortcut)


def on_open(view: QTableView, opened: Callable[[], object]) -> None:
    """Call `opened` for a double click or Enter."""
    view.doubleClicked.connect(lambda: opened())
    for key in ("Return", "Enter"):
        on_key(view, key, opened)


def fit_columns(view: QTableView, room: int | None = None) -> None:
    """Size the columns to their contents. Given `room`, narrow the widest to fit, as far as they stay readable."""
    view.horizontalHeader().setResizeContentsPrecision(60)
    view.resizeColumnsToContents()
    widths = [view.columnWidth(position) + 8 for position in range(view.model().columnCount())]
    widest, bar = scaled(_WIDEST_COLUMN), view.verticalScrollBar().sizeHint().width()
    while room and widest > scaled(_STILL_READABLE) and sum(min(width, widest) for width in widths) + bar > room:
        widest -= 2
    for position, width in enumerate(widths):
        view.setColumnWidth(position, min(width, widest))


def text_list(name: str) -> QListWidget:
    made = QListWidget()
    made.setAccessibleName(name)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    # Rows added before the style sheet applies would be laid out without their padding.
    made.ensurePolished()
    return made


class TextModel(QAbstractTableModel):
    """A table of any length, whose cells' texts are only asked for when they come into view."""

    headings: Sequence[str] = ()
    length = 0

    def text_at(self, row: int, column: int) -> str:
        raise NotImplementedError

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self.length

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = self.text_at(index.row(), index.column())
        return tooltip(text) if role == Qt.ItemDataRole.ToolTipRole else one_line(text)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        is_heading = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.headings[section] if is_heading else None


class TextTable(QTableWidget):
    """A table of up to a few thousand rows. The column `stretch`, by default the last, takes the spare width."""

    def __init__(self, name: str, headers: Sequence[str] = (), stretch: int | None = None) -> None:
        super().__init__()
        make_plain(self, name)
        self.setProperty("role", "table")
        self.set_headers(headers)
        if stretch is None:
            self.horizontalHeader().setStretchLastSection(True)
        else:
            self.horizontalHeader().setSectionResizeMode(stretch, QHeaderView.ResizeMode.Stretch)

    def set_headers(self, headers: Sequence[str]) -> None:
        self.setColumnCount(len(headers))
        self.setHorizontalHeaderLabels([one_line(header) for header in headers])

    def fill(self, rows: Iterable[Sequence[str]]) -> None:
        listed = list(rows)
        self.setRowCount(len(listed))
        for number, cells in enumerate(listed):
            for position, text in enumerate(cells):
                item = QTableWidgetItem(shortened(one_line(text), _LONGEST_CELL))
                item.setToolTip(tooltip(text))
                self.setItem(number, position, item)
        fit_columns(self)

    def fit_height(self, most_rows: int) -> None:
        """Fix the height at that of the rows, up to a limit, for a dialog that takes its size from its contents."""
        self.ensurePolished()
        rows = min(self.rowCount(), most_rows) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(
            rows + self.horizontalHeader().sizeHint().height() + self.horizontalScrollBar().sizeHint().height()
        )
