from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from steward.gui.shared.consent_values import describe_unknown_values
from steward.gui.shared.screen import Screen
from steward.gui.theme import scaled
from steward.gui.widgets.controls import Choice
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH, card
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import ElidedLabel, Label, shortened
from steward.model.kinds import load_kind
from steward.support.errors import CancelledError, StewardError
from steward.support.wording import joined
from steward.workspace.lists import EntryOptions, ListReport, WhichRowsError

_NOT_USED = "note"
_READ_AS = (
    "email",
    "phone",
    "domain",
    "linkedin_url",
    "opted_out",
    "opted_in",
    "consent",
    "mailing_status",
    "status",
    "email_bounced",
    "do_not_call",
    "deceased",
    "on_hold",
)


class ListPreview(Dialog):
    """The preview of a suppression file. `how` gains the steward's answers; `back` gets a refusal of `options`."""

    def __init__(
        self,
        screen: Screen,
        path: Path,
        options: EntryOptions,
        how: dict[str, Any],
        back: Callable[[StewardError], object],
    ) -> None:
        super().__init__(screen, "Load this list?", "Load")
        self._screen, self._path, self._options, self.how, self._back = screen, path, options, how, back
        self._question, self.rows = Label(role="caution", wrap=True), Choice("Which rows to list")
        self._outcome, self._notes = Label(role="info", wrap=True), Label(role="caution", wrap=True)
        self.columns = TextTable("Columns", ("Column in the file", "Read as"), stretch=0)
        self.targets: dict[str, Choice] = {}
        self._card = card(self.columns, margins=4)
        self.rows.chosen.connect(self._take_rows)
        for each in (self._question, self.rows, self._card, self._notes):
            each.hide()
        parts = self._question, self.rows, self._outcome, self._notes, self._card
        self.lay_out(ElidedLabel(path.name, "heading"), *parts, STRETCH, width=640)
        self.rejected.connect(screen.backend.stop_reading)

    def refresh(self) -> None:
        path, options, how = self._path, self._options, dict(self.how)
        self.confirm.setEnabled(False)
        self._outcome.say("Reading the list…")
        self._screen.backend.read_in_steps(
            "Reading the list",
            lambda workspace, progress: workspace.lists.preview_file(path, options, progress=progress, **how),
            self._show,
            self._refused,
        )

    def _show(self, report: ListReport) -> None:
        plural = joined([each.plural for each in self._screen.workspace.imports.kinds()])
        self._outcome.say(
            f"{report.summary}\nNewly covered: {report.newly_covered:,} of the {plural} in this workspace."
        )
        notes = [note for note in report.notes if "not understood" not in note]
        waiting = describe_unknown_values(report.consent) if len(notes) < len(report.notes) else ""
        self._notes.say("\n".join(shortened(note, 260) for note in (*notes, waiting) if note))
        self._show_columns(report.mapping)
        self.confirm.setEnabled(bool(report.added or report.already_listed or report.left_out))
        self.confirm.setFocus()
        self.fit()

    def _show_columns(self, mapping: dict[str, str]) -> None:
        labels = load_kind("person").targets()
        options = {name: labels[name] for name in _READ_AS} | {_NOT_USED: "Not used to list anyone"}
        if mapping.keys() != self.targets.keys():
            headers = sorted(mapping, key=lambda header: mapping[header] not in _READ_AS)
            self.columns.fill([header, ""] for header in headers)
            self.targets = {header: Choice(f"Read {header} as", options.items()) for header in headers}
            for position, (header, choice) in enumerate(self.targets.items()):
                choice.chosen.connect(partial(self._correct, header))
                self.columns.setCellWidget(position, 1, choice)
            self.columns.setColumnWidth(1, scaled(280))
            self.columns.fit_height(6)
        for header, choice in self.targets.items():
            choice.set_value(mapping[header] if mapping[header] in options else _NOT_USED)
        self._card.setVisible(bool(mapping))

    def _refused(self, error: StewardError) -> bool:
        if isinstance(error, WhichRowsError):
            flagged = f"Only what the file itself flags ({error.flagged:,})"
            self.rows.set_options([(None, "Choose…"), ("all", f"Every row ({error.rows:,})"), ("flagged", flagged)])
            self._question.say(str(error))
            self._outcome.say("")
            self.rows.show()
            self.rows.setFocus()
            self.fit()
        elif self.targets and not isinstance(error, CancelledError):
            self._outcome.say(str(error))
        else:
            self.hide()
            self.deleteLater()
            self._back(error)
        return True

    def _take_rows(self) -> None:
        self.how["rows"] = self.rows.value
        self.refresh()

    def _correct(self, header: str) -> None:
        self.how["mapping"] = self.how.get("mapping", {}) | {header: self.targets[header].value}
        self.refresh()
