"""Asking before an erasure, carrying it out, and saying what is left to do by hand."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from steward.gui.screen import Screen
from steward.gui.widgets.dialogs import Dialog, tell
from steward.gui.widgets.layouts import Part, card, column
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice, moment, shortened
from steward.wording import counted
from steward.workspace import ClusterView
from steward.workspace.erasing import Erasure

_WIDTH = 720
_REACH = (
    "Their records, earlier versions, locks and notes go, and so does every trace in the history and in snapshots. "
    "Any opt-out still holds, and importing an old file will not bring them back."
)
_NOT_CLEAN = "Another program is reading the workspace. To finish, close that program and open the workspace again."


def offer_erasure(screen: Screen, view: ClusterView) -> None:
    ref, backend = view.entities[0].entity.id, screen.backend

    def erase() -> None:
        backend.write_to_the_end(
            "Erasing", lambda workspace: workspace.erase(ref, view.seen), screen.routes.erased.emit
        )

    def ask(plan: Erasure) -> None:
        dialog = Dialog(screen, f"Erase this {screen.workspace.kind.name} for good?", "Erase for good")
        warning = f"{shortened(plan.label, 80)} ({plan.entity_id}) will be erased. This cannot be undone."
        dialog.lay_out(
            *(Label(warning, "danger", wrap=True), Label(_REACH, wrap=True), _records(plan)),
            *(_past_exports(plan) or [advice("No export has held them.")]),
            width=_WIDTH,
        )
        dialog.ask_warily(erase)

    backend.read("Finding everything that is held", lambda workspace: workspace.plan_erasure(ref), ask)


def tell_what_remains(parent: QWidget, erasure: Erasure) -> None:
    parts = _past_exports(erasure) + ([] if erasure.file_is_clean else [Label(_NOT_CLEAN, "caution", wrap=True)])
    if parts:
        message = f"{erasure.entity_id} is gone from the workspace. This cannot be shown again, so note what is left."
        tell(parent, "Erased, with something left for you to do", message, *parts, width=_WIDTH)


def _records(plan: Erasure) -> Part:
    heading = f"{counted(len(plan.records), 'record')} to erase"
    if plan.possible_duplicates:
        heading += f", and {counted(len(plan.possible_duplicates), 'possible duplicate')} that will stay"
    rows = [[each, "Stays. If it is them too, cancel and merge it first."] for each in plan.possible_duplicates]
    rows += [[each, "Will be erased"] for each in plan.records]
    rows += [[each, "Stays, though their name is in it."] for each in plan.same_name]
    return _listed(heading, ("Record", "What happens"), rows, most_rows=5)


def _past_exports(erasure: Erasure) -> list[Part]:
    rows = [[Path(each.path).name, moment(each.at), str(Path(each.path).parent)] for each in erasure.past_exports]
    heading = (
        f"{counted(len(rows), 'past export')} held them. Steward cannot change those files, so see to them yourself"
    )
    return [_listed(heading, ("File", "Exported", "Folder"), rows, most_rows=3)] if rows else []


def _listed(heading: str, headers: tuple[str, ...], rows: list[list[str]], most_rows: int) -> Part:
    table = TextTable(heading, headers)
    table.fill(rows)
    table.fit_height(most_rows)
    return column(Label(heading, "heading", wrap=True), card(table, margins=4), spacing=4)
