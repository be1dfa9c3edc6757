"""Asking where a source's records are on the web."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.dialogs import Dialog, tell
from steward.gui.widgets.layouts import STRETCH, form
from steward.gui.widgets.text import ElidedLabel, Label, advice, shortened
from steward.model.links import link_from
from steward.model.records import Record
from steward.model.sources import Source
from steward.support.errors import StewardError

_EXAMPLES = (
    ("Salesforce", "https://acme.lightning.force.com/{id}"),
    ("HubSpot contacts", "https://app.hubspot.com/contacts/1234567/record/0-1/{id}"),
    ("HubSpot companies", "https://app.hubspot.com/contacts/1234567/record/0-2/{id}"),
)


def ask_for_link_pattern(
    parent: QWidget,
    backend: Backend,
    source_name: str,
    example_record: Record | None = None,
    done: Callable[[], object] = lambda: None,
) -> None:
    """Ask for a source's link pattern, save it, and call `done`. The pattern is shown at work on `example_record`."""
    source = next(each for each in backend.workspace.imports.sources() if each.name == source_name)
    example = example_record if example_record and source.own_id(example_record) else None
    if not (example := example or backend.workspace.imports.links.example(source_name)):
        why = f"“{source_name}” was imported without ids, so Steward cannot tell which page belongs to which record."
        tell(parent, "These records cannot be linked", why)
        return
    dialog = LinkPatternDialog(parent, backend, source, example)

    def save() -> None:
        address = dialog.address.text()
        backend.decide(lambda workspace: workspace.imports.links.set(source_name, address), lambda _: done())

    dialog.ask(save)
    dialog.address.setFocus()


class LinkPatternDialog(Dialog):
    """Takes a pattern or any one record's address, and shows where an example record would then open."""

    def __init__(self, parent: QWidget, backend: Backend, source: Source, example: Record) -> None:
        super().__init__(parent, f"Link “{shortened(source.name, 40)}” to your CRM", "Save")
        self._backend, self._source, self._example = backend, source, example
        self.address = TextBox("Address of a record", "https://…")
        self.address.setText(source.link_pattern)
        self.address.selectAll()
        self.outcome, self.problem = Label(role="info", wrap=True), Label(role="danger", wrap=True)
        how = (
            f"In your CRM, open any record from this file, such as {shortened(example.label, 60)}. Copy its address "
            "from the browser and paste it here. You can then open every record from Steward."
        )
        self.lay_out(
            *(Label(how, wrap=True), self.address, self.outcome, self.problem),
            advice("Or type the address yourself, with {id} where the record's id goes:"),
            form(*((crm, ElidedLabel(pattern)) for crm, pattern in _EXAMPLES)),
            STRETCH,
            width=640,
        )
        self.address.textChanged.connect(self._follow_input)
        self._follow_input()

    def _follow_input(self) -> None:
        source, address = self._source, self.address.text().strip()
        pattern = problem = ""
        try:
            pattern = address and self._backend.workspace.imports.links.pattern_from(source.name, address)
        except StewardError as error:
            problem = str(error)
        is_removal = bool(source.link_pattern and not address)
        link = shortened(link_from(pattern, source.own_id(self._example)), 240)
        opens = link and f"{shortened(self._example.label, 60)} will open at\n{link}"
        self.outcome.say("The records will have no link." if is_removal else opens)
        self.problem.say(problem)
        self.confirm.setEnabled(not problem and pattern != source.link_pattern)
        self.fit()
