"""What the exports with one row for each entity share: the rows, the lists' verdict on each, and the filters."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from steward.model.entities import Status
from steward.model.golden_rows import GoldenRow
from steward.support.errors import StewardError
from steward.table.filtering import padded_words
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.table import Request

FILTERED, NOT_IN_SEGMENT = "not matching the filter", "not in the segment"
_NOT_IN_VIEW = "not in view"


class EntityRows:
    """The golden rows that an export's options ask for. Raises `StewardError` for options that cannot be met."""

    def __init__(self, request: Request) -> None:
        self._request, self._options, self._report = request, request.options, request.report
        options, snapshots, checks = request.options, request.snapshots, request.lists.checks
        if options.snapshot and options.policy:
            raise StewardError("A snapshot keeps the policy that it was taken with. Leave the policy out.")
        self._view = snapshots.frozen(options.snapshot) if options.snapshot else snapshots.current(options.policy)
        self.fields, self.length = self._view.fields, self._view.length
        campaign = checks.campaign(options.today, options.contacted_days, options.include_customers, options.owner)
        self.check = checks.for_export(request.every_entity(), campaign)
        if unknown := [name for name in options.where or () if name not in self.fields]:
            raise StewardError(f"There is no field “{unknown[0]}” to filter by. Choose from {', '.join(self.fields)}.")

    def __iter__(self) -> Iterator[tuple[GoldenRow, str]]:
        """Yield each row, with why the options leave it out, if they do."""
        for row in self._view.rows:
            yield self._with_consent(row), self._why_left_out(row)
        self._report.left_out = dict(self._view.left_out) | self._report.left_out

    def with_entities(self) -> Iterator[tuple[GoldenRow, str, GoldenEntity]]:
        """Yield each entity after its row and why that is left out. One with no golden record has only its opt-outs."""
        rows = iter(self)
        ahead = next(rows, None)
        # Both come in the order of their ids, so they are read side by side.
        for each in self._request.every_entity():
            if ahead and ahead[0].entity == each.entity.id:
                yield *ahead, each
                ahead = next(rows, None)
            else:
                blank = GoldenRow(each.entity.id, each.status, False, each.entity.members, {})
                yield self._with_consent(blank), _NOT_IN_VIEW, each

    def values_today(self, row: GoldenRow) -> list[Mapping[str, str]]:
        """Return today's values for a snapshot's or a policy's row, where they show someone to be inactive."""
        if not (self._options.snapshot or self._options.policy):
            return []
        return [self._today[record] for record in row.members if record in self._today]

    @cached_property
    def _today(self) -> dict[int, Mapping[str, str]]:
        """Return, by record, the golden values of those who are inactive."""
        entities = self._request.every_entity() if self.check.reads_activity(self._request.core.fields()) else ()
        inactive = (each for each in entities if self.check.is_inactive(each.values))
        return {record: each.values for each in inactive for record in each.entity.members}

    def leave_out(self, why: str) -> None:
        """Count a row as left out, for this reason."""
        if why != _NOT_IN_VIEW:  # the view counts those
            self._report.left_out[why] = self._report.left_out.get(why, 0) + 1

    def is_full(self) -> bool:
        """Return whether the limit is reached, in which case the row in hand is counted as left out."""
        is_full = self._options.limit is not None and self._report.rows >= self._options.limit
        if is_full:
            self.leave_out("beyond the limit")
        return is_full

    def _with_consent(self, row: GoldenRow) -> GoldenRow:
        """Apply today's opt-outs to a row, even a snapshot's."""
        row.values.update(self.check.overridden(row.members, row.values))
        return row

    def _why_left_out(self, row: GoldenRow) -> str:
        options = self._options
        if not self._request.is_in_segment(row.members):
            return NOT_IN_SEGMENT
        if options.where and not _fits(row.values, options.where):
            return FILTERED
        if row.status == Status.REVIEW and (options.pending == "hold" or options.approved):
            return "in review"
        if options.approved and row.status != Status.APPROVED:
            return "not approved"
        return "changed since approval" if options.approved and row.changed_since_approval else ""


def _fits(values: Mapping[str, str], where: Mapping[str, str]) -> bool:
    """Return whether each field has the given words, whole and in order: "Active" does not find "Inactive"."""
    return all(padded_words(wanted) in padded_words(values.get(name, "")) for name, wanted in where.items())
