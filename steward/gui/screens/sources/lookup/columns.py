"""The first step of a lookup: choosing a file, and checking how its columns are read."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.screens.sources.lookup.results import LookupResults
from steward.gui.shared.consent_values import ConsentValuesTable, describe_unknown_values
from steward.gui.shared.reading_options import ENCODINGS, phone_countries
from steward.gui.widgets import pickers
from steward.gui.widgets.controls import Choice
from steward.gui.widgets.dialogs import Dialog, confirm
from steward.gui.widgets.layouts import card, form
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import ElidedLabel, Label, advice, shortened
from steward.support.errors import CancelledError, StewardError
from steward.support.wording import counted
from steward.workspace.exports import LookupResult, MatchDueError
from steward.workspace.planning import ImportPlan, UnclearDatesError

LOOK_UP = "Look up a list…"
WHAT_IT_IS_FOR = "Find out who on a list is already here, without importing it."
_DATE_ORDERS = {None: "Choose…", "dmy": "Day first (31/12)", "mdy": "Month first (12/31)"}
_MOST_IN_VIEW, _MOST_VALUES_IN_VIEW = 10, 3


def offer_lookup(parent: QWidget, backend: Backend) -> None:
    if path := pickers.one_file(parent, "Choose the list to look up", pickers.TABLES):
        look_up(parent, backend, path)


def look_up(parent: QWidget, backend: Backend, path: Path, **reading: Any) -> None:
    """Read a file, and open its column check. If a match is due, offer to run that first."""

    def match_first() -> None:
        backend.write(
            "Matching",
            lambda workspace, progress: workspace.match(progress=progress),
            lambda _: look_up(parent, backend, path, **reading),
        )

    def refused(error: StewardError) -> bool:
        if isinstance(error, MatchDueError):
            confirm(parent, "Match first?", str(error), "Match, then look up", match_first)
        return isinstance(error, MatchDueError)

    backend.read_in_steps(
        f"Reading {path.name}",
        lambda workspace, progress: workspace.exports.lookup.plan(path, progress=progress, **reading),
        lambda plan: ColumnCheck(parent, backend, plan, reading).open(),
        refused,
    )


class ColumnCheck(Dialog):
    """Shows each column's samples beside its field, and looks the file up once they are confirmed."""

    def __init__(self, parent: QWidget, backend: Backend, plan: ImportPlan, reading: dict[str, Any]) -> None:
        super().__init__(parent, "Look up a list", "Look up")
        self._backend, self._plan, self._reading, self._window = backend, plan, reading, parent.window()
        table = plan.table
        self.columns = TextTable("Columns", ("Column in the file", "Sample values", "Read as"), stretch=1)
        self.columns.fill([header, "  ·  ".join(plan.samples(header)) or "(empty)", ""] for header in table.headers)
        self.targets = {header: Choice(f"Read {header} as", plan.kind.targets().items()) for header in table.headers}
        for position, (header, choice) in enumerate(self.targets.items()):
            choice.chosen.connect(partial(self._correct, header))
            self.columns.setCellWidget(position, 2, choice)
        self.columns.setColumnWidth(2, 262)
        self.values = ConsentValuesTable()
        self._values_card = card(self.values, margins=4)
        self.values.answered.connect(self._take_meanings)
        self.region = Choice("Country of phone numbers", phone_countries(), plan.region)
        self.dates = Choice("Date order", _DATE_ORDERS.items())
        self.sheet = Choice("Sheet", zip(table.sheets, table.sheets, strict=True), table.sheet)
        self.encoding = Choice("Text encoding", [(None, "Tell from the file"), *ENCODINGS.items()])
        self.encoding.set_value(reading.get("encoding"))
        self._form = form(
            *(("Phone country", self.region), ("Dates", self.dates), ("Sheet", self.sheet), ("Encoding", self.encoding))
        )
        self._form.setRowVisible(self.dates, False)
        self._form.setRowVisible(self.sheet, len(table.sheets) > 1)
        self._form.setRowVisible(self.encoding, bool(reading.get("encoding") or plan.accented_samples()))
        self._notes, self.problem = Label(role="caution", wrap=True), Label(role="danger", wrap=True)
        name = ElidedLabel(f"{table.path.name}: {counted(len(table.rows), 'row')}", "heading")
        about = advice(f"{WHAT_IT_IS_FOR} Correct any column that Steward got wrong. Nothing is stored.")
        parts = card(self.columns, margins=4), self._values_card, self._form, self._notes, self.problem
        self.lay_out(name, about, *parts, width=860)
        self.region.chosen.connect(self._take_settings)
        self.dates.chosen.connect(self._take_settings)
        self.sheet.chosen.connect(lambda: self._reread(sheet=self.sheet.value))
        self.encoding.chosen.connect(lambda: self._reread(encoding=self.encoding.value))
        self.rejected.connect(backend.stop_reading)
        self._show_columns()
        self.confirm.setFocus()

    def accept(self) -> None:
        """Look the file up. The dialog stays until that is done, so that a refusal can be answered here."""
        plan = self._plan
        self._set_busy(True)
        self._backend.read_in_steps(
            f"Looking up {plan.table.path.name}",
            lambda workspace, progress: workspace.exports.lookup.run(plan, progress),
            self._show_result,
            self._refused,
        )

    def _show_result(self, result: LookupResult) -> None:
        super().accept()
        LookupResults(self._window, self._backend, result).open()

    def _refused(self, error: StewardError) -> bool:
        self._set_busy(False)
        self.problem.say("" if isinstance(error, CancelledError) else str(error))
        if isinstance(error, UnclearDatesError):
            self._form.setRowVisible(self.dates, True)
            self.dates.setFocus()
        self.fit()
        return True

    def _set_busy(self, is_busy: bool) -> None:
        self.confirm.setText("Looking up…" if is_busy else "Look up")
        for each in (self.confirm, self.columns, self.values, self.region, self.dates, self.sheet, self.encoding):
            each.setEnabled(not is_busy)

    def _correct(self, header: str) -> None:
        self._plan.map_column(header, self.targets[header].value)
        self._show_columns()

    def _take_meanings(self) -> None:
        for cell, meaning in self.values.answers.items():
            self._plan.give_meaning(cell.column, cell.value, meaning)
        self._show_notes()

    def _take_settings(self) -> None:
        self._plan.region, self._plan.dates = self.region.value, self.dates.value
        self._show_notes()

    def _reread(self, **changed: Any) -> None:
        self.reject()
        look_up(self._window, self._backend, self._plan.table.path, **self._reading | changed | {"mapping": None})

    def _show_columns(self) -> None:
        plan = self._plan
        for header, choice in self.targets.items():
            choice.set_value(plan.mapping[header])
        self._form.setRowVisible(self.region, "phone" in plan.mapping.values())
        consent = self._backend.workspace.exports.lookup.consent_values(plan)
        self.values.show_columns(consent)
        self.values.fit_height(_MOST_VALUES_IN_VIEW)
        self._values_card.setVisible(bool(consent))
        self.columns.fit_height(_MOST_IN_VIEW // 2 if consent else _MOST_IN_VIEW)
        self._show_notes()

    def _show_notes(self) -> None:
        lookup = self._backend.workspace.exports.lookup
        notes = [describe_unknown_values(lookup.consent_values(self._plan)), *lookup.cautions(self._plan)]
        self._notes.say("\n".join(shortened(each, 260) for each in notes if each))
        self.problem.say("")
        self.fit()
