"""The list of exports, from which the window, the command line and the API all take theirs."""

from collections.abc import Callable
from dataclasses import fields
from enum import StrEnum
from typing import NamedTuple

from steward.support.errors import StewardError
from steward.workspace.exports.crm import missing_companies, survivors
from steward.workspace.exports.crm import updates as crm_updates
from steward.workspace.exports.options import Options
from steward.workspace.exports.table import ExportTable, Request
from steward.workspace.exports.tables import (
    attention,
    changes,
    dossier,
    golden,
    labels,
    links,
    lists,
    logs,
    sending,
    sheets,
    timelines,
    updates,
)


class Group(StrEnum):
    """The headings under which the window offers the exports."""

    CONTACTS = "Contact lists"
    CRM = "For the CRM"
    COLLEAGUES = "For colleagues and partners"
    REPORTS = "Checks and logs"


class Export(NamedTuple):
    """One export: how its table is made, and how it is described to a steward."""

    title: str
    table: Callable[[Request], ExportTable]
    group: Group | None
    """None if the Export screen does not offer it."""
    purpose: str
    """A sentence or two, in which `{kind}` stands for "person", "company" or "place"."""
    when_empty: str = "Import a file, or choose other options."
    options: tuple[str, ...] = ()
    """The fields of `Options` that it takes, besides a segment."""
    takes_a_segment: bool = True
    """If so, its table must leave out whoever is not `Request.is_in_segment`."""


_ENTITIES = ("pending", "approved", "policy", "where")
_CAMPAIGN = (*_ENTITIES, "snapshot", "columns", "include_customers", "owner", "contacted_days")
_SENDING = (*_CAMPAIGN, "per_account", "one_per_household", "repeat_addresses")

EXPORTS = {
    "send-list": Export(
        "Send list",
        sending.send_list,
        Group.CONTACTS,
        "Only those who may be contacted, each with a usable address.",
        "Nobody may be contacted under these options.",
        options=(*_SENDING, "mark_contacted"),
    ),
    "golden": Export(
        "Golden records",
        golden.table,
        Group.CONTACTS,
        "The clean list: one row for each {kind}, suppressed or not. Never mail from it: use the send list.",
        options=_CAMPAIGN,
    ),
    "excluded": Export(
        "Excluded from the send list",
        sending.excluded,
        Group.CONTACTS,
        "Everyone whom the send list leaves out under these options, and why.",
        "Nobody is left out.",
        options=_SENDING,
    ),
    "updates": Export(
        "Changes since an earlier export",
        updates.updates,
        Group.CONTACTS,
        "Rows added, changed, merged or removed. Choose the options that the earlier export had.",
        "Nothing has changed.",
        options=(*_SENDING, "since"),
    ),
    "crm-updates": Export(
        "Survivor updates for a CRM",
        crm_updates.table,
        Group.CRM,
        "New values, locks and opt-outs for one source's records, under its own ids.",
        "No record of this source needs changing.",
        options=(*_ENTITIES, "source", "crm", "accounts", "overwrite", "columns"),
    ),
    "merge-plan": Export(
        "Merge plan for a CRM",
        survivors.merge_plan,
        Group.CRM,
        "Which duplicate to merge into which survivor, never across systems.",
        "No source has duplicates of its own to merge.",
        options=(*_ENTITIES, "source"),
    ),
    "missing-companies": Export(
        "Companies with no account",
        missing_companies.table,
        Group.CRM,
        "The companies that people name but no account has, ready to load as new accounts.",
        "Every company that people name has an account, or is counted above.",
        options=("crm", "columns"),
    ),
    "crosswalk": Export(
        "Crosswalk",
        logs.crosswalk,
        Group.CRM,
        "Every source record, with the id of the {kind} it belongs to.",
        options=("columns",),
    ),
    "links": Export(
        "Links to accounts and parents",
        links.table,
        Group.CRM,
        "Who works at which account, and which company is the child of which, with the reason for each.",
        "Nothing is linked. Import people and their accounts, or accounts with a column of parent ids.",
    ),
    "retired-ids": Export(
        "Retired ids",
        updates.retired_ids,
        Group.CRM,
        "Each id that a merge retired, with the id that it now leads to.",
        "No id has been retired.",
    ),
    "review-sheet": Export(
        "Review sheet",
        sheets.review_sheet,
        Group.COLLEAGUES,
        "The open questions, for a colleague to answer in a spreadsheet.",
        "The review queue is empty, so there is nothing to ask.",
    ),
    "spot-check": Export(
        "Spot-check sheet",
        sheets.spot_check_sheet,
        Group.COLLEAGUES,
        "The sampled merges still to be checked.",
        "Draw a spot check under Review first.",
    ),
    "suppression": Export(
        "Suppression list",
        lists.entries,
        Group.COLLEAGUES,
        "Plain, it loads into another workspace. Hashed, it is one column of emails' hashes.",
        "There is no entry to write.",
        options=("list_name", "hashed"),
    ),
    "labels": Export(
        "Decisions as labels for Splink",
        labels.table,
        Group.COLLEAGUES,
        "Each pair of records that a person called the same (1) or different (0), to train or test Splink.",
        "No item has been decided one by one yet.",
    ),
    "changes": Export(
        "Changes since a frozen copy",
        changes.table,
        Group.REPORTS,
        "Who was added, merged, split off or removed, and each value that changed.",
        "Nothing has changed.",
        options=("since", "snapshot", "policy"),
    ),
    "consent-conflicts": Export(
        "Opt-outs that an import contradicts",
        lists.conflicts,
        Group.REPORTS,
        "A file imported after the opt-out says “subscribed”. The opt-out holds until you remove its entry.",
        "No import has contradicted an opt-out.",
    ),
    "timelines": Export(
        "Timelines",
        timelines.timelines,
        Group.REPORTS,
        "Every title and company, with when it was first and last seen.",
        "No record has a title or a company.",
    ),
    "job-changes": Export(
        "Promotions and job changes",
        timelines.job_changes,
        Group.REPORTS,
        "Who was promoted or moved to another company, the latest first.",
        "None has been seen. They show once a newer file gives a new title or company.",
    ),
    "due": Export(
        "Due for refresh",
        attention.due,
        Group.REPORTS,
        "Values that should be checked again, the longest overdue first.",
        "Nothing is due. How often each field falls due is set under Rules.",
    ),
    "disputes": Export(
        "Disputed locks",
        attention.disputes,
        Group.REPORTS,
        "Locked values that a newer source value contradicts. Each lock holds until you change it.",
        "No source has contradicted a locked value.",
    ),
    "history": Export(
        "History (audit log)",
        logs.history,
        Group.REPORTS,
        "Every action, with who did it and when.",
    ),
    "set-aside": Export(
        "Rows set aside",
        logs.set_aside,
        Group.REPORTS,
        "The rows that imports could not read.",
        "Every row of every file was read.",
        takes_a_segment=False,
    ),
    "everything": Export(
        "Everything held about them",
        dossier.table,
        None,
        "All that the workspace holds about one {kind}, as for a subject access request.",
        options=("about",),
        takes_a_segment=False,
    ),
}
"""By the name that commands and presets use, in the order in which the window offers them."""

# Every record is in the other exports anyway, so asking for those in review too does no harm.
_ALWAYS_TAKEN = ("limit", "today", "pending")


def check_options(what: str, options: Options) -> None:
    """Raise `StewardError` unless there is such an export, and it takes each option that is set."""
    if what not in EXPORTS:
        raise StewardError(f"There is no export called “{what}”. Choose {', '.join(EXPORTS)}.")
    for option in fields(options):
        is_taken = option.name in (*EXPORTS[what].options, *_ALWAYS_TAKEN, "segment" * EXPORTS[what].takes_a_segment)
        if not is_taken and getattr(options, option.name) != option.default:
            raise StewardError(f"The {what} export has no “{option.name.replace('_', ' ')}” option.")
