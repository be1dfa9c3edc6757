"""Telling whether an approved entity has changed, where there are cleaning rules.

An approval is of the values as written, so adding or removing a rule changes nothing. Nor does a source that comes back
with what a rule made of its value.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from steward.golden.approval import changed_fields, digest
from steward.golden.survivorship import GoldenBuilder
from steward.model.records import Record
from steward.standardise.cleaner import DERIVED, NO_CLEANING


def changed_despite_cleaning(
    then: Mapping[str, str], action: int, builder: GoldenBuilder, records: Sequence[Record], locked: Collection[str]
) -> list[str]:
    """Return the fields that differ from the digest `then`, which `action` stored. Records need their versions."""
    fields, plain = builder.fields, builder.cleaning_by(NO_CLEANING)
    changed = changed_fields(then, plain.golden(records, {}), fields, records, locked)
    if all(each.imported_in < action for each in records):
        return changed
    earlier = [version for each in records if (version := _before(each, action))]
    if len(earlier) < len(records):
        return changed
    was, now = (list(map(builder.cleaner.replacer.record, each)) for each in (earlier, records))
    approved = digest(builder.golden(earlier, {}), fields, was)
    when_cleaned = set(changed_fields(approved, builder.golden(records, {}), fields, now, locked))
    # A new survivorship rule changes the old records' values too, so comparing old with new would miss it.
    by_other_rules = changed_fields(then, plain.golden(earlier, {}), fields, earlier, locked)
    kept = when_cleaned.union(by_other_rules).intersection(changed)
    return sorted(kept | (when_cleaned & builder.cleaner.rules.keys() - DERIVED.keys()))


def _before(record: Record, action: int) -> Record | None:
    """Return a record as it was when an action was taken, or None if it was not there yet."""
    versions = [each for each in record.versions if each.imported_in < action]
    if not versions:
        return None
    return replace(versions[-1], earlier=versions[:-1], retired=record.retired, other_holders=record.other_holders)
