"""A golden value, and the values that records offer for one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from steward.decisions import Lock
from steward.fields.values import real_values, value_key
from steward.kinds import Field
from steward.records import SEPARATOR, Record

OTHERS = {"email": "other_emails", "phone": "other_phones"}
"""Where the values that did not survive are kept."""
NAME_PARTS = ("first_name", "middle_name", "last_name", "name_suffix")
ABOUT_THE_EMAIL = ("email_verified", "email_verified_at", "email_bounced")
"""These speak of a record's main address only, so they survive only with it."""


class GoldenValue(NamedTuple):
    value: str
    rule: str
    record: Record | None = None
    lock: Lock | None = None

    @property
    def date(self) -> str:
        return self.lock.at[:10] if self.lock else self.record.first_seen if self.record else ""


Golden = dict[str, GoldenValue]


class Offer(NamedTuple):
    value: str
    record: Record

    def key(self, field: Field) -> str:
        """Equal for two spellings of one value."""
        return value_key(field.type, "".join(real_values(field.type, self.value)[:1]) or self.value, self.record)


class Pick(NamedTuple):
    offer: Offer
    why: str


def values_in(field: Field, cell: str) -> list[str]:
    """The real values in a cell. An email or phone that stands alone is kept just as it was written."""
    if field.name not in OTHERS:
        return real_values(field.type, cell) if cell else []
    return [written for written, _ in written_and_real(field, cell)]


def written_and_real(field: Field, cell: str) -> Iterator[tuple[str, str]]:
    """Each email or phone in a cell, with and without what surrounds it."""
    for part in cell.split(SEPARATOR):
        values = real_values(field.type, part)
        for value in values:
            yield part if len(values) == 1 else value, value


def offers_of(field: Field, records: Sequence[Record]) -> list[Offer]:
    return [Offer(value, record) for record in records for value in values_in(field, record.values.get(field.name, ""))]


def distinct(field: Field, offers: list[Offer]) -> dict[str, Offer]:
    """By key, the first offer of each value."""
    found: dict[str, Offer] = {}
    written = set()
    for offer in offers:
        # One spelling is one value, even where two records' countries would read it differently.
        if offer.value not in written:
            written.add(offer.value)
            found.setdefault(offer.key(field), offer)
    return found


def others_than(field: Field, survivor: Offer, offers: list[Offer]) -> list[Offer]:
    """The first offer of each value but the survivor's."""
    if all(offer.value == survivor.value for offer in offers):
        return []
    others = distinct(field, offers)
    others.pop(survivor.key(field), None)
    return [offer for offer in others.values() if offer.value != survivor.value]
