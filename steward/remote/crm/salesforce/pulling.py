"""Reading all records of a type, or only those that changed."""

import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from hashlib import sha256

from steward.model.crm import Pulled
from steward.remote.crm.salesforce import bulk
from steward.remote.crm.salesforce.schema import IS_PERSON_ACCOUNT, Schema
from steward.remote.crm.salesforce.session import Session
from steward.remote.crm.salesforce.vendor import SALESFORCE
from steward.support.progress import Progress

# A change is stamped when its transaction starts, and seen only when that ends, up to ten minutes later.
_OVERLAP = timedelta(minutes=15)
# Deleted records are shown for 15 days at most. An emptied recycle bin, a formula and a change of sharing leave no
# stamp at all, so this is counted from the last whole read, not the last pull.
_BETWEEN_WHOLE_READS = timedelta(days=14)


def pull(session: Session, schema: Schema, fields: Sequence[str], cursor: str, progress: Progress) -> Pulled:
    """Return what changed since a cursor. It is everything if the cursor is old, or was for other fields."""
    schema.require(fields)
    now = session.now
    asked = sha256(" ".join([schema.object_type, *sorted(fields)]).encode()).hexdigest()[:16]
    since, whole_at = _read_cursor(cursor, asked, now)
    conditions = []
    if since:
        # Unlike LastModifiedDate, it also moves when Salesforce itself changes a record, as on a bounce.
        conditions.append(f"SystemModstamp >= {since - _OVERLAP:%Y-%m-%dT%H:%M:%SZ}")
    if schema.object_type == "Account" and IS_PERSON_ACCOUNT in schema.fields:
        conditions.append(f"{IS_PERSON_ACCOUNT} = false")  # they are people, and come with the Contacts
    where = f" WHERE {' AND '.join(conditions)}" if conditions else ""
    soql = f"SELECT {', '.join(schema.columns(fields))} FROM {schema.object_type}{where}"
    plural = SALESFORCE.object(schema.object_type).plural
    records = bulk.query_all(session, soql, schema.record_maker(fields), plural, progress)
    return Pulled(records, json.dumps([asked, int(now.timestamp()), int(whole_at.timestamp())]), is_whole=not since)


def _read_cursor(cursor: str, asked: str, now: datetime) -> tuple[datetime | None, datetime]:
    """Return the time to read from, or None to read everything, and the time of the latest whole read."""
    try:
        was_asked, *times = json.loads(cursor)
        since, whole_at = (datetime.fromtimestamp(each, now.tzinfo) for each in times)
    except (ValueError, TypeError, OverflowError, OSError):
        return None, now
    is_usable = was_asked == asked and now - _BETWEEN_WHOLE_READS < whole_at <= since <= now + _OVERLAP
    return (since, whole_at) if is_usable else (None, now)
