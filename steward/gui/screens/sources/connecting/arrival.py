"""Rows that a CRM or a database gave, on their way to the import page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from steward.support.progress import Progress
from steward.workspace import Workspace
from steward.workspace.connectors import PullPlan, QueryPlan, SignIn
from steward.workspace.imports import ImportReport
from steward.workspace.planning import ImportPlan


@dataclass(frozen=True)
class Arrival:
    """The plans to check, and how to import them so that their connection is remembered."""

    name: str
    """What a new workspace is called."""
    plans: list[ImportPlan]
    apply: Callable[[Workspace, Sequence[ImportPlan], Progress], list[ImportReport]]
    """It is given the plans as the steward left them."""


def from_crm(signed_in: SignIn, pulls: Sequence[PullPlan]) -> Arrival:
    """Return the arrival of what was read from a CRM."""

    def apply(workspace: Workspace, _: Sequence[ImportPlan], progress: Progress) -> list[ImportReport]:
        return workspace.connectors.crm.apply(pulls, progress=progress)

    return Arrival(signed_in.crm.title, [each.rows for each in pulls], apply)


def from_query(planned: QueryPlan) -> Arrival:
    """Return the arrival of a query's rows."""

    def apply(workspace: Workspace, plans: Sequence[ImportPlan], progress: Progress) -> list[ImportReport]:
        (rows,) = plans
        query = replace(planned.query, partial=not rows.snapshot, dates=rows.dates)
        return [workspace.connectors.connect(QueryPlan(query, rows), progress)]

    return Arrival("Database", [planned.rows], apply)
