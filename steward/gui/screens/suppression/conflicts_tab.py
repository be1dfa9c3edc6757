from PySide6.QtWidgets import QWidget

from steward.gui.shared.export_rows import ExportRowsModel
from steward.gui.shared.exporting import preview_of
from steward.gui.shared.screen import Screen
from steward.gui.widgets.controls import button
from steward.gui.widgets.layouts import STRETCH, card, column, row
from steward.gui.widgets.tables import fit_columns, on_open, table_of
from steward.gui.widgets.text import Label, advice
from steward.model.records import anchor_of
from steward.workspace.exports import EXPORTS, ExportTable

_EXPORT = "consent-conflicts"


class ConflictsTab(QWidget):
    """Opt-outs that a later import contradicts."""

    def __init__(self, screen: Screen) -> None:
        super().__init__()
        self._backend, self.model, routes = screen.backend, ExportRowsModel(self), screen.routes
        self.table, self._none = table_of(self.model, "Contradicted opt-outs"), Label(role="info", wrap=True)
        self.table.horizontalHeader().setStretchLastSection(True)
        person = button("Open under Records", lambda: routes.records.emit([anchor_of(self._selected("entity_id"))]))
        entry = button("Show its entry", lambda: routes.entries.emit([int(self._selected("entry"))]))
        export = button("Export…", lambda: routes.export_of.emit(_EXPORT, {}))
        self._need_rows = (person, entry, export)
        parts = (
            advice(EXPORTS[_EXPORT].purpose),
            self._none,
            (card(self.table, margins=4), 1),
            row(*self._need_rows, STRETCH),
        )
        self.setLayout(column(*parts, spacing=10))
        on_open(self.table, person.click)

    def refresh(self) -> None:
        self._show(None)
        self._backend.read_in_steps("Looking for contradictions", preview_of(_EXPORT, None), self._show)

    def _show(self, found: ExportTable | None) -> None:
        rows = list(found.rows) if found else []
        self.model.show(found.headers if found else (), rows, {})
        fit_columns(self.table, self.table.width())
        self.table.selectRow(0)
        self._none.say(EXPORTS[_EXPORT].when_empty if found and not rows else "")
        for each in self._need_rows:
            each.setEnabled(bool(rows))

    def _selected(self, header: str) -> str:
        return self.model.rows[max(self.table.currentIndex().row(), 0)][self.model.headers.index(header)]
