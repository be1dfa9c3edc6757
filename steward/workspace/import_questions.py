"""What an import asks before it changes anything. The window puts each as a question."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.wording import joined
from steward.workspace.column_changes import MissingColumn

if TYPE_CHECKING:
    from steward.workspace.planning import ImportPlan


class ChangedColumnsError(StewardError):
    """Answer it with `ImportPlan.rename` or `go_without`."""

    def __init__(self, plan: "ImportPlan", missing: Sequence[MissingColumn]) -> None:
        self.plan, self.missing = plan, missing
        lacked = joined([f"“{each.header}”" + " (read for opt-outs)" * each.is_consent for each in missing])
        needs = [Setting("without", tuple(each.header for each in missing))]
        message = f"{plan.table.path.name} lacks {lacked}, which “{plan.source}” had."
        if renamed := max(
            (each for each in missing if each.candidates), key=lambda each: each.is_consent, default=None
        ):
            new = joined([f"“{header}”" for header in renamed.candidates[:5]])
            needs.insert(0, Setting("renamed", f"{renamed.header}={renamed.candidates[0]}"))
            message += f" New in it: {new}. If a column was renamed, say so."
        super().__init__(f"{message} If it is really gone, keep its earlier values.", *needs)


class UnclearDatesError(StewardError):
    """Answer it by setting `ImportPlan.dates`."""

    def __init__(self, plan: "ImportPlan", header: str, example: str) -> None:
        self.plan, self.header, self.example = plan, header, example
        super().__init__(
            f"In {plan.table.path.name}, the column “{header}” has dates such as {example} that could be day-first "
            "or month-first, and they decide which values are newest. Choose the date order.",
            Setting("dates", "dmy"),
            Setting("dates", "mdy"),
        )


class LargeRetirementError(StewardError):
    """Answer it by setting `ImportPlan.may_retire_many`, or by clearing `snapshot`."""

    def __init__(self, plan: "ImportPlan", retiring: int, current: int) -> None:
        self.plan, self.retiring, self.current = plan, retiring, current
        super().__init__(
            f"As a full snapshot, {plan.table.path.name} would retire {retiring:,} of the {current:,} records of "
            f"“{plan.source}”. If the file is complete, confirm it. If not, do not import it as a snapshot.",
            Setting("yes"),
        )
