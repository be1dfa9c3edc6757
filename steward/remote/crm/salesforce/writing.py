"""Changing and merging records, one request at a time."""

from collections.abc import Mapping
from typing import Any

from steward.model.crm import CrmRecord, RecordState, Refusal, Values
from steward.remote.crm.consent_fields import why_merge_waits
from steward.remote.crm.salesforce import cells, reading, soap
from steward.remote.crm.salesforce.ids import long_id
from steward.remote.crm.salesforce.problems import Problem, refusal
from steward.remote.crm.salesforce.schema import FAX_OPT_OUT, IS_PERSON_ACCOUNT, LINKS, Schema
from steward.remote.crm.salesforce.session import DATA, Session

BATCH_SIZE = 200
_HEADERS = {
    # Otherwise each change to a lead runs the assignment rules, and can give it to another owner.
    "Sforce-Auto-Assign": "FALSE",
    # Correcting a duplicate makes it more like its twin. This passes rules that alert, and not those that block.
    "Sforce-Duplicate-Rule-Header": "allowSave=true",
}
_PAUSES_WHEN_LOCKED = (1, 3, 8)
_NOT_LIVE = {
    RecordState.MERGED: "has been merged into another record",
    RecordState.CONVERTED: "is a lead that has been converted",
    RecordState.DELETED: "has been deleted, or is hidden from you",
}


def update(session: Session, schema: Schema, changes: Mapping[str, Values]) -> dict[str, Refusal]:
    """Write fields, and return the refusals. A locked record is not tried again: its new values must be read first."""
    if len(changes) > BATCH_SIZE:
        raise ValueError(f"One write takes at most {BATCH_SIZE} records.")
    rows = {key: _row(schema, values) for key, values in changes.items() if values}
    refusals = {key: row for key, row in rows.items() if isinstance(row, Refusal)}
    return refusals | _patch(session, schema, {key: row for key, row in rows.items() if isinstance(row, dict)})


def opt_out(session: Session, schema: Schema, record_id: str, consent: str) -> Refusal | None:
    """Tick an opt-out's box. Nothing here can clear one."""
    if not (name := schema.opt_outs.get(consent)):
        return Refusal(f"Salesforce has no place for this opt-out on {schema.object_type}s.")
    if why := schema.why_unwritable(name, may_be_consent=True):
        return Refusal(why)
    pauses = iter(_PAUSES_WHEN_LOCKED)
    while (refused := _patch(session, schema, {record_id: {name: True}}).get(record_id)) and refused.may_pass:
        if (seconds := next(pauses, None)) is None:
            break
        session.http.waiting.pause(seconds, "Waiting for a record that is locked in Salesforce")
    return refused


def merge(session: Session, schema: Schema, survivor: str, duplicate: str) -> str | Refusal:
    """Merge two live records of one type, giving the survivor the duplicate's opt-outs, and return its id."""
    survivor, duplicate = (long_id(schema.object_type, each) for each in (survivor, duplicate))
    if not (survivor and duplicate):
        return Refusal(f"These are not both {schema.object_type}s, and Salesforce merges only records of one type.")
    if survivor == duplicate:
        return Refusal("A record cannot be merged into itself.")
    if why := schema.why_opt_outs_are_unknown():
        return Refusal(why)
    boxes = (*schema.opt_outs.values(), FAX_OPT_OUT)
    records = reading.read(session, schema, (survivor, duplicate), (*boxes, *schema.own_refusals(), IS_PERSON_ACCOUNT))
    kept, lost = records[survivor], records[duplicate]
    if kept.state == RecordState.LIVE and lost.state == RecordState.MERGED and lost.successor == survivor:
        return survivor
    ticked = [name for name in boxes if lost.values.get(name) == "true" and kept.values.get(name) != "true"]
    if why := _why_unmergeable(schema, kept, lost, ticked):
        return Refusal(why)
    answer = session.soap_write(soap.merge_request(schema.object_type, survivor, duplicate, ticked))
    with answer.reading():
        problems = soap.merge_problems(answer.text)
    return survivor if problems is None else refusal(problems)


def _why_unmergeable(schema: Schema, kept: CrmRecord, lost: CrmRecord, ticked: list[str]) -> str:
    for role, record in (("record to keep", kept), ("duplicate", lost)):
        if record.state != RecordState.LIVE:
            return f"The {role} {_NOT_LIVE[record.state]} in Salesforce."
        if record.values.get(IS_PERSON_ACCOUNT) == "true":
            return f"The {role} is a person account, which Steward does not merge. Merge it in Salesforce."
    for name in schema.own_refusals():
        if lost.values.get(name) == "true" and kept.values.get(name) != "true":
            return why_merge_waits(schema.fields[name].label, "Salesforce")
    for name in ticked:
        if why := schema.why_unwritable(name, may_be_consent=True):
            return f"The merge would lose the duplicate's opt-out. {why}"
    return ""


def _row(schema: Schema, values: Values) -> dict[str, Any] | Refusal:
    row = {}
    for name, cell in values.items():
        if why := schema.why_unwritable(name):
            return Refusal(why)
        if name == LINKS.get(schema.object_type) and cell and not (cell := long_id("Account", cell)):
            return Refusal("The record to link to is not a Salesforce Account.")
        field = schema.fields[name]
        try:
            row[name] = cells.to_json(field.type, cell)
        except ValueError:
            wanted = "date, as in 1990-12-31" if field.type.startswith("date") else "number"
            return Refusal(f"{field.label} in Salesforce takes only a {wanted}.")
    return row


def _patch(session: Session, schema: Schema, rows: Mapping[str, Mapping[str, Any]]) -> dict[str, Refusal]:
    ids = {key: long for key in rows if (long := long_id(schema.object_type, key))}
    refusals = {key: Refusal(f"That is not the id of a Salesforce {schema.object_type}.") for key in rows.keys() - ids}
    if not ids:
        return refusals
    records = [{"attributes": {"type": schema.object_type}, "id": long, **rows[key]} for key, long in ids.items()]
    request = {"allOrNone": False, "records": records}
    answer = session.rest("PATCH", f"{DATA}/composite/sobjects", is_write=True, json=request, headers=_HEADERS)
    with answer.reading():
        # A result that failed may have no id, so they are matched by their order.
        for key, result in zip(ids, answer.json(), strict=True):
            if not result["success"]:
                refusals[key] = refusal([_problem(schema, each) for each in result["errors"]])
    return refusals


def _problem(schema: Schema, error: Mapping[str, Any]) -> Problem:
    labels = [schema.fields[name].label if name in schema.fields else name for name in error.get("fields") or ()]
    return Problem(error.get("statusCode") or "", error.get("message") or "", labels)
