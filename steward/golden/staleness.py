"""Which golden values are due to be checked again."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from steward.fields.consent import says_opted_out
from steward.golden.contacts import verified_at
from steward.golden.timeline import JOB_CHANGE, Position
from steward.golden.values import CandidateValue, Golden, GoldenValue, candidates_of, values_in
from steward.model.kinds import Field
from steward.model.records import Record
from steward.rules.refresh import DAYS, Refresh
from steward.rules.survivorship import FieldRule


class Due(NamedTuple):
    """A golden value that should be checked again."""

    field: str
    value: str
    confirmed_on: str
    due_since: str
    reason: str


def due_values(
    golden: Golden,
    records: Sequence[Record],
    positions: Sequence[Position],
    fields: Mapping[str, Field],
    rules: Refresh,
    today: date,
) -> Iterator[Due]:
    """Yield an entity's values that are older than the rules allow, or that a bounce or job change puts in doubt."""
    prompted = {}
    bounce = golden.get("email_bounced")
    if rules.email_on_bounce and bounce and says_opted_out(bounce.value):
        prompted["email"] = bounce.date, "bounced"
    if rules.title_on_job_change and (moved := _title_left_behind(golden, positions)):
        prompted["title"] = moved, "job change"
    for name, field in fields.items():
        current = golden.get(name, GoldenValue("", ""))
        days = DAYS.get(rules.every.get(name, "never"))
        if name in prompted or (days and values_in(field, current.value)):
            confirmed = _confirmed_on(field, current, records)
            if name in prompted:
                yield Due(name, current.value, confirmed, *prompted[name])
            elif days and (today - date.fromisoformat(confirmed)).days >= days:
                since = date.fromisoformat(confirmed) + timedelta(days)
                yield Due(name, current.value, confirmed, since.isoformat(), rules.every[name].replace("_", " "))


def _title_left_behind(golden: Golden, positions: Sequence[Position]) -> str:
    """Return the date of the last job change if nobody has given a new title since, or else a blank."""
    if len(positions) < 2 or positions[-1].change != JOB_CHANGE or positions[-1].title not in ("", positions[-2].title):
        return ""
    title = golden.get("title")
    return "" if title and title.lock and title.date >= positions[-1].first_seen else positions[-1].first_seen


def _confirmed_on(field: Field, current: GoldenValue, records: Sequence[Record]) -> str:
    """Return the last date on which a source stated the value, it was verified, or a person locked it."""
    key = CandidateValue(current.value, current.record or records[0]).key(field)
    stating = [each for each in candidates_of(field, records) if each.value == current.value or each.key(field) == key]
    dates = [day for each in stating for day in (each.record.first_seen, verified_at(field, FieldRule(), each)[1][:10])]
    return max([current.date, *dates])
