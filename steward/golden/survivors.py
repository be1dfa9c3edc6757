"""Which of an entity's records survives, in each system that holds any."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from steward.fields.crm_ids import salesforce_object
from steward.golden.record_ranker import RecordRanker
from steward.model.decisions import Lock
from steward.model.records import Record
from steward.model.row_keys import is_sources_own_id


class System(NamedTuple):
    """Where records can be merged. No CRM can merge across systems, or a lead into a contact."""

    name: str
    """The source, with the value of the rules' `source_column` if there is one."""
    object_type: str
    """Account, Contact or Lead for a Salesforce id, and otherwise ""."""


class Survivor(NamedTuple):
    """The record that is kept among some, and why."""

    system: System
    record: Record
    duplicates: list[Record]
    why: str
    """A few plain words, such as "oldest" or "has an owner"."""
    lock: Lock | None
    """A steward's choice of this record, if that is why."""


def system_of(record: Record, source_column: str | None) -> System:
    """Return the system and type of object that a record is in."""
    name = " / ".join(filter(None, (record.source, record.values.get(source_column or ""))))
    return System(name, salesforce_object(record.source_id))


def survivor_among(records: Sequence[Record], ranker: RecordRanker, source_column: str | None) -> Survivor:
    """Return the best of one or more records."""
    (best, *others), why, lock = ranker.explained(records)
    rest = [each for each in records if each is not best] if others else []
    return Survivor(system_of(best, source_column), best, rest, why, lock)


def survivors_by_system(records: Sequence[Record], ranker: RecordRanker, source_column: str | None) -> list[Survivor]:
    """Return the survivor in each system that still has one of the records.

    A CRM cannot be told about a row that has no id, so such a row counts only in a system where none has one.
    """
    gone, systems = ranker.gone.among(records), defaultdict(list)
    for record in records:
        if record.id not in gone:
            systems[system_of(record, source_column)].append(record)
    return [
        survivor_among([each for each in held if is_sources_own_id(each.source_id)] or held, ranker, source_column)
        for held in systems.values()
    ]
