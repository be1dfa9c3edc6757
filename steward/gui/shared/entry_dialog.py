"""Asking why, on which list and for how long someone is suppressed."""

from collections.abc import Callable, Iterable
from datetime import date

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QDateEdit, QFormLayout, QWidget

from steward.gui.shared.entry_wording import REASON_NAMES, effect_of
from steward.gui.widgets.controls import Choice, TextBox, check_box
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import STRETCH, Part, form, framed, row
from steward.gui.widgets.text import Label, advice, shortened
from steward.model.entries import PERMANENT, REASONS
from steward.support.errors import CancelledError, StewardError
from steward.workspace.lists import EntryOptions

_FILE_SAYS = "For an export from a mailer or a CRM, or a list that Steward wrote. A bare list needs a reason."


class EntryDialog(Dialog):
    """Asks for an entry's options. It outlives being accepted, so that a refusal can reopen it as it was typed."""

    def __init__(self, parent: QWidget, title: str, confirm: str, lists: Iterable[str], is_file: bool = False) -> None:
        super().__init__(parent, title, confirm)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        self._is_file = is_file
        self._names_someone: Callable[[], object] = lambda: True
        unchosen = "As the file says" if is_file else "Choose a reason"
        self.reason = Choice("Reason", [("", unchosen), *REASON_NAMES.items()])
        self.list = Choice("List", ((name, name) for name in ("", *lists)))
        self.list.allow_typing(completes=True)
        self.owner, self.note = TextBox("Owner", "Whose opportunity it is"), TextBox("Note")
        self.expires, self.last_day = check_box("After", False, self.follow_input), QDateEdit()
        self.expires.setAccessibleName("Expires")
        self.last_day.setAccessibleName("The last day on which it counts")
        self.last_day.setDisplayFormat("yyyy-MM-dd")
        self.last_day.setMinimumDate(QDate.currentDate())
        self.last_day.setDate(QDate.currentDate().addMonths(6))
        self._expiry = framed(row(self.expires, (self.last_day, 1), STRETCH))
        self._effect, self._problem = advice(), Label(role="danger", wrap=True)
        self._problem.hide()
        self._form = form(
            *(("Reason", self.reason), ("", self._effect), ("List", self.list)),
            *(("Owner", self.owner), ("Expires", self._expiry), ("Note", self.note)),
        )
        self.reason.chosen.connect(self.follow_input)
        self.note.textChanged.connect(self.follow_input)
        self.rejected.connect(self.deleteLater)

    def add_rows(self, *rows: tuple[str, QWidget]) -> QFormLayout:
        for name, field in rows:
            self._form.addRow(Label(name, "muted"), field)
        return self._form

    def ask_about(self, *whom: Part, is_named: Callable[[], object], then: Callable[[], object]) -> None:
        """Open the dialog with `whom` above the options. The inputs in `whom` should call `follow_input`."""
        self._names_someone = is_named
        self.lay_out(*whom, self._form, self._problem, STRETCH, width=620)
        self.follow_input()
        self.ask(then)

    def options(self) -> EntryOptions:
        chosen = date.fromisoformat(self.last_day.date().toString(Qt.DateFormat.ISODate))
        last_day = chosen if self._can_expire and self.expires.isChecked() else None
        owner = self.owner.text() if self.reason.value == "opportunity" else ""
        return EntryOptions(self.reason.value, self.list.currentText(), self.note.text(), last_day, owner)

    def show_refusal(self, error: StewardError) -> bool:
        self._problem.say("" if isinstance(error, CancelledError) else shortened(str(error), 400))
        self.fit()
        self.open()
        return True

    def follow_input(self) -> None:
        reason = self.reason.value
        needs_note = reason == "disqualified" and not self._is_file
        self._effect.say(effect_of(reason) if reason else _FILE_SAYS if self._is_file else "")
        self._form.setRowVisible(self._effect, bool(self._effect.text()))
        self._form.setRowVisible(self.owner, reason == "opportunity")
        self._form.setRowVisible(self._expiry, self._can_expire)
        self.last_day.setEnabled(self.expires.isChecked())
        if name := self.list.lineEdit():
            name.setPlaceholderText(f"{REASONS.get(reason, 'The usual list')}, unless you name another")
        self.note.setPlaceholderText("Why they are disqualified (required)" if needs_note else "Optional")
        has_options = (reason or self._is_file) and (self.note.text().strip() or not needs_note)
        self.confirm.setEnabled(bool(has_options and self._names_someone()))
        self.fit()

    @property
    def _can_expire(self) -> bool:
        return self.reason.value not in ("", *PERMANENT)
