"""Every table that can be exported. A new export is a function from a `Request` to an `ExportTable`, listed here."""

from collections.abc import Callable
from typing import NamedTuple

from steward.workspace.exports import attention, changes, dossier, golden, logs, sheets, timelines
from steward.workspace.exports.table import ExportTable, Request


class Export(NamedTuple):
    title: str
    table: Callable[[Request], ExportTable]
    options: tuple[str, ...] = ()
    """Those of `Options` that it takes."""


CATALOGUE = {
    "golden": Export("Golden records", golden.table, ("pending", "approved", "policy", "snapshot")),
    "crosswalk": Export("Crosswalk", logs.crosswalk),
    "changes": Export("Changes since a snapshot", changes.table, ("since", "snapshot", "policy")),
    "review-sheet": Export("Review sheet", sheets.review_sheet),
    "spot-check": Export("Spot-check sheet", sheets.spot_check_sheet),
    "timelines": Export("Timelines", timelines.timelines),
    "job-changes": Export("Promotions and job changes", timelines.job_changes),
    "due": Export("Due for refresh", attention.due),
    "disputes": Export("Disputed locks", attention.disputes),
    "history": Export("History", logs.history),
    "set-aside": Export("Rows set aside", logs.set_aside),
    "everything": Export("Everything held about one entity", dossier.table, ("about",)),
}
