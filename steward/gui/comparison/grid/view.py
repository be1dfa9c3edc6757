"""The grid: two tables that scroll together, one of the records and one of the golden record."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QScrollBar, QTableView

from steward.gui.comparison.cells import Cell, cells_of
from steward.gui.comparison.grid.density import Density, density_for
from steward.gui.comparison.grid.headers import FieldHeads, RecordHeads
from steward.gui.comparison.grid.model import GridModel
from steward.gui.comparison.grid.painting import CellDelegate, Setting, height_for, laid_out, natural_width
from steward.gui.comparison.heads import ColumnHead
from steward.gui.comparison.rows import arranged, is_identifying
from steward.gui.comparison.summary import FieldVerdict
from steward.gui.theme import font_like, scaled
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import column, row
from steward.gui.widgets.tables import make_plain
from steward.gui.widgets.text import ElidedLabel, Label
from steward.model.kinds import Kind
from steward.support.wording import counted
from steward.workspace.browse import ClusterView, FieldRow

_WHILE_SCROLLING, _WIDEST = 150, 280
_MARGIN, _LEAST_HEIGHT = 3, 170
_LINES_OF_A_NAME, _LINES_OF_A_NOTE, _LINES_IN_FULL = 3, 2, 40


@dataclass(frozen=True)
class Shown:
    """What a grid shows."""

    view: ClusterView
    heads: list[ColumnHead]
    """The golden record's comes last."""
    kind: Kind
    author: str


class _Table(QTableView):
    opened = Signal()
    left = Signal()

    def __init__(self, name: str, model: GridModel, setting_of: Callable[[int], Setting]) -> None:
        super().__init__()
        self._model, self.heads = model, RecordHeads(model)
        self.setHorizontalHeader(self.heads)
        self.setVerticalHeader(FieldHeads(model))
        make_plain(self, name)
        self.setModel(model)
        self.setItemDelegate(CellDelegate(self, model, setting_of))
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.doubleClicked.connect(self.opened)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.left.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.opened.emit()
        elif event.matches(QKeySequence.StandardKey.Copy) and (at := self.currentIndex()).isValid():
            line = self._model.rows[at.row()]
            QGuiApplication.clipboard().setText([*line.cells, line.golden.value if line.golden else ""][at.column()])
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
    name_clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.model = GridModel(self)
        self._shown: Shown | None = None
        self._is_unfolded = self._needs_golden = False
        self.records = _Table("Records side by side", self.model, self._setting_of)
        self.golden = _Table("Golden record", self.model, self._setting_of)
        self.records.verticalHeader().show()
        self.golden.setProperty("role", "golden")
        self.golden.horizontalHeader().setStretchLastSection(True)
        self._in_use = self.records
        self._corner = Label(role="muted", wrap=True)
        self._corner.setParent(self.records)
        self._corner.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom)
        self.fold = button("", self.toggle_fold, "quiet")
        self._show_golden = button("Golden record (G)", self.toggle_golden, "link")
        self.hint = ElidedLabel(role="muted")
        self.hint.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._out_of_view, self._sideways = Label(role="flag"), QScrollBar(Qt.Orientation.Horizontal)
        self._sideways.setFixedWidth(scaled(120))
        self._sideways.setAccessibleName("Records")
        parts = self.fold, (self.hint, 1), self._show_golden, self._out_of_view, self._sideways
        self._foot = row(*parts, spacing=14, margins=(0, 0, 10, 0))
        self._foot.addStrut(self.fontMetrics().height() + 12)
        self.setProperty("role", "card")
        tables = row(self.records, self.golden, spacing=0)
        self.setLayout(column((tables, 1), self._foot, spacing=0, margins=(_MARGIN, _MARGIN, _MARGIN, 0)))
        self._connect_tables()

    def show_view(self, shown: Shown) -> None:
        is_same = self._shown is not None and self._shown.view.seen == shown.view.seen
        self._shown = shown
        self._fill(keep_place=is_same)

    def prepare_for(self, view: ClusterView, kind: Kind, author: str) -> None:
        """Measure and shape a view's cells before it is shown, since both are remembered."""
        rows, density = arranged(view, kind).shown, self._density_for(len(view.records))
        cells = cells_of(view, rows, author)
        widths, setting = self._widths(cells, len(view.records), density), self._setting(density, 1)
        for line in cells:
            for cell, width in zip(line, widths, strict=False):
                laid_out(cell, setting, width)

    def show_verdicts(self, pair: tuple[int, ...], verdicts: dict[str, FieldVerdict], named: str) -> None:
        """Show how two records compare. `named` says which they are, where there are more."""
        self._corner.setText(named and f"Comparing\n{named}")
        self.model.pair, self.model.verdicts = pair, verdicts
        for header in (self.records.horizontalHeader(), self.records.verticalHeader()):
            header.viewport().update()

    def under_head(self, position: int) -> QPoint:
        """Return the point on the screen below a record's heading."""
        self.bring_into_view(position)
        return self.records.viewport().mapToGlobal(QPoint(self.records.columnViewportPosition(position), 0))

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

    def toggle_golden(self) -> None:
        """Show the golden record even where the records must then scroll, or stop doing so."""
        self._needs_golden = not self._needs_golden
        self._fit()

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
        elif watched is self.records.viewport() and event.type() == QEvent.Type.Paint:
            self.painted.emit()
        return False

    def minimumSizeHint(self) -> QSize:
        """Ask for a few rows, so that the open details never leave only the headings."""
        return super().minimumSizeHint().expandedTo(QSize(0, scaled(_LEAST_HEIGHT)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit()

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
        names = self.records.verticalHeader()
        names.sectionClicked.connect(lambda position: self.name_clicked.emit(self.model.rows[position].field.name))

    def _fill(self, keep_place: bool) -> None:
        assert self._shown is not None
        view, (was_on, position) = self._shown.view, self.cursor_at()
        rows, folded = arranged(view, self._shown.kind)
        rows += folded if self._is_unfolded else []
        self.model.show(rows, self._shown.heads, cells_of(view, rows, self._shown.author), view.pinned)
        last = self.model.golden_column
        for each in range(last + 1):
            self.records.setColumnHidden(each, each == last)
            self.golden.setColumnHidden(each, each != last)
        more = counted(len(folded), "more field") if folded else "Long values in full"
        self.fold.setText("▾ Show less (F)" if self._is_unfolded else f"▸ {more} (F)")
        self.fold.setAccessibleName(self.fold.text()[2:])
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
        cells, count = self.model.cells, self.model.golden_column
        if count < 1:
            return
        self.model.density = density = self._density_for(count)
        self.records.verticalHeader().setFixedWidth(density.names + density.verdicts)
        self._corner.setGeometry(0, 0, density.names + density.verdicts - 8, self.records.heads.sizeHint().height() - 4)
        self.golden.setFixedWidth(density.golden)
        self.golden.setVisible(bool(density.golden))
        self._show_golden.setVisible(not density.golden)
        policy = Qt.ScrollBarPolicy.ScrollBarAlwaysOff if density.golden else Qt.ScrollBarPolicy.ScrollBarAsNeeded
        self.records.setVerticalScrollBarPolicy(policy)
        widths = self._widths(cells, count, density)
        for position in range(count):
            self.records.setColumnWidth(position, widths[position])
        for number, line in enumerate(cells):
            setting = self._setting_of(number)
            height = max(height_for(cell, setting, width) for cell, width in zip(line, widths, strict=False))
            self.records.setRowHeight(number, height)
            self.golden.setRowHeight(number, height)
        tables = self.records.horizontalHeader().sizeHint().height() + self.records.verticalHeader().length()
        self.setMaximumHeight(tables + self._foot.sizeHint().height() + _MARGIN + 2 * self.frameWidth())
        self.records.updateGeometries()
        self._tell_what_is_out_of_view()

    def _room(self) -> int:
        return self.width() - 2 * (_MARGIN + self.frameWidth())

    def _density_for(self, records: int) -> Density:
        return density_for(records, self._room(), self._needs_golden)

    def _setting(self, density: Density, most_lines: int) -> Setting:
        return Setting(font_like(self.records.font(), density.font_scale), density.padding, most_lines)

    def _setting_of(self, number: int) -> Setting:
        assert self._shown is not None
        lines = _LINES_OF_A_NAME if is_identifying(self.model.rows[number], self._shown.kind) else _LINES_OF_A_NOTE
        return self._setting(self.model.density, _LINES_IN_FULL if self._is_unfolded else lines)

    def _widths(self, cells: list[list[Cell]], count: int, density: Density) -> list[int]:
        """Return the widths of `count` records' columns, then of the golden one if it is shown."""
        bar, narrowest = self.golden.verticalScrollBar().sizeHint().width(), density.narrowest
        room, setting = (
            self._room() - density.names - density.verdicts - (density.golden or bar),
            self._setting(density, 1),
        )
        widths = [
            min(max([narrowest, *(natural_width(line[each], setting) for line in cells)]), scaled(_WIDEST))
            for each in range(count)
        ]
        if sum(widths) <= room:
            widths = [width + (room - sum(widths)) // count for width in widths]
        elif density.fits(count, self._room()):
            # Wrapped values are better than a record out of sight.
            widths = [room // count] * count
        else:
            widths = [room // max(room // scaled(_WHILE_SCROLLING), 1)] * count
        return [*widths, density.golden - bar] if density.golden else widths

    def _tell_what_is_out_of_view(self) -> None:
        """Say what is scrolled out of view, since nobody should merge what they have not seen."""
        inner, down = self.records.horizontalScrollBar(), self.records.verticalScrollBar()
        self._sideways.setRange(0, inner.maximum())
        self._sideways.setPageStep(inner.pageStep())
        self._sideways.setVisible(inner.maximum() > 0)
        below = ["More fields below ↓"] * (down.value() < down.maximum())
        aside = [f"Scroll for all {self.model.golden_column} records"] * bool(inner.maximum())
        self._out_of_view.say("   ".join(below + aside))
