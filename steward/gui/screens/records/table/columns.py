"""Which columns are shown, in which order and how wide."""

from collections.abc import Mapping

from PySide6.QtCore import QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFontMetrics
from PySide6.QtWidgets import QAbstractItemView, QListWidgetItem, QWidget

from steward.gui.screens.records.table.grid import Grid
from steward.gui.screens.records.table.headers import ARROW_WIDTH, MENU_WIDTH, PADDING
from steward.gui.theme import font_like
from steward.gui.widgets.controls import button
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH, card, column, row
from steward.gui.widgets.tables import text_list
from steward.gui.widgets.text import advice, one_line, shortened
from steward.model.kinds import OTHERS, Field
from steward.rules.filters import ACCOUNT_NAME, PARENT, PEOPLE, STATUS, TABLE_COLUMNS, is_linked

_USUAL = ("first_name", "last_name", "company", "title", "email", "phone", "domain", "city", "country")
_FEWEST_USUAL = 6
_SAMPLE, _WIDEST_FITTED, _WIDEST = 60, 230, 1200
_NAME = Qt.ItemDataRole.UserRole


def usual_columns(fields: Mapping[str, Field]) -> list[str]:
    """Return the columns that say most about a row, made up with others where a list has few of those."""
    usual = [name for name in _USUAL if name in fields and (name != "domain" or "first_name" not in fields)]
    unwanted = {*usual, *TABLE_COLUMNS, *OTHERS.values(), "full_name"}
    others = [
        name for name, each in fields.items() if name not in unwanted and not (each.is_consent or is_linked(name))
    ]
    shown = [*usual, *others[: max(_FEWEST_USUAL - len(usual), 0)], STATUS]
    at = shown.index("company") + 1 if "company" in shown else -1
    return [*shown[:at], *(name for name in (ACCOUNT_NAME, PARENT, PEOPLE) if name in fields), *shown[at:]]


class Columns(QObject):
    """Keeps a grid's columns as the steward has arranged them."""

    changed = Signal()

    def __init__(self, grid: Grid) -> None:
        super().__init__(grid)
        self._grid = grid
        self.chosen: list[str] = []
        """In order, or none for the usual ones."""
        self.widths: dict[str, int] = {}
        """Those that the steward has set."""
        self._fitted: dict[str, int] = {}
        self._is_sizing = False
        grid.headings.sectionResized.connect(self._keep_width)
        grid.headings.sectionMoved.connect(self._follow_drag)
        grid.headings.sectionHandleDoubleClicked.disconnect()
        grid.headings.sectionHandleDoubleClicked.connect(self._fit)

    def names(self, fields: Mapping[str, Field]) -> list[str]:
        return [name for name in self.chosen if name in fields] or usual_columns(fields)

    def choose(self, names: list[str]) -> None:
        self.chosen = names
        self.changed.emit()

    def hide(self, name: str) -> None:
        self.choose([each for each in self._grid.rows.names if each != name])

    def move(self, name: str, to: int) -> None:
        names = [each for each in self._grid.rows.names if each != name]
        self.choose([*names[:to], name, *names[to:]])

    def fit(self, name: str) -> None:
        self._fit(self._grid.rows.names.index(name))

    def apply_widths(self) -> None:
        """Size the columns. Each is fitted to its first rows only once, so that filtering does not move them."""
        grid, self._is_sizing = self._grid, True
        for position, name in enumerate(grid.rows.names):
            if name not in self._fitted and grid.rows.rowCount():
                self._fitted[name] = min(self._natural_width(position, 0, 0.85), _WIDEST_FITTED)
            width = self.widths.get(name) or self._fitted.get(name) or self._natural_width(position, 0, 1)
            grid.setColumnWidth(position, min(width, _WIDEST))
        self._is_sizing = False

    def ask(self, fields: Mapping[str, Field]) -> None:
        dialog = ColumnsDialog(self._grid, fields, self.names(fields))
        dialog.ask(lambda: self.choose(dialog.names()))

    def _natural_width(self, position: int, first: int, share: float) -> int:
        """Return the width that shows a column's label, and a share of the values in some rows from `first` on."""
        grid, metrics = self._grid, self._grid.fontMetrics()
        rows = range(first, min(first + _SAMPLE, grid.rows.rowCount()))
        widths = sorted(filter(None, (metrics.horizontalAdvance(grid.rows.text_at(each, position)) for each in rows)))
        label = QFontMetrics(font_like(grid.font(), 0.95, bold=True)).horizontalAdvance(grid.rows.label_at(position))
        values = widths[round(share * (len(widths) - 1))] if widths else 0
        return max(values + 2 * PADDING, label + PADDING + MENU_WIDTH + ARROW_WIDTH + 2)

    def _fit(self, position: int) -> None:
        width = self._natural_width(position, max(self._grid.rowAt(0), 0), 1)
        self._grid.setColumnWidth(position, min(width, _WIDEST // 2))

    def _keep_width(self, position: int, _old: int, width: int) -> None:
        if not self._is_sizing and position < len(self._grid.rows.names):
            self.widths[self._grid.rows.names[position]] = width

    def _follow_drag(self, position: int, was_at: int, is_at: int) -> None:
        """Move the column in the model and not in the header, so that a position means one thing everywhere."""
        with QSignalBlocker(self._grid.headings):
            self._grid.headings.moveSection(is_at, was_at)
        self.move(self._grid.rows.names[position], is_at)


class ColumnsDialog(Dialog):
    """Asks which columns to show, and in which order."""

    def __init__(self, parent: QWidget, fields: Mapping[str, Field], shown: list[str]) -> None:
        super().__init__(parent, "Choose the columns", "Show these")
        self._fields, self.list = fields, text_list("Columns")
        self.list.setFixedHeight(380)
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.list.itemChanged.connect(lambda: self.confirm.setEnabled(bool(self.names())))
        self._list(shown)
        buttons = column(
            button("Move up", lambda: self._move(-1)),
            button("Move down", lambda: self._move(1)),
            STRETCH,
            button("Tick all", lambda: self._list(list(dict.fromkeys([*self.names(), *fields]))), "link"),
            button("The usual ones", lambda: self._list(usual_columns(fields)), "link"),
        )
        about = advice("Tick the columns to show. Drag them, here or in the table, to change their order.")
        self.lay_out(about, row((card(self.list, margins=4), 1), buttons))
        self.list.setFocus()

    def names(self) -> list[str]:
        items = map(self.list.item, range(self.list.count()))
        return [each.data(_NAME) for each in items if each.checkState() == Qt.CheckState.Checked]

    def _list(self, shown: list[str]) -> None:
        self.list.clear()
        for name in dict.fromkeys([*shown, *self._fields]):
            item = QListWidgetItem(shortened(one_line(self._fields[name].label), 80))
            item.setData(_NAME, name)
            item.setCheckState(Qt.CheckState.Checked if name in shown else Qt.CheckState.Unchecked)
            self.list.addItem(item)
        self.list.setCurrentRow(0)
        self.confirm.setEnabled(bool(shown))

    def _move(self, step: int) -> None:
        position = self.list.currentRow()
        if position >= 0 and 0 <= position + step < self.list.count():
            self.list.insertItem(position + step, self.list.takeItem(position))
            self.list.setCurrentRow(position + step)
