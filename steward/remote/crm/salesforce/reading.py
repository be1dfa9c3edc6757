"""Reading chosen records as they are now."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from steward.model.crm import CrmRecord, RecordState
from steward.remote.crm.salesforce import cells
from steward.remote.crm.salesforce.ids import long_id
from steward.remote.crm.salesforce.schema import Schema
from steward.remote.crm.salesforce.session import DATA, Session

# Together they keep a URL under Salesforce's 16,384 characters.
_IDS_IN_A_QUERY = 200
_FIELDS_IN_A_QUERY = 120


def read(session: Session, schema: Schema, ids: Collection[str], fields: Sequence[str]) -> dict[str, CrmRecord]:
    """Return a record under each id as it was given. One that Salesforce does not show counts as deleted."""
    long_ids = {each: long_id(schema.object_type, each) for each in ids}
    records = _records(session, schema, set(long_ids.values()) - {""}, fields)
    masters = {key: each.successor for key, each in records.items() if each.state == RecordState.MERGED}
    asked = set(long_ids.values())
    while unasked := {each for each in masters.values() if long_id(schema.object_type, each)} - asked:
        asked |= unasked
        found = _records(session, schema, unasked, ())
        masters |= {key: each.successor for key, each in found.items() if each.state == RecordState.MERGED}
    for key in masters.keys() & records.keys():
        records[key] = replace(records[key], successor=_last_master(masters, key))
    return {
        given: records.get(long) or CrmRecord(long or given, RecordState.DELETED) for given, long in long_ids.items()
    }


def _last_master(masters: Mapping[str, str], key: str) -> str:
    passed = set()
    while key in masters and key not in passed:
        passed.add(key)
        key = masters[key]
    return key


def _records(session: Session, schema: Schema, ids: Collection[str], fields: Sequence[str]) -> dict[str, CrmRecord]:
    """Return those of some checked ids that Salesforce has. Their values are never newer than their `changed_at`."""
    records: dict[str, CrmRecord] = {}
    for some_ids in _batches(sorted(ids), _IDS_IN_A_QUERY):
        listed = ",".join(f"'{each}'" for each in some_ids)
        for some_fields in _batches(fields, _FIELDS_IN_A_QUERY) or [()]:
            columns = schema.columns(some_fields)
            soql = f"SELECT {', '.join(columns)} FROM {schema.object_type} WHERE Id IN ({listed})"
            for record in _query_all(session, soql, schema, some_fields):
                earlier = records.get(record.id, record)
                records[record.id] = replace(record, values={**earlier.values, **record.values})
    return records


def _query_all(session: Session, soql: str, schema: Schema, fields: Sequence[str]) -> Iterator[CrmRecord]:
    columns, record = schema.columns(fields), schema.record_maker(fields)
    answer = session.rest("GET", f"{DATA}/queryAll", params={"q": soql})
    while True:
        with answer.reading():
            page = json.loads(answer.text, parse_float=str, parse_int=str)
            found = [record({name: cells.from_json(row[name]) for name in columns}) for row in page["records"]]
            following = None if page["done"] else page["nextRecordsUrl"].strip()
        yield from found
        if following is None:
            return
        answer = session.rest("GET", following)


def _batches(things: Sequence[str], size: int) -> list[Sequence[str]]:
    return [things[start : start + size] for start in range(0, len(things), size)]
