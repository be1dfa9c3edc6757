"""The question that a query or a pull asks before it retires much of a source."""

from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.workspace.planning.checks import LargeRetirementError


class ShrunkError(StewardError):
    """Many records would be retired, which may only mean that a table is being reloaded or a permission has changed."""

    def __init__(self, found: LargeRetirementError) -> None:
        self.is_from_crm = found.plan.is_pulled
        what = "pull" if found.plan.is_pulled else "query"
        doubt = " A user who may no longer see them would find the same." if found.plan.is_pulled else ""
        super().__init__(
            f"The {what} of “{found.plan.source}” would retire {found.retiring:,} of its {found.current:,} records, so "
            f"nothing was changed.{doubt} If they have really gone, confirm it.",
            Setting("may_retire_many"),
        )
