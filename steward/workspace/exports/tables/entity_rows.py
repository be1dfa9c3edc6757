"""What the exports with one row for each entity share: the rows, the lists' verdict on each, and the filters."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial

from steward.consent.check import ValuesByRecord
from steward.model.entities import Status
from steward.model.golden_rows import GoldenBatch, GoldenRow
from steward.support.errors import StewardError
from steward.table.filtering import padded_words
from steward.workspace.entities.goldens import GoldenEntity
from steward.workspace.exports.snapshots import GoldenView
from steward.workspace.exports.table import Request

FILTERED, NOT_IN_SEGMENT, IN_REVIEW = "not matching the filter", "not in the segment", "in review"
_NOT_IN_VIEW = "not in view"


class EntityRows:
    """The golden rows that an export's options ask for. Raises `StewardError` for options that cannot be met."""

    def __init__(self, request: Request) -> None:
        self._request, self._options, self._report = request, request.options, request.report
        options, checks = request.options, request.lists.checks
        if options.snapshot and options.policy:
            raise StewardError("A frozen copy keeps the policy that it was made with. Leave the policy out.")
        self._view = self._new_view()
        self.fields, self.length = self._view.fields, self._view.length
        self._room = options.limit
        campaign = checks.campaign(options.today, options.contacted_days, options.include_customers, options.owner)
        self.check = checks.for_export(request.every_entity(), campaign)
        if unknown := [name for name in options.where or () if name not in self.fields]:
            raise StewardError(f"There is no field “{unknown[0]}” to filter by. Choose from {', '.join(self.fields)}.")

    def batches(self) -> Iterator[tuple[GoldenBatch, list[str]]]:
        """Yield the rows in batches, with today's opt-outs applied, and why the options leave each out, or ""."""
        yield from self._batches_of(self._view)
        self._report.left_out = dict(self._view.left_out) | self._report.left_out

    def read_ahead(self) -> Iterator[tuple[GoldenBatch, list[str]]]:
        """Yield what `batches` will, and count nothing in the report."""
        for batch, reasons in self._batches_of(self._new_view()):
            self._request.progress("Choosing whom to take", 1)
            yield batch, reasons

    def __iter__(self) -> Iterator[tuple[GoldenRow, str]]:
        """Yield each row, with why the options leave it out, if they do."""
        for batch, reasons in self.batches():
            yield from zip(map(self._with_consent, batch.rows()), reasons, strict=True)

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

    @cached_property
    def today(self) -> ValuesByRecord:
        """Return, where the rows are a snapshot's or a policy's, today's golden values of those who are inactive."""
        if not (self._options.snapshot or self._options.policy):
            return {}
        entities = self._request.every_entity() if self.check.reads_activity(self._request.core.fields()) else ()
        inactive = (each for each in entities if self.check.is_inactive(each.values))
        return {record: each.values for each in inactive for record in each.entity.members}

    def leave_out(self, why: str, rows: int = 1) -> None:
        """Count rows as left out, for this reason."""
        if why != _NOT_IN_VIEW:  # the view counts those
            self._report.left_out[why] = self._report.left_out.get(why, 0) + rows

    def to_write(self, batch: GoldenBatch, reasons: Sequence[str]) -> GoldenBatch:
        """Return a batch less the rows that have a reason to be left out or are beyond the limit, and count those."""
        if self._room is not None:
            wanted, reasons = [at for at, why in enumerate(reasons) if not why], list(reasons)
            for at in wanted[self._room :]:
                reasons[at] = "beyond the limit"
            self._room = max(self._room - len(wanted), 0)
        for why, rows in Counter(filter(None, reasons)).items():
            self.leave_out(why, rows)
        kept = batch.without(reasons)
        self._request.records_written.update(*kept.members)
        return kept

    def _new_view(self) -> GoldenView:
        options, snapshots = self._options, self._request.snapshots
        return snapshots.frozen(options.snapshot) if options.snapshot else snapshots.current(options.policy)

    def _batches_of(self, view: GoldenView) -> Iterator[tuple[GoldenBatch, list[str]]]:
        return ((batch, self._why_left_out(batch)) for batch in map(self.check.overridden_in, view.batches))

    def _with_consent(self, row: GoldenRow) -> GoldenRow:
        """Apply today's opt-outs to a row, even in a consent field that the workspace does not have."""
        row.values.update(self.check.overridden(row.members, row.values))
        return row

    def _why_left_out(self, batch: GoldenBatch) -> list[str]:
        reasons = list(map(cache(self._why_held), batch.statuses, batch.changed_since_approval))
        for name, wanted in (self._options.where or {}).items():
            fits = map(cache(partial(_has_words, wanted)), batch.values[name])
            reasons = [why if is_fit else FILTERED for why, is_fit in zip(reasons, fits, strict=True)]
        if self._options.segment is not None:
            inside = map(self._request.is_in_segment, batch.members)
            reasons = [why if is_inside else NOT_IN_SEGMENT for why, is_inside in zip(reasons, inside, strict=True)]
        return reasons

    def _why_held(self, status: str, has_changed: bool) -> str:
        options = self._options
        if status == Status.REVIEW and (options.pending == "hold" or options.approved):
            return IN_REVIEW
        if options.approved and status != Status.APPROVED:
            return "not approved"
        return "changed since approval" if options.approved and has_changed else ""


def _has_words(wanted: str, cell: str) -> bool:
    """Return whether a cell has the given words, whole and in order: "Active" does not find "Inactive"."""
    return padded_words(wanted) in padded_words(cell)
