"""A golden value, and the candidates that records hold for one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import NamedTuple

from steward.fields.phone import phone_key
from steward.fields.values import blanks_of, key_without_locale, real_values, value_key
from steward.model.decisions import Lock
from steward.model.kinds import OTHERS, Field
from steward.model.records import SEPARATOR, Record

NAME_PARTS = ("first_name", "middle_name", "last_name", "name_suffix")
ABOUT_THE_EMAIL = ("email_verified", "email_verified_at", "email_bounced")
"""These speak of a record's main address only, so they survive only with it."""
_CACHED = 65536


class GoldenValue(NamedTuple):
    """The surviving value of one field, with the reason to show for it and the record or lock that it comes from."""

    value: str
    rule: str
    record: Record | None = None
    lock: Lock | None = None

    @property
    def date(self) -> str:
        """Return the day of its lock or else of its record, or "" if it has neither."""
        return self.lock.at[:10] if self.lock else self.record.first_seen if self.record else ""


Golden = dict[str, GoldenValue]
Chosen = dict[str, GoldenValue | None]
"""By field, with None where it turned out to have no value."""


@dataclass(slots=True)
class CandidateValue:
    """One value that could survive, and the record that holds it."""

    value: str
    record: Record

    def key(self, field: Field) -> str:
        """Return a text that is equal for two spellings of one value."""
        if field.type == "date":
            return value_key(field.type, self.value, self.record)
        return _key(field.type, self.value, self.record.phone_region if field.type == "phone" else "")


Pick = tuple[CandidateValue, str]
"""The candidate that the default rule prefers, and why. There is no reason if it wins only for being first."""


def values_in(field: Field, cell: str) -> Sequence[str]:
    """Return the real values in a cell. Only emails and phones can be several, and one alone is kept as written."""
    return cell_reader(field.type)(cell)


def candidates_of(field: Field, records: Sequence[Record]) -> list[CandidateValue]:
    """Return the real values that the records have in a field, in the records' order."""
    name, read, found = field.name, cell_reader(field.type), []
    for record in records:
        if name in record.values:
            for value in read(record.values[name]):
                found.append(CandidateValue(value, record))
    return found


def filled_cells(field: Field, records: Sequence[Record]) -> list[CandidateValue]:
    """Return the records' cells in a field, filler included, but not the "null" that some systems write for a blank."""
    name, blanks = field.name, blanks_of(field.type)
    cells = (CandidateValue(record.values[name], record) for record in records if name in record.values)
    return [cell for cell in cells if cell.value not in blanks]


def distinct(field: Field, candidates: Sequence[CandidateValue]) -> dict[str, CandidateValue]:
    """Return the first candidate of each value, by its key."""
    found: dict[str, CandidateValue] = {}
    written = set()
    for candidate in candidates:
        # One spelling is one value, even where two records' countries would read it differently.
        if candidate.value not in written:
            written.add(candidate.value)
            found.setdefault(candidate.key(field), candidate)
    return found


@cache
def cell_reader(field_type: str) -> Callable[[str], Sequence[str]]:
    """Return `values_in` for one type of field. It remembers recent cells."""
    return lru_cache(maxsize=_CACHED)(partial(_read_cell, field_type))


def _read_cell(field_type: str, cell: str) -> Sequence[str]:
    if field_type not in OTHERS:
        return (cell,) if cell and real_values(field_type, cell) else ()
    found: list[str] = []
    for part in cell.split(SEPARATOR):
        values = _real_values(field_type, part)
        found += [part] if len(values) == 1 else values
    return found


@lru_cache(maxsize=_CACHED)
def _key(field_type: str, written: str, region: str) -> str:
    real = _real_values(field_type, written) if field_type in OTHERS else ()
    value = real[0] if real else written
    return (phone_key(value, region) if region else "") or key_without_locale(field_type, value)


_real_values = lru_cache(maxsize=256)(real_values)
"""A value's key is asked for just after its cell is read."""
