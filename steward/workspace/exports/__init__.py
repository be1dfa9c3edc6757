"""Every table that can be exported. A new export is a function from a `Request` to an `ExportTable`, listed here."""

from collections.abc import Callable
from typing import NamedTuple

from steward.workspace.exports import (
    attention,
    changes,
    crm,
    crm_updates,
    dossier,
    golden,
    labels,
    lists,
    logs,
    sending,
    sheets,
    timelines,
    updates,
)
from steward.workspace.exports.table import ExportTable, Request


class Export(NamedTuple):
    title: str
    table: Callable[[Request], ExportTable]
    options: tuple[str, ...] = ()
    """Those of `Options` that it takes."""


_ENTITIES = ("pending", "approved", "policy", "where")
_CAMPAIGN = (*_ENTITIES, "snapshot", "columns", "include_customers", "owner", "contacted_days")

CATALOGUE = {
    "golden": Export("Golden records", golden.table, _CAMPAIGN),
    "send-list": Export("Send list", sending.send_list, (*_CAMPAIGN, "mark_contacted")),
    "excluded": Export("Excluded from the send list", sending.excluded, _CAMPAIGN),
    "crosswalk": Export("Crosswalk", logs.crosswalk, ("columns",)),
    "retired-ids": Export("Retired ids", updates.retired_ids),
    "updates": Export("Changes since an earlier export", updates.updates, (*_CAMPAIGN, "since")),
    "changes": Export("Changes since a snapshot", changes.table, ("since", "snapshot", "policy")),
    "crm-updates": Export(
        "Survivor updates for a CRM", crm_updates.table, (*_ENTITIES, "source", "crm", "overwrite", "columns")
    ),
    "merge-plan": Export("Merge plan for a CRM", crm.merge_plan, (*_ENTITIES, "source")),
    "suppression": Export("Suppression list", lists.entries, ("list_name", "hashed")),
    "consent-conflicts": Export("Opt-outs that an import contradicts", lists.conflicts),
    "review-sheet": Export("Review sheet", sheets.review_sheet),
    "spot-check": Export("Spot-check sheet", sheets.spot_check_sheet),
    "labels": Export("Decisions as labels for Splink", labels.table),
    "timelines": Export("Timelines", timelines.timelines),
    "job-changes": Export("Promotions and job changes", timelines.job_changes),
    "due": Export("Due for refresh", attention.due),
    "disputes": Export("Disputed locks", attention.disputes),
    "history": Export("History (audit log)", logs.history),
    "set-aside": Export("Rows set aside", logs.set_aside),
    "everything": Export("Everything held about one entity", dossier.table, ("about",)),
}
