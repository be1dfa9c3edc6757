"""The table of a push's changes, with its filters."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from steward.fields.text import fold
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice, TextBox
from steward.gui.widgets.layouts import card, column, row
from steward.gui.widgets.tables import TextModel, fit_columns, on_open, selected_rows, table_of
from steward.gui.widgets.text import Label, one_line, shortened
from steward.model.outbox import Change, RowState
from steward.workspace.connectors import Line

_PREVIEW = {"Change": "change", "Name": "name", "Id in the CRM": "id", "Field": "field", "Old": "old", "New": "new"}
_RESULT = {"Result": "result", **_PREVIEW}
_DETAILED = {heading: name for heading, name in _RESULT.items() if name != "id"} | {"Details": "why"}
_NOTED = _PREVIEW | {"Details": "why"}


class _Lines(TextModel):
    lines: Sequence[Line] = ()
    _names: Sequence[str] = ()

    def show(self, lines: Sequence[Line], columns: dict[str, str]) -> None:
        self.beginResetModel()
        self.lines, self.length, self.headings, self._names = lines, len(lines), list(columns), list(columns.values())
        self.endResetModel()

    def text_at(self, row: int, column: int) -> str:
        line, name = self.lines[row], self._names[column]
        return str(getattr(line, name)) or "(emptied)" * (name == "new")


class Changes(QWidget):
    """Every change of a preview or a past push. The filters narrow what is shown, never what is sent."""

    selected = Signal()
    opened = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._all: Sequence[Line] = ()
        self._model, self._with_results = _Lines(self), False
        self.table, self._detail = table_of(self._model, "Changes"), Label(wrap=True)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.kind, self.result = Choice("Which changes to show"), Choice("Which results to show")
        self.search, self._count = TextBox("Find a name, an id or a value"), Label(role="muted")
        for choice in (self.kind, self.result):
            choice.setMinimumWidth(scaled(190))
            choice.chosen.connect(self._filter)
        self.search.settled.connect(self._filter)
        self.table.selectionModel().selectionChanged.connect(self._show_detail)
        on_open(self.table, self.opened.emit)
        filters = row(self.kind, self.result, (self.search, 1), self._count)
        self.setLayout(column(filters, (card(self.table, margins=4), 1), self._detail, spacing=6))

    @property
    def line(self) -> Line | None:
        return next((self._model.lines[each] for each in selected_rows(self.table)), None)

    def show_lines(self, lines: Sequence[Line], with_results: bool, result: str | None = None) -> None:
        """Show some changes, at first only those with one `result`, if it is given."""
        self._all, self._with_results = lines, with_results
        kinds, fields = Counter(each.change for each in lines), Counter(each.field for each in lines if each.field)
        by_kind = [(("change", name), f"{name}s ({count:,})") for name, count in kinds.items()]
        by_field = [(("field", name), f"Field: {name} ({count:,})") for name, count in fields.most_common()]
        self.kind.set_options([(None, "All changes"), *by_kind, *by_field])
        results = [(name, f"{name} ({count:,})") for name, count in Counter(each.result for each in lines).items()]
        self.result.set_options([(None, "All results"), *results], result)
        self.result.setVisible(with_results)
        self._filter()

    def _filter(self) -> None:
        lines, text = self._all, self.search.text()
        if self.kind.value:
            name, wanted = self.kind.value
            lines = [each for each in lines if getattr(each, name) == wanted]
        if self._with_results and self.result.value:
            lines = [each for each in lines if each.result == self.result.value]
        if words := fold(text).split() or text.split():
            lines = [each for each in lines if all(map(each.text.__contains__, words))]
        has_details = any(each.why for each in lines)
        lines = sorted(lines, key=_most_pressing_first) if has_details else lines
        detailed, plain = (_DETAILED, _RESULT) if self._with_results else (_NOTED, _PREVIEW)
        self._model.show(lines, detailed if has_details else plain)
        fit_columns(self.table, self.table.viewport().width() - scaled(160))
        self._count.setText(f"Showing {len(lines):,} of {len(self._all):,}" if len(lines) < len(self._all) else "")
        self.table.selectRow(0)
        self._show_detail()

    def _show_detail(self) -> None:
        line = self.line
        is_long = line and line.row.change in (Change.MERGE, Change.OPT_OUT) and line.new != "Yes"
        said = line and ". ".join(filter(None, [line.new if is_long else "", line.why]))
        self._detail.setText(shortened(one_line(f"{line.name} ({line.id}): {said}"), 480) if line and said else "")
        self.selected.emit()


def _most_pressing_first(line: Line) -> tuple[bool, ...]:
    return line.row.state != RowState.FAILED, line.row.state != RowState.SKIPPED, not line.why
