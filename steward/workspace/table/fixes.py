"""The fix that is offered for each issue in the health column."""

from collections.abc import Callable

from steward.fields.email import mended_address, usable_addresses
from steward.model.kinds import Field
from steward.model.records import SEPARATOR
from steward.rules.filters import HEALTH
from steward.support.errors import StewardError
from steward.support.progress import Progress, silent
from steward.table.health import NAME_FIELDS, Issue, is_in_capitals, mistyped_hosts
from steward.workspace.lists.options import EntryOptions
from steward.workspace.table.edits import BulkEdit, BulkEdits
from steward.workspace.table.views import View

FIXES = {
    Issue.UNREADABLE_EMAIL: "Mend or clear",
    Issue.UNREADABLE_PHONE: "Clear",
    Issue.TEAM_INBOX: "Suppress",
    Issue.DISPOSABLE: "Suppress",
    Issue.MISTYPED_HOST: "Correct",
    Issue.TEST_ROW: "Suppress",
    Issue.CAPITALS: "Set the case",
}
"""What each issue's fix does, as a button says it."""


def fields_in_capitals(view: View) -> list[Field]:
    """Return the name fields in which some row in view is in capitals. Their fix is the standard for names."""
    columns = (view.table.column(name) for name in NAME_FIELDS if name in view.table.fields)
    return [each.field for each in columns if each.each(is_in_capitals)[view.rows].any()]


def preview_fix(edits: BulkEdits, view: View, issue: Issue, progress: Progress = silent) -> BulkEdit:
    """Return what an issue's fix would do to the rows in view that have it. Raise `StewardError` for capitals."""
    if issue == Issue.CAPITALS:
        raise StewardError("Capitals are fixed by a lasting rule. Give the name's columns the standard “name case”.")
    table = view.table
    rows = view.rows[table.column(HEALTH).having([issue])[view.rows]].tolist()

    def locking(field: str, value_of: Callable[[int], str]) -> BulkEdit:
        return edits.preview_values(field, {int(table.ids[row]): value_of(row) for row in rows}, progress)

    def usable_email(row: int) -> str:
        others = table.column("other_emails").cell(row).split(SEPARATOR)
        spare = (address for cell in others for address in usable_addresses(cell))
        return mended_address(table.column("email").cell(row)) or next(spare, "")

    if issue == Issue.UNREADABLE_EMAIL:
        return locking("email", usable_email)
    if issue == Issue.UNREADABLE_PHONE:
        return locking("phone", lambda _: "")
    if issue == Issue.MISTYPED_HOST:
        hosts = (
            mistyped_hosts(table.column("email"), table.column("company") if "company" in table.fields else None)
            if rows
            else {}
        )
        return locking(
            "email",
            lambda row: f"{usable_addresses(table.column('email').cell(row))[0].rpartition('@')[0]}@{hosts[row]}",
        )
    options = EntryOptions("disqualified", note=issue.capitalize())
    return edits.preview_suppress(table.ids[rows].tolist(), options, progress)
