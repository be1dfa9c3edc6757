"""Every golden value with its rule, record, source and date."""

from PySide6.QtWidgets import QWidget

from steward.gui.desk.cells import record_number
from steward.gui.widgets.dialogs import tell
from steward.gui.widgets.layouts import card
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import day, moment, sentence_case
from steward.workspace import ClusterView

_HEADERS = ("Field", "Golden value", "Rule", "Record", "Source", "Date", "Note")


def show_origins(parent: QWidget, view: ClusterView) -> None:
    rows = []
    for row in view.rows:
        if golden := row.golden:
            if lock := golden.lock:
                origin = [f"Stays with {record_number(view, lock.record)}", lock.author, moment(lock.at), lock.note]
            elif record := golden.record:
                origin = [
                    f"{record_number(view, record.id)} (id {record.source_id})",
                    record.source,
                    day(golden.date),
                    "",
                ]
            else:
                origin = [""] * 4
            rows.append([row.field.label, golden.value or "(cleared)", sentence_case(golden.rule), *origin])
    table = TextTable("Golden values and their origins", _HEADERS)
    table.fill(rows)
    table.fit_height(most_rows=13)
    message = "A date is the source's own, or else the day of the import. For a lock, it says who set it and when."
    tell(parent, "Where each value came from", message, card(table, margins=4), width=1120)
