"""Saying which column makes two records one."""

from collections.abc import Sequence

from steward.fields.crm_ids import id_key, ids_in, is_unmistakable
from steward.model.kinds import SAME_AS
from steward.model.records import Record
from steward.model.sources import Source


def pointer_between(records: Sequence[Record], names: Sequence[str], sources: Sequence[Source]) -> str:
    """Return a clause on how one of two records points at the other, or both at a third, or "" if neither does."""
    by_name = {source.name: source for source in sources}
    one, other = (_headers_by_id(by_name[record.source], record) for record in records)
    own_ids = [id_key(by_name[record.source].own_id(record)) for record in records]
    if header := one.get(own_ids[1]):
        return f"“{header}” in {names[0]} has the id of {names[1]}"
    if header := other.get(own_ids[0]):
        return f"“{header}” in {names[1]} has the id of {names[0]}"
    key = min(one.keys() & other.keys(), default="")
    if not key:
        return "both have the same id in their CRM" if own_ids[0] == own_ids[1] and is_unmistakable(own_ids[0]) else ""
    if one[key] == other[key]:
        return f"“{one[key]}” names the same record in both"
    return f"“{one[key]}” in {names[0]} and “{other[key]}” in {names[1]} name the same record"


def _headers_by_id(source: Source, record: Record) -> dict[str, str]:
    filled = (position for position in source.reference_positions(SAME_AS) if position < len(record.cells))
    return {key: source.columns[position].header for position in filled for key in ids_in(record.cells[position])}
