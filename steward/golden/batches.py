"""The golden values of many entities, from records that are packed so that a helper process can do the work."""

from collections.abc import Sequence
from typing import NamedTuple

from steward.golden.survivorship import GoldenBuilder
from steward.model.packed_records import PackedHistory, PackedRecords

_RETIRED, _OUT_OF_VIEW = "no longer in any source", "not in this policy's sources"


class Batch(NamedTuple):
    """The members of some entities, and their records. Only the rule `append` needs the history."""

    members: Sequence[Sequence[int]]
    records: PackedRecords
    history: PackedHistory | None = None


class BatchValues(NamedTuple):
    """The golden values of a batch, had its entities no locks."""

    values: list[dict[str, str] | str]
    """For each entity, its values with "" for a blank, or else why it has no golden record."""
    numbers: list[tuple[int, str, set[int]]]
    """(position in `values`, a phone's key, records). Those values stand only if no other record has the phone."""


def batch_values(builder: GoldenBuilder, batch: Batch) -> BatchValues:
    """Return the values that `builder` gives each entity of a batch."""
    records, found, blank = batch.records.unpacked(), BatchValues([], []), dict.fromkeys(builder.fields, "")
    if batch.history:
        batch.history.add_to(records)
    retired = {record.id for record in records.values() if record.retired}
    for position, ids in enumerate(batch.members):
        members = [records[each] for each in ids]
        in_view = builder.in_view(members)
        if not in_view or (retired and all(record.retired for record in in_view)):
            found.values.append(_RETIRED if retired.issuperset(ids) else _OUT_OF_VIEW)
            continue
        values = builder.values(members, {})
        found.values.append(blank | values)
        for key in builder.numbers_to_look_up(in_view, values):
            found.numbers.append((position, key, {record.id for record in in_view}))
    return found
