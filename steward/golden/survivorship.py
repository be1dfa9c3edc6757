"""The default rules: the newest real value survives, the strictest consent wins, and a lock beats the sources."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from steward.decisions import Lock
from steward.fields.flags import read_flag, says_opted_out
from steward.fields.values import real_values, value_key
from steward.golden.units import records_for_unit
from steward.kinds import Field
from steward.records import SEPARATOR, Record

OTHERS = {"email": "other_emails", "phone": "other_phones"}
"""Where the values that did not survive are kept."""


class GoldenValue(NamedTuple):
    value: str
    rule: str
    record: Record | None = None
    lock: Lock | None = None


Golden = dict[str, GoldenValue]


def golden_record(records: Iterable[Record], fields: Mapping[str, Field], locks: Mapping[str, Lock]) -> Golden:
    """By field, the surviving value. Fields with none are left out."""
    ranked = newest_first(records)
    golden: Golden = {}
    units = defaultdict(list)
    filled = ranked[0].values.keys() if len(ranked) == 1 else {name for record in ranked for name in record.values}
    for name in filled:
        field = fields[name]
        if field.is_consent:
            golden[name] = _strictest(field, ranked)
        elif field.unit and len(ranked) > 1:
            units[field.unit].append(field)
        elif name not in OTHERS:
            golden[name] = _newest(field, ranked)
    for unit in units.values():
        fitting = records_for_unit(unit, ranked, locks)
        golden |= {
            field.name: _newest(field, fitting) for field in unit if any(field.name in each.values for each in fitting)
        }
    golden |= {name: GoldenValue(lock.value, "locked", None, lock) for name, lock in locks.items()}
    for name in OTHERS.keys() & (filled | locks.keys()):
        golden |= _one_of_several(fields[name], ranked, golden.get(name))
    if "email_verified" in golden and "email_verified" not in locks and (len(ranked) > 1 or "email" in locks):
        del golden["email_verified"]
        golden |= _verification(ranked, golden.get("email"))
    return golden


def newest_first(records: Iterable[Record]) -> list[Record]:
    """By the source's own date, then by import. The fuller record wins a tie, so the result never varies."""
    by_name = sorted(records, key=lambda record: (record.source, record.source_id))
    return sorted(
        by_name,
        key=lambda record: (not record.retired, record.as_of, record.imported_in, len(record.values)),
        reverse=True,
    )


def digest(golden: Golden) -> dict[str, str]:
    """Enough to tell later whether a value changed."""
    return {name: hashlib.blake2s(each.value.encode(), digest_size=6).hexdigest() for name, each in golden.items()}


def _newest(field: Field, ranked: Sequence[Record]) -> GoldenValue:
    holders = [record for record in ranked if field.name in record.values]
    if len(holders) == 1:
        return GoldenValue(holders[0].values[field.name], "only value", holders[0])
    cells = [record.values[field.name] for record in holders]
    if len(set(cells)) == 1:
        return GoldenValue(cells[0], "all agree", holders[0])
    winner = next((position for position, cell in enumerate(cells) if real_values(field.type, cell)), 0)
    return GoldenValue(cells[winner], _why_first(holders[winner], holders), holders[winner])


def _why_first(winner: Record, rivals: Sequence[Record]) -> str:
    dates = {(record.as_of, record.imported_in) for record in rivals}
    return "fullest record" if len(dates) == 1 else "newest" if winner.as_of else "latest import"


def _strictest(field: Field, ranked: Sequence[Record]) -> GoldenValue:
    refusing = next((record for record in ranked if says_opted_out(record.values.get(field.name, ""))), None)
    return GoldenValue(refusing.values[field.name], "strictest", refusing) if refusing else _newest(field, ranked)


def _one_of_several(field: Field, ranked: Sequence[Record], locked: GoldenValue | None) -> Golden:
    """One email or phone survives, and the others are kept beside it."""
    offers = [(value, record) for record in ranked for value in values_in(field, record.values.get(field.name, ""))]
    if not offers:
        return {} if locked else {field.name: _newest(field, ranked)}
    if len(offers) == 1 and not locked:
        return {field.name: GoldenValue(offers[0][0], "only value", offers[0][1])}
    verified = [(value, record) for value, record in offers if _is_verified(field, value, record)]
    keys = {value: _key(field, value, record) for value, record in offers}
    value, record = (verified or offers)[0]
    if len(set(keys.values())) == 1:
        rule = "all agree"
    else:
        rule = "verified" if verified else _why_first(record, [each for _, each in offers])
    survivor = locked or GoldenValue(value, rule, record)
    others: dict[str, str] = {}
    for value, _ in offers:
        others.setdefault(keys[value], value)
    others.pop(keys.get(survivor.value) or _key(field, survivor.value, record), None)
    # Whoever clears the field wants no such value to go out.
    if not others or not survivor.value:
        return {field.name: survivor}
    return {field.name: survivor, OTHERS[field.name]: GoldenValue(SEPARATOR.join(others.values()), "all others")}


def values_in(field: Field, cell: str) -> list[str]:
    """The real emails or phones in a cell. One that stands alone is kept just as it was written."""
    found = []
    for part in cell.split(SEPARATOR):
        values = real_values(field.type, part)
        found += [part] if len(values) == 1 else values
    return found


def _key(field: Field, value: str, record: Record) -> str:
    return value_key(field.type, "".join(real_values(field.type, value)[:1]) or value, record)


def _is_verified(field: Field, value: str, record: Record) -> bool:
    """The flag speaks for a record's main address only."""
    is_main = field.name == "email" and not record.retired and record.values["email"].startswith(value)
    return is_main and bool(read_flag(record.values.get("email_verified", "")))


def _verification(ranked: Sequence[Record], email: GoldenValue | None) -> Golden:
    address = email.value.lower() if email else ""
    for record in [email.record] if email and email.record else ranked:
        if "email_verified" in record.values and address and record.values.get("email", "").lower().startswith(address):
            return {"email_verified": GoldenValue(record.values["email_verified"], "goes with the email", record)}
    return {}
