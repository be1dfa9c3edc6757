"""Fields that collect events: each is kept with its date, and none is replaced or doubled."""

import re
from collections.abc import Iterable

from steward.fields.dates import parse_date
from steward.fields.text import fold
from steward.fields.values import real_values
from steward.model.kinds import Field
from steward.model.records import SEPARATOR, Record

_ALREADY_DATED = re.compile(r"(\d{4}-\d\d-\d\d): (.+)", re.DOTALL)


def events(field: Field, records: Iterable[Record], dated_by: str | None) -> str:
    """Return the events of every version of every record, oldest first: "2026-01-05: Webinar; 2026-03-01: Demo"."""
    found: dict[tuple[str, str], tuple[str, str]] = {}
    for record in records:
        before: set[tuple[str, str]] = set()
        for version in record.versions:
            stated = _events_in(field, version, dated_by)
            for (date, key), value in stated.items():
                # A row that is updated for another reason still tells of the same event.
                if (date, key) not in before:
                    when = date or version.as_of[:10]
                    entry = (when or version.imported_on, value)
                    found[when, key] = min(found.get((when, key), entry), entry)
            before = set(stated)
    # Our own export may come back as a source, with the import's date written in.
    once = {(date, fold(value)): f"{date}: {value}" for date, value in sorted(found.values(), reverse=True)}
    return SEPARATOR.join(once[key] for key in sorted(once))


def _events_in(field: Field, version: Record, dated_by: str | None) -> dict[tuple[str, str], str]:
    """Return each event as written, by the date that the row gives it, if any, and its key."""
    moment = parse_date(version.values.get(dated_by or "", ""), version.date_order)
    stated = {}
    for part in map(str.strip, version.values.get(field.name, "").split(";")):
        dated = _ALREADY_DATED.fullmatch(part)
        date, value = (dated[1], dated[2]) if dated else (moment.date().isoformat() if moment else "", part)
        if value and real_values(field.type, value):
            stated[date, fold(value) or value] = value
    return stated
