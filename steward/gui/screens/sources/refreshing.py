"""Refreshing the sources that a database feeds."""

import os
from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit

from steward.gui.shared.screen import Screen
from steward.gui.widgets.controls import TextBox
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.layouts import Part, column, form, scrolled
from steward.gui.widgets.text import Label, advice, sentence_case, shortened
from steward.model.connections import PASSWORD, Database, Destination, Query
from steward.support.errors import StewardError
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
    return parts, boxes


def offer_refresh(screen: Screen, done: Done) -> None:
    """Refresh after showing every server that will be reached, since someone else may have set them up."""
    dialog = Dialog(screen, "Refresh from the database?", "Refresh")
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
    def ask_about_retiring(error: StewardError) -> bool:
        if not isinstance(error, ShrunkError):
            return False
        dialog = Dialog(screen, "Retire so many records?", "Retire them")
        dialog.lay_out(Label(str(error), wrap=True), advice("The table may be half loaded."))
        dialog.ask_cautiously(lambda: _refresh(screen, secrets, done, True))
        return True

    screen.backend.write(
        "Refreshing",
        lambda workspace, progress: workspace.connectors.refresh(secrets, may_retire_many, progress),
        done,
        ask_about_retiring,
    )
