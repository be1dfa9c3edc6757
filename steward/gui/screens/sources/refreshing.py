"""Refreshing the sources that a database or a CRM feeds."""

import os
from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from steward.gui.shared.screen import Screen
from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import Part, column, form, scrolled
from steward.gui.widgets.text import Label, advice, sentence_case, shortened
from steward.model.connections import PASSWORD, Database, Destination, Query
from steward.support.errors import StewardError
from steward.support.wording import joined
from steward.workspace import Workspace
from steward.workspace.connectors import RefreshReport, ShrunkError

Done = Callable[[RefreshReport], object]
_WIDTH = 640
_MOST_IN_VIEW = 4


def described(connection: Query | Destination, longest: int = 2000) -> list[Part]:
    """Return labels that say what a connection reads or writes, and where."""
    url = shortened(connection.database.url, 200)
    if isinstance(connection, Destination):
        return [Label(f"The rows of {connection.tables} are replaced in {url}", wrap=True)]
    return [Label(f"“{connection.source}” is read from {url}", wrap=True), advice(shortened(connection.sql, longest))]


def connection_parts(workspace: Workspace) -> tuple[list[Part], dict[str, TextBox]]:
    """Return a part for every server that a refresh reaches, and by variable the boxes in them that ask for secrets."""
    parts: list[Part] = []
    boxes: dict[str, TextBox] = {}
    for connection in filter(None, (*workspace.connectors.queries(), workspace.connectors.destination())):
        asked = _boxes_for(connection.database)
        fields = [form(*((sentence_case(name), box) for name, box in asked.items()))] if asked else []
        parts.append(column(*described(connection, 120), *fields, spacing=4))
        boxes |= {connection.database.variable(name): box for name, box in asked.items()}
    feeds = workspace.connectors.crm.feeds()
    for address in dict.fromkeys(each.address for each in feeds):
        names = joined(list(dict.fromkeys(f"“{each.source}”" for each in feeds if each.address == address)))
        parts.append(Label(f"Changes to {names} are pulled from {shortened(address.url, 200)}", wrap=True))
    return parts, boxes


def offer_refresh(screen: Screen, done: Done) -> None:
    """Refresh after showing every server that will be reached, since someone else may have set them up."""
    has_crms = bool(screen.workspace.connectors.crm.feeds())
    dialog = Dialog(screen, "Refresh what is connected?" if has_crms else "Refresh from the database?", "Refresh")
    parts, boxes = connection_parts(screen.workspace)
    promise = "If any step fails, nothing changes." + " What you type here is never stored." * bool(boxes)
    listed = (
        parts
        if len(parts) <= _MOST_IN_VIEW
        else [scrolled("The databases", column(*parts, spacing=12, margins=(0, 0, 6, 0)))]
    )
    dialog.lay_out(*listed, advice(promise), width=_WIDTH)
    dialog.ask(lambda: _refresh(screen, {variable: box.text() for variable, box in boxes.items()}, done))
    next(iter(boxes.values()), dialog.confirm).setFocus()


def ask_about_retiring(parent: QWidget, error: ShrunkError, then: Callable[[], object]) -> None:
    """Ask before a query or a pull retires much of a source."""
    dialog = Dialog(parent, "Retire so many records?", "Retire them")
    why = "A retired record keeps its decisions and opt-outs." if error.is_from_crm else "The table may be half loaded."
    dialog.lay_out(Label(str(error), wrap=True), advice(why))
    dialog.ask_cautiously(then)


def _boxes_for(database: Database) -> dict[str, TextBox]:
    # SQLite has no accounts. Any other server may have begun to ask for a password since it was connected.
    names = () if database.url.startswith("sqlite") else dict.fromkeys((PASSWORD, *database.withheld))
    boxes = {}
    for name in names:
        if not os.environ.get(database.variable(name)):
            hint = "Never stored" if name in database.withheld else "Only if it needs one"
            boxes[name] = TextBox(f"{sentence_case(name)} for {database.name}", hint)
            boxes[name].setEchoMode(QLineEdit.EchoMode.Password)
    return boxes


def _refresh(screen: Screen, secrets: dict[str, str], done: Done, may_retire_many: bool = False) -> None:
    def ask(error: StewardError) -> bool:
        if isinstance(error, ShrunkError):
            ask_about_retiring(screen, error, lambda: _refresh(screen, secrets, done, True))
        return isinstance(error, ShrunkError)

    screen.backend.write(
        "Refreshing",
        lambda workspace, progress: workspace.connectors.refresh(secrets, may_retire_many, progress),
        done,
        ask,
    )
