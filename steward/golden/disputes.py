"""Locks that a source has since contradicted. They are listed for a person, and never released."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from steward.golden.record_order import newest_first
from steward.golden.values import CandidateValue, candidates_of
from steward.model.decisions import Lock
from steward.model.kinds import Field
from steward.model.records import Record


class Dispute(NamedTuple):
    """A lock, and the other value that a record has brought since."""

    lock: Lock
    value: str
    record: Record


def disputes(records: Sequence[Record], locks: Mapping[str, Lock], fields: Mapping[str, Field]) -> Iterator[Dispute]:
    """Yield the locks that a newer value contradicts. One that was there at locking does not, if imported again."""
    for name, lock in locks.items():
        field = fields[name]
        known = [version for record in records for version in record.versions if version.imported_in < lock.action]
        as_locked = list({version.id: version for version in known}.values())
        newest_known = max((version.as_of for version in as_locked), default="")
        for record in [] if field.is_consent else newest_first(records):
            candidates = candidates_of(field, [record])
            if not candidates or record.retired or record.imported_in < lock.action or "" < record.as_of < newest_known:
                continue
            own_past = [version for version in as_locked if version.id == record.id]
            seen = {each.key(field) for each in candidates_of(field, own_past or as_locked)}
            if CandidateValue(lock.value, record).key(field) in {each.key(field) for each in candidates}:
                break
            if candidates[0].key(field) not in seen:
                yield Dispute(lock, candidates[0].value, record)
                break
