from PySide6.QtWidgets import QFrame

from steward.gui.shared.row_counts import RowCounts
from steward.gui.widgets.controls import button
from steward.gui.widgets.empty_state import NextStep
from steward.gui.widgets.layouts import STRETCH, column, framed, refill, row
from steward.gui.widgets.scrolling import Squeezed
from steward.gui.widgets.tables import TextTable, fit_columns
from steward.gui.widgets.text import Label, advice, one_line, sentence_case
from steward.model.kinds import Kind
from steward.support.wording import counted
from steward.workspace.exports import EXPORTS, CellChange, ExportTable

_MARGIN = 14
_MOST_CHANGES, _FIELDS_IN_VIEW = 1000, 4
_ANSWERING = (
    "In the “answer” column, give records that are the same one letter, and the others another. "
    "Then choose More, and Apply an answered sheet."
)


class Preview(QFrame):
    """The first rows of an export, and who is left out of it."""

    def __init__(self) -> None:
        super().__init__()
        self.headline, self.counts = Label(role="title", wrap=True), RowCounts()
        self.cautions, self.remarks = Label(role="caution", wrap=True), advice()
        self.table, self._steps = TextTable("The first rows"), row()
        self.fields, self._changes = TextTable("Changes by field", ("Field", "Changes")), list[CellChange]()
        self.fields.itemSelectionChanged.connect(self._show_field)
        self.setProperty("role", "card")
        above = row((self.headline, 1), self._steps), self.cautions, self.counts, self.remarks, self.fields
        lines = column(*above, (self.table, 100), STRETCH, margins=(_MARGIN, 10, _MARGIN, 8))
        self.setLayout(column(Squeezed("The preview", framed(lines))))

    def show_message(self, text: str, *steps: NextStep) -> None:
        self.headline.setText("Preview")
        self.remarks.say(text)
        self._offer(steps)
        for widget in (self.counts, self.cautions, self.fields, self.table):
            widget.hide()

    def show_table(self, table: ExportTable, kind: Kind, caution: str, *steps: NextStep) -> None:
        report, rows = table.report, list(table.rows)
        self.headline.setText(f"{counted(report.rows, 'row')} to export")
        self._offer(steps)
        adds_up = bool(report.entities and report.left_out)
        self.counts.setVisible(adds_up)
        if adds_up:
            self.counts.show_sum(report.entities, sentence_case(kind.plural), report.left_out, report.rows, "Rows")
        cautions = [
            *(f"Left out: {count:,} {why}." for why, count in report.left_out.items() if not adds_up),
            report.suppressed and f"Includes {report.suppressed:,} not to be contacted, marked in “suppressed”.",
            report.unmatched and f"{report.unmatched:,} not matched yet, and so possibly duplicates.",
            report.about_unused or 0,
            *report.notes,
            caution or 0,
        ]
        # These are read on screen, and mean little unless their last columns are in view.
        is_read_here = report.what in ("changes", "excluded")
        hidden = _hidden_columns(table.headers) if is_read_here or report.what in ("send-list", "golden") else []
        also = "each row's id, and the other parts of each name" if len(hidden) > 1 else "each row's id"
        remarks = [
            rows and hidden and f"The file also has {also}.",
            rows and "answer" in table.headers and _ANSWERING,
            len(rows) < report.rows and f"Below are the first {len(rows)} rows.",
            not rows and EXPORTS[report.what].when_empty,
        ]
        self.cautions.say("\n".join(each for each in cautions if isinstance(each, str)))
        self.remarks.say(" ".join(each for each in remarks if isinstance(each, str)))
        if table.changes:
            self._show_changes(table)
            return
        self.fields.hide()
        self.table.set_headers(table.headers)
        self.table.fill(rows)
        self.table.setVisible(bool(rows))
        for position, header in enumerate(table.headers):
            self.table.setColumnHidden(position, header in hidden)
        if is_read_here:
            fit_columns(self.table, self.width() - 2 * _MARGIN)

    def _show_changes(self, table: ExportTable) -> None:
        """Show an update's changes field by field, since its rows also repeat what stays."""
        self._changes = table.changes
        self.remarks.say("Choose a field to see its old and new values. A rollback file is written too.")
        self.fields.fill([each.column, each.summary] for each in table.report.field_changes)
        self.fields.fit_height(_FIELDS_IN_VIEW)
        self.fields.show()
        self.fields.selectRow(0)
        self._show_field()

    def _show_field(self) -> None:
        if chosen := self.fields.item(max(self.fields.currentRow(), 0), 0):
            own = (each for each in self._changes if one_line(each.column) == chosen.text())
            first = sorted(own, key=lambda each: not each.old)[:_MOST_CHANGES]
            self.table.set_headers(("Old", "New", "Record"))
            self.table.fill([each.old, each.new or "(emptied)", each.name] for each in first)
            for position in range(self.table.columnCount()):
                self.table.showColumn(position)
            self.table.show()

    def _offer(self, steps: tuple[NextStep, ...]) -> None:
        refill(self._steps, *(button(text, go, "link") for text, go in steps))


def _hidden_columns(headers: list[str]) -> list[str]:
    """Return the columns that would push a row's email out of view, unless the steward has chosen their order."""
    lesser = ("entity_id", "name_prefix", "middle_name", "name_suffix", *["full_name"] * ("last_name" in headers))
    return [each for each in headers if each in lesser] if len(headers) > 1 and headers[0] == "entity_id" else []
