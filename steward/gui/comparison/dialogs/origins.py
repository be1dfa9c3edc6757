"""Every golden value with its rule, record, source and date."""

from PySide6.QtWidgets import QWidget

from steward.gui.comparison.cells import golden_text, record_number
from steward.gui.widgets.dialogs import tell
from steward.gui.widgets.layouts import card
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import day, moment, sentence_case
from steward.workspace.browse import ClusterView
from steward.workspace.entities import GoldenValue

_HEADERS = ("Field", "Golden value", "Rule", "Source", "Date", "Record")


def show_origins(parent: QWidget, view: ClusterView) -> None:
    table = TextTable("Golden values and their origins", _HEADERS, stretch=_HEADERS.index("Golden value"))
    table.fill(
        [row.field.label, golden_text(row, view) or "(cleared)", *_origin(view, row.golden)]
        for row in view.rows
        if row.golden
    )
    table.fit_height(most_rows=12)
    message = "A date is the source's own, or else the day of the import. A lock shows who set it, and when."
    tell(parent, "Where each value came from", message, card(table, margins=4), width=1160)


def _origin(view: ClusterView, golden: GoldenValue) -> list[str]:
    if lock := golden.lock:
        rule = f"Locked: “{lock.note}”" if lock.note else "Locked"
        return [rule, lock.author, moment(lock.at), f"Stays with {record_number(view, lock.record)}"]
    if record := golden.record:
        number = f"{record_number(view, record.id)} (id {record.source_id})"
        return [sentence_case(golden.rule), record.source, day(golden.date), number]
    return [sentence_case(golden.rule), "", "", ""]
