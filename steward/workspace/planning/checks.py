"""What an import asks before it changes anything. The window puts each as a question."""

from collections import Counter
from collections.abc import Sequence

from steward.fields.dates import DateOrder, column_orders, depends_on_order
from steward.fields.phone import NO_REGION, check_region
from steward.model.sources import Source
from steward.support.errors import StewardError
from steward.support.notes import Setting
from steward.support.wording import joined
from steward.workspace.planning.column_changes import MissingColumn
from steward.workspace.planning.plan import ImportPlan

_DATES_OF_A_ROW = ("updated_at", "created_at")
_MANY_TO_RETIRE = ((5, 0.5), (20, 0.2))
"""At least so many records, and more than this share of the source."""


class ChangedColumnsError(StewardError):
    """A file lacks columns that its source had. Answer with `ImportPlan.rename` or `go_without`."""

    def __init__(self, plan: ImportPlan, missing: Sequence[MissingColumn]) -> None:
        self.plan, self.missing = plan, missing
        lacked = joined([f"“{each.header}”" + " (read for opt-outs)" * each.is_consent for each in missing])
        needs = [Setting("without", tuple(each.header for each in missing))]
        message = f"{plan.table.path.name} lacks {lacked}, which “{plan.source}” had."
        renamable = (each for each in missing if each.candidates)
        if renamed := max(renamable, key=lambda each: each.is_consent, default=None):
            new = joined([f"“{header}”" for header in renamed.candidates[:5]])
            needs.insert(0, Setting("renamed", f"{renamed.header}={renamed.candidates[0]}"))
            message += f" New in it: {new}. If a column was renamed, say so."
        super().__init__(f"{message} If it is really gone, keep its earlier values.", *needs)


class UnclearDatesError(StewardError):
    """A file's dates could be day-first or month-first. Answer by setting `ImportPlan.dates`."""

    def __init__(self, plan: ImportPlan, header: str, example: str) -> None:
        self.plan, self.header, self.example = plan, header, example
        super().__init__(
            f"In {plan.table.path.name}, the column “{header}” has dates such as {example} that could be day-first "
            "or month-first, and they decide which values are newest. Choose the date order.",
            Setting("dates", "dmy"),
            Setting("dates", "mdy"),
        )


class LargeRetirementError(StewardError):
    """A snapshot would retire many records. Answer by setting `ImportPlan.may_retire_many`, or clearing `snapshot`."""

    def __init__(self, plan: ImportPlan, retiring: int, current: int) -> None:
        self.plan, self.retiring, self.current = plan, retiring, current
        super().__init__(
            f"As a full snapshot, {plan.table.path.name} would retire {retiring:,} of the {current:,} records of "
            f"“{plan.source}”. If the file is complete, confirm it. If not, do not import it as a snapshot.",
            Setting("may_retire_many"),
        )


def check_plan(plan: ImportPlan, together: Sequence[ImportPlan] = ()) -> None:
    """Raise `StewardError` if the plan alone shows that it cannot be imported. `together` is the whole import."""
    name = plan.table.path.name
    if not plan.source.strip():
        raise StewardError(f"Give the source of {name} a name.")
    if plan.region not in ("", NO_REGION):
        check_region(plan.region)
    for target, columns in Counter(plan.mapping.values()).items():
        if columns > 1 and target in plan.kind.fields and not plan.kind.fields[target].several:
            raise StewardError(f"{name} has {columns} columns mapped to {plan.kind.fields[target].label}. Choose one.")
    if plan.snapshot and not plan.table.rows:
        raise StewardError(f"{name} has no rows, so as a full snapshot it would retire every record of its source.")
    check_ids(plan, plan.earlier)
    if missing := plan.missing_columns(together):
        raise ChangedColumnsError(plan, missing)
    for field in _DATES_OF_A_ROW:
        date_order(plan, field)  # raises if the order is unclear


def check_retiring(plan: ImportPlan, retiring: int, current: int) -> None:
    """Raise `LargeRetirementError` unless few would retire or it is confirmed. The file may be filtered or cut off."""
    is_many = any(retiring >= least and retiring > share * current for least, share in _MANY_TO_RETIRE)
    if is_many and not plan.may_retire_many:
        raise LargeRetirementError(plan, retiring, current)


def date_order(plan: ImportPlan, field: str) -> DateOrder | None:
    """Return the order of a date field: as chosen, else as its cells, the other dates or earlier files show.

    Raise `UnclearDatesError` if nothing shows it and the field decides which values are newest.
    """
    if plan.dates:
        return plan.dates
    own = _cells(plan, field)
    orders = column_orders(own)
    if len(orders) > 1:
        for other in (*_DATES_OF_A_ROW, "date_of_birth", "date"):
            orders &= column_orders(_cells(plan, other)) or orders
    if len(orders) == 1:
        return orders.pop()
    unclear = next((cell for cell in sorted(own) if depends_on_order(cell)), None)
    if unclear and not plan.known_dates and field == _dating_field(plan):
        header = next(header for header, target in plan.mapping.items() if target == field)
        raise UnclearDatesError(plan, header, unclear)
    return plan.known_dates


def check_ids(plan: ImportPlan, earlier: Source | None) -> None:
    """Raise `StewardError` if only one of the file and its source has an id column."""
    if earlier and (earlier.id_column is None) != (plan.id_column is None):
        was = f"by the column “{earlier.id_column}”" if earlier.id_column else "by their content, having no id column"
        raise StewardError(
            f"The records of “{earlier.name}” are known {was}, and {plan.table.path.name} would copy them all. "
            "Choose the same id column, or give the file another source name.",
            Setting("id_column"),
            Setting("source"),
        )


def _dating_field(plan: ImportPlan) -> str | None:
    """Return the field that says how new the file's rows are, if any."""
    return next((field for field in _DATES_OF_A_ROW if _cells(plan, field)), None)


def _cells(plan: ImportPlan, target: str) -> set[str]:
    positions = [n for n, header in enumerate(plan.table.headers) if plan.mapping[header] == target]
    return set[str]().union(*map(plan.table.distinct_in, positions))
