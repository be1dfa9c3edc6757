"""The golden rows of many entities, from records that are packed so that a helper process can do the work."""

from collections.abc import Collection, Mapping, Sequence
from itertools import repeat
from typing import NamedTuple

from steward.golden.survivorship import GoldenBuilder
from steward.model.entities import BETWEEN_NAMES
from steward.model.golden_rows import OUT_OF_VIEW, RETIRED, PackedGoldenRows, packed_row
from steward.model.kinds import OTHERS
from steward.model.packed_records import PackedHistory, PackedRecords
from steward.model.records import Record


class Batch(NamedTuple):
    """The members and statuses of some entities, and their records. Only the rule `append` needs the history."""

    members: Sequence[Sequence[int]]
    statuses: Sequence[str]
    records: PackedRecords
    history: PackedHistory | None = None


class BatchRows(NamedTuple):
    """The rows of a batch, had its entities no locks or approvals."""

    packed_rows: PackedGoldenRows
    numbers: list[tuple[int, str, set[int]]]
    """(entity, a phone's key, records). That entity's row stands only if no other record has the phone."""


class RowPacker:
    """Makes the packed rows that `GoldenBatch` describes."""

    def __init__(self, builder: GoldenBuilder) -> None:
        self._builder = builder
        self.fields = [each for name in builder.fields for each in (name, OTHERS.get(name)) if each]
        self._dates = [name for name, field in builder.fields.items() if field.type == "date"]

    def row(
        self,
        records: Sequence[Record],
        status: str,
        values: Mapping[str, str],
        locked: Collection[str] = (),
        has_changed: bool = False,
    ) -> str:
        """Return the row of the entity that has these records, oldest first, and these golden values."""
        members, sources, retired, is_day_first = [], set(), 0, False
        for record in records:
            members.append(record.id)
            sources.add(record.source)
            retired += record.retired
            is_day_first |= record.date_order == "dmy"
        in_view = self._builder.in_view(records)
        is_gone = not in_view or (retired and all(record.retired for record in in_view))
        texts = [
            "" if not is_gone else RETIRED if retired == len(records) else OUT_OF_VIEW,
            BETWEEN_NAMES.join(sorted(sources)),
            BETWEEN_NAMES.join(locked),
            self._day_first(records, values) if is_day_first else "",
            *map(values.get, self.fields, repeat("")),
        ]
        return packed_row(status, members, has_changed, texts)

    def _day_first(self, records: Sequence[Record], values: Mapping[str, str]) -> str:
        cells = {(name, each.values.get(name)) for each in records if each.date_order == "dmy" for name in self._dates}
        return BETWEEN_NAMES.join(name for name in self._dates if (name, values.get(name, "")) in cells)


def batch_rows(builder: GoldenBuilder, batch: Batch) -> BatchRows:
    """Return the row that `builder` gives each entity of a batch."""
    records, packer, rows, numbers = batch.records.unpacked(), RowPacker(builder), {}, []
    if batch.history:
        batch.history.add_to(records)
    for ids, status in zip(batch.members, batch.statuses, strict=True):
        members = [records[each] for each in ids]
        in_view = builder.in_view(members)
        values = builder.values(members, {}) if in_view else {}
        rows[ids[0]] = packer.row(members, status, values)
        for key in builder.numbers_to_look_up(in_view, values):
            numbers.append((ids[0], key, {record.id for record in in_view}))
    return BatchRows(rows, numbers)
