"""Asking before an erasure, carrying it out, and saying what is left to do by hand."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from steward.gui.shared.screen import Screen
from steward.gui.widgets.dialogs import Dialog, ask_for_text, tell
from steward.gui.widgets.layouts import Part, card, column
from steward.gui.widgets.tables import TextTable
from steward.gui.widgets.text import Label, advice, moment, shortened
from steward.support.wording import counted
from steward.workspace.browse import ClusterView
from steward.workspace.core import Ref, Seen
from steward.workspace.privacy import NOT_CLEAN, Erasure

_WIDTH = 720
_WHAT_GOES = (
    "Their records, earlier versions, locks and notes go, and so does every trace in the history and in frozen copies. "
    "Any opt-out still holds, and importing an old file will not bring them back."
)
_BACKUPS_GO = "The automatic backups are deleted too, and a new one is made. You cannot go back to them afterwards."
_ONLY_HERE = "This erases them from the hand-out. Whoever hands it in is asked to erase them from the main workspace."
_WHOM = (
    "For someone who is only on a suppression list, in an undone import or in a row that was set aside. Give their "
    "email, phone or LinkedIn address, or their record as SOURCE:ID. You will be shown what is held first."
)


def offer_erasure(screen: Screen, view: ClusterView) -> None:
    _offer(screen, view.entities[0].entity.id, view.seen)


def offer_requested_erasure(screen: Screen, record: int) -> None:
    _offer(screen, record)


def ask_whom_to_erase(screen: Screen) -> None:
    """Ask for the address of someone with no record, and offer to erase them."""
    ask_for_text(screen, "Erase someone with no record", _WHOM, "Address or record", "Find", partial(_offer, screen))


def tell_what_remains(parent: QWidget, erasure: Erasure) -> None:
    unclean = [] if erasure.file_is_clean else [Label(NOT_CLEAN, "caution", wrap=True)]
    if parts := [*_crms(erasure), *_past_exports(erasure), *_other_backups(erasure), *unclean]:
        gone = f"{erasure.entity_id} is" if erasure.entity_id else "They are"
        message = f"{gone} gone from the workspace. This cannot be shown again, so note what is left."
        tell(parent, "Erased, with something left for you to do", message, *parts, width=_WIDTH)


def _offer(screen: Screen, ref: Ref, seen: Seen = None) -> None:
    backend = screen.backend

    def erase(plan: Erasure) -> None:
        # A request to erase them can name more than the one who is in view.
        shown = plan.seen if plan.seen[1:] else seen or plan.seen
        backend.write_to_the_end(
            "Erasing", lambda workspace: workspace.privacy.erase(ref, shown), screen.routes.erased.emit
        )

    def ask(plan: Erasure) -> None:
        dialog = Dialog(screen, f"Erase this {screen.workspace.kind.name} for good?", "Erase for good")
        whom = shortened(plan.label, 80) + (f" ({plan.entity_id})" if plan.entity_id else "")
        dialog.lay_out(
            Label(f"{whom} will be erased. This cannot be undone.", "danger", wrap=True),
            Label(f"{_WHAT_GOES} {_BACKUPS_GO}" if plan.automatic_backups else _WHAT_GOES, wrap=True),
            *([Label(_ONLY_HERE, "caution", wrap=True)] if backend.in_hand_out else []),
            _records(plan),
            *_crms(plan),
            *(_past_exports(plan) or [advice("No export has held them.")]),
            *_other_backups(plan),
            width=_WIDTH,
        )
        dialog.ask_cautiously(partial(erase, plan))

    backend.read("Finding everything that is held", lambda workspace: workspace.privacy.plan_erasure(ref), ask)


def _records(plan: Erasure) -> Part:
    heading = f"{counted(len(plan.records), 'record')} to erase" if plan.entity_id else "What is held"
    if plan.possible_duplicates:
        heading += f", and {counted(len(plan.possible_duplicates), 'possible duplicate')} that will stay"
    rows = [[each, "Stays. If it is them too, cancel and merge it first."] for each in plan.possible_duplicates]
    rows += [[each, "Will be erased"] for each in plan.records]
    if plan.other_rows and not plan.entity_id:
        rows.append([f"{counted(plan.other_rows, 'row')} not in use", "Will be erased"])
    if plan.entries and not plan.entity_id:
        entries = counted(plan.entries, "suppression entry", "suppression entries")
        rows.append([entries, "Will be erased. What is blocked stays blocked."])
    rows += [[each, "Stays, though their name is in it."] for each in plan.same_name]
    return _listed(heading, ("Record", "What happens"), rows, most_rows=3 if plan.other_backups else 5)


def _crms(erasure: Erasure) -> list[Part]:
    says = f"They are also in {', '.join(erasure.crms)}. Erase them there yourself."
    return [Label(says, "caution", wrap=True)] if erasure.crms else []


def _other_backups(erasure: Erasure) -> list[Part]:
    rows = [
        [Path(each.path).name, each.at and moment(each.at), str(Path(each.path).parent)]
        for each in erasure.other_backups
    ]
    heading = f"{counted(len(rows), 'backup')} that Steward cannot change may hold them. Delete what you do not need"
    return [_listed(heading, ("File", "Made", "Folder"), rows, most_rows=2)] if rows else []


def _past_exports(erasure: Erasure) -> list[Part]:
    rows = [[Path(each.path).name, moment(each.at), str(Path(each.path).parent)] for each in erasure.past_exports]
    held = f"{counted(len(rows), 'past export')} held them"
    heading = f"{held}. Steward cannot change those files, so see to them yourself"
    return [_listed(heading, ("File", "Exported", "Folder"), rows, 2 if erasure.other_backups else 3)] if rows else []


def _listed(heading: str, headers: tuple[str, ...], rows: list[list[str]], most_rows: int) -> Part:
    table = TextTable(heading, headers)
    table.fill(rows)
    table.fit_height(most_rows)
    return column(Label(heading, "heading", wrap=True), card(table, margins=4), spacing=4)
