"""Locks that a source has since contradicted. They are listed for a person, and never released."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from steward.golden.record_order import newest_first
from steward.golden.values import CandidateValue, candidates_of
from steward.model.decisions import Lock
from steward.model.kinds import Field
from steward.model.records import Record
from steward.standardise.cleaner import NO_CLEANING, Cleaner


class Dispute(NamedTuple):
    """A lock, and the other value that a record has brought since."""

    lock: Lock
    value: str
    record: Record


def disputes(
    records: Sequence[Record], locks: Mapping[str, Lock], fields: Mapping[str, Field], cleaner: Cleaner = NO_CLEANING
) -> Iterator[Dispute]:
    """Yield the locks that a newer value contradicts. One that was there at locking does not, if imported again.

    Values are compared as the cleaning rules would write them.
    """

    def key(field: Field, each: CandidateValue) -> str:
        value = cleaner.cleaned(field.name, each.value, each.record) if cleaner else each.value
        return value and CandidateValue(value, each.record).key(field)

    for name, lock in locks.items():
        field = fields[name]
        known = [version for record in records for version in record.versions if version.imported_in < lock.action]
        as_locked = list({version.id: version for version in known}.values())
        newest_known = max((version.as_of for version in as_locked), default="")
        for record in [] if field.is_consent else newest_first(records):
            candidates = [each for each in candidates_of(field, [record]) if key(field, each)]
            if not candidates or record.retired or record.imported_in < lock.action or "" < record.as_of < newest_known:
                continue
            own_past = [version for version in as_locked if version.id == record.id]
            seen = {key(field, each) for each in candidates_of(field, own_past or as_locked)}
            if key(field, CandidateValue(lock.value, record)) in {key(field, each) for each in candidates}:
                break
            if key(field, candidates[0]) not in seen:
                yield Dispute(lock, candidates[0].value, record)
                break
