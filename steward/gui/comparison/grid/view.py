from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QScrollBar, QTableView

from steward.gui.comparison.cells import Cell, describe_folded, disputes_in, is_prominent
from steward.gui.comparison.grid.model import GridModel, cells_of
from steward.gui.comparison.grid.painting import CellDelegate, RecordHeads, height_for, laid_out, natural_width
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, column, framed, row
from steward.gui.widgets.tables import make_plain
from steward.gui.widgets.text import Label
from steward.support.wording import counted
from steward.workspace.browse import ClusterView, FieldRow

_NARROWEST, _WHILE_SCROLLING, _WIDEST = 122, 150, 250
_GOLDEN_WIDTH = 262
_MARGIN = 3


class _Table(QTableView):
    opened = Signal()
    left = Signal()

    def __init__(self, name: str, model: GridModel) -> None:
        super().__init__()
        self.setHorizontalHeader(RecordHeads(model))
        make_plain(self, name)
        self.setModel(model)
        self.setItemDelegate(CellDelegate(self, model))
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.doubleClicked.connect(self.opened)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Ignore letters, which are decisions here."""


class Grid(QFrame):
    """Records side by side. Field names and the golden record stay in place while the records scroll."""

    painted = Signal()
    cursor_moved = Signal()
    opened = Signal()
    """A cell was double-clicked, or Enter was pressed on it."""
    left = Signal()
    head_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.model = GridModel(self)
        self._shown: tuple[ClusterView, str, str] | None = None
        self._is_unfolded = False
        self.records, self.golden = _Table("Records side by side", self.model), _Table("Golden record", self.model)
        self.records.verticalHeader().show()
        self.records.verticalHeader().setMinimumWidth(88)
        self.records.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.golden.setProperty("role", "golden")
        self.golden.horizontalHeader().setStretchLastSection(True)
        self._in_use = self.records
        self.fold = button("", self.toggle_fold, "quiet")
        self._out_of_view, self._sideways = Label(role="muted"), QScrollBar(Qt.Orientation.Horizontal)
        self._sideways.setFixedWidth(120)
        self._below = Label(role="muted")
        self._foot = framed(row(STRETCH, self._below, margins=(0, 0, 10, 0)), "golden-foot")
        self._foot.setMinimumHeight(self.fontMetrics().height() + 12)
        for widget in (self.golden, self._foot):
            widget.setFixedWidth(_GOLDEN_WIDTH)
        under_records = row(self.fold, STRETCH, self._out_of_view, self._sideways, margins=(0, 0, 6, 0))
        self.setProperty("role", "card")
        tables, foot = row(self.records, self.golden, spacing=0), row((under_records, 1), self._foot, spacing=0)
        self.setLayout(column((tables, 1), foot, spacing=0, margins=(_MARGIN, _MARGIN, 0, 0)))
        self._connect_tables()

    def show_view(self, view: ClusterView, golden_is: str, author: str) -> None:
        is_same = self._shown is not None and self._shown[0].seen == view.seen
        self._shown = view, golden_is, author
        self._fill(keep_place=is_same)

    def prepare_for(self, view: ClusterView, author: str) -> None:
        """Measure and shape a view's cells before it is shown, since both are remembered."""
        cells = cells_of(view, list(filter(is_prominent, view.rows)), author)
        widths = [*self._widths(cells, len(view.records))[:-1], self.golden.columnWidth(self.model.golden_column)]
        for line in cells:
            for cell, width in zip(line, widths, strict=True):
                laid_out(cell, self.records.font(), width)

    def show_pair(self, pair: tuple[int, ...]) -> None:
        self.model.pair = pair
        self.records.horizontalHeader().viewport().update()

    def bring_into_view(self, position: int) -> None:
        """Scroll no further than it takes to show that record whole."""
        records = self.records
        right = records.horizontalHeader().sectionPosition(position) + records.columnWidth(position)
        bar, room = records.horizontalScrollBar(), records.viewport().width()
        records.updateGeometries()
        bar.setValue(min(max(bar.value(), right - room), right - records.columnWidth(position)))

    def toggle_fold(self) -> None:
        self._is_unfolded = not self._is_unfolded
        self._fill(keep_place=True)

    def cursor_at(self) -> tuple[FieldRow | None, int | None]:
        """Return the field under the cursor, and the position of the record unless it is the golden one."""
        index = self._in_use.currentIndex()
        if not index.isValid():
            return None, None
        return self.model.rows[index.row()], None if self._in_use is self.golden else index.column()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn and isinstance(watched, _Table):
            self._in_use = watched
            self.cursor_moved.emit()
        elif watched is self.records.viewport():
            if event.type() == QEvent.Type.Resize:
                self._fit()
            elif event.type() == QEvent.Type.Paint:
                self.painted.emit()
        return False

    def _connect_tables(self) -> None:
        ours, goldens = self.records.verticalScrollBar(), self.golden.verticalScrollBar()
        inner = self.records.horizontalScrollBar()
        for one, other in ((ours, goldens), (goldens, ours), (inner, self._sideways), (self._sideways, inner)):
            one.valueChanged.connect(other.setValue)
        for bar in (ours, inner):
            bar.rangeChanged.connect(self._tell_what_is_out_of_view)
        ours.valueChanged.connect(self._tell_what_is_out_of_view)
        for table in (self.records, self.golden):
            table.installEventFilter(self)
            table.opened.connect(self.opened)
            table.left.connect(self.left)
            table.selectionModel().currentChanged.connect(self.cursor_moved)
        self.records.viewport().installEventFilter(self)
        self.records.horizontalHeader().sectionClicked.connect(self.head_clicked)

    def _fill(self, keep_place: bool) -> None:
        assert self._shown is not None
        view, golden_is, author = self._shown
        was_on, position = self.cursor_at()
        folded = [each for each in view.rows if not is_prominent(each)]
        rows = [each for each in view.rows if is_prominent(each)] + (folded if self._is_unfolded else [])
        disputed = {each.lock.field for each in disputes_in(view)}
        rows.sort(key=lambda each: each.field.name not in disputed)
        self.model.show(view, rows, golden_is, author)
        last = self.model.golden_column
        for each in range(last + 1):
            self.records.setColumnHidden(each, each == last)
            self.golden.setColumnHidden(each, each != last)
        more = counted(len(folded), "more field")
        self.fold.setText(f"▾ Hide {more}" if self._is_unfolded else f"▸ {more}, {describe_folded(folded)}")
        self.fold.setVisible(bool(folded))
        self.records.updateGeometries()
        self._fit()
        fields = [each.field for each in rows]
        if not keep_place:
            self.records.verticalScrollBar().setValue(0)
            self.records.horizontalScrollBar().setValue(0)
        elif was_on and was_on.field in fields:
            cell = self.model.index(fields.index(was_on.field), last if position is None else position)
            self._in_use.setCurrentIndex(cell)
        self.cursor_moved.emit()

    def _fit(self) -> None:
        cells, font = self.model.cells, self.records.font()
        if self.model.golden_column < 1:
            return
        widths = self._widths(cells, self.model.golden_column)
        for position, width in enumerate(widths[:-1]):
            self.records.setColumnWidth(position, width)
        for number, line in enumerate(cells):
            height = max(height_for(cell, font, width) for cell, width in zip(line, widths, strict=True))
            self.records.setRowHeight(number, height)
            self.golden.setRowHeight(number, height)
        tables = self.records.horizontalHeader().sizeHint().height() + self.records.verticalHeader().length()
        foot = max(self._foot.minimumHeight(), self.fold.sizeHint().height())
        self.setMaximumHeight(tables + foot + _MARGIN + 2 * self.frameWidth())
        self._tell_what_is_out_of_view()

    def _widths(self, cells: list[list[Cell]], count: int) -> list[int]:
        """Return the widths of `count` records' columns, then of the golden one."""
        font, room = self.records.font(), self.records.viewport().width()
        widths = [
            min(max([_NARROWEST, *(natural_width(line[each], font) for line in cells)]), _WIDEST)
            for each in range(count)
        ]
        if sum(widths) <= room:
            widths = [width + (room - sum(widths)) // count for width in widths]
        elif count * _NARROWEST <= room:
            # Wrapped values are better than a record out of sight.
            share = (room - count * _NARROWEST) / (sum(widths) - count * _NARROWEST)
            widths = [_NARROWEST + int((width - _NARROWEST) * share) for width in widths]
        else:
            widths = [room // max(room // _WHILE_SCROLLING, 1)] * count
        return [*widths, _GOLDEN_WIDTH - self.golden.verticalScrollBar().sizeHint().width()]

    def _tell_what_is_out_of_view(self) -> None:
        """Say what is scrolled out of view, since nobody should merge what they have not seen."""
        inner, down = self.records.horizontalScrollBar(), self.records.verticalScrollBar()
        self._sideways.setRange(0, inner.maximum())
        self._sideways.setPageStep(inner.pageStep())
        self._sideways.setVisible(inner.maximum() > 0)
        self._out_of_view.say(f"Scroll for all {self.model.golden_column} records" if inner.maximum() else "")
        self._below.setText("More fields below ↓" if down.value() < down.maximum() else "")
