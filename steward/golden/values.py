"""A golden value, and the values that records offer for one."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from steward.fields.phone import phone_key
from steward.fields.values import key_anywhere, real_values, value_key
from steward.model.decisions import Lock
from steward.model.kinds import Field
from steward.model.records import SEPARATOR, Record

OTHERS = {"email": "other_emails", "phone": "other_phones"}
"""Where the values that did not survive are kept."""
NAME_PARTS = ("first_name", "middle_name", "last_name", "name_suffix")
ABOUT_THE_EMAIL = ("email_verified", "email_verified_at", "email_bounced")
"""These speak of a record's main address only, so they survive only with it."""
_RECENT = 4096
"""Choosing asks about one value several times in a row."""


class GoldenValue(NamedTuple):
    value: str
    rule: str
    record: Record | None = None
    lock: Lock | None = None

    @property
    def date(self) -> str:
        return self.lock.at[:10] if self.lock else self.record.first_seen if self.record else ""


Golden = dict[str, GoldenValue]


class CandidateValue(NamedTuple):
    value: str
    record: Record

    def key(self, field: Field) -> str:
        """Equal for two spellings of one value."""
        if field.type == "date":
            return value_key(field.type, self.value, self.record)
        return _key(field.type, self.value, self.record.phone_region if field.type == "phone" else "")


@lru_cache(maxsize=_RECENT)
def _key(field_type: str, written: str, region: str) -> str:
    value = "".join(_real_values(field_type, written)[:1]) or written
    return (phone_key(value, region) if region else "") or key_anywhere(field_type, value)


@lru_cache(maxsize=_RECENT)
def _real_values(field_type: str, cell: str) -> Sequence[str]:
    return real_values(field_type, cell)


class Pick(NamedTuple):
    offer: CandidateValue
    why: str


def values_in(field: Field, cell: str) -> Sequence[str]:
    """The real values in a cell. An email or phone that stands alone is kept just as it was written."""
    if not cell or field.name not in OTHERS:
        return _real_values(field.type, cell) if cell else []
    found: list[str] = []
    for part in cell.split(SEPARATOR):
        values = _real_values(field.type, part)
        found += [part] if len(values) == 1 else values
    return found


def offers_of(field: Field, records: Sequence[Record]) -> list[CandidateValue]:
    return [
        CandidateValue(value, record)
        for record in records
        for value in values_in(field, record.values.get(field.name, ""))
    ]


def distinct(field: Field, offers: list[CandidateValue]) -> dict[str, CandidateValue]:
    """By key, the first offer of each value."""
    found: dict[str, CandidateValue] = {}
    written = set()
    for offer in offers:
        # One spelling is one value, even where two records' countries would read it differently.
        if offer.value not in written:
            written.add(offer.value)
            found.setdefault(offer.key(field), offer)
    return found


def others_than(field: Field, survivor: CandidateValue, offers: list[CandidateValue]) -> list[CandidateValue]:
    """The first offer of each value but the survivor's."""
    if all(offer.value == survivor.value for offer in offers):
        return []
    others = distinct(field, offers)
    others.pop(survivor.key(field), None)
    return [offer for offer in others.values() if offer.value != survivor.value]
