"""Golden values without their reasons, for exports.

Under the default rules the newest real value survives, which takes no ranking. Anything else goes to the `Chooser`,
and a test holds the two to the same values.
"""

import re
from collections.abc import Mapping, Sequence

from steward.decisions import Lock
from steward.fields.text import BLANKS, fold
from steward.fields.values import real_values
from steward.golden.choices import newest_first
from steward.golden.survivorship import Chooser, strictest, whole_name
from steward.golden.units import records_for_unit
from steward.golden.values import ABOUT_THE_EMAIL, OTHERS, distinct, offers_of
from steward.kinds import Field
from steward.records import SEPARATOR, Record

_MAY_BE_SEVERAL = re.compile(r"[;\n:|,/]|@.*@|\bor\b", re.DOTALL)
"""A cell without any of these holds at most one email or phone, and survives as it is written."""


class GoldenValues:
    def __init__(self, chooser: Chooser) -> None:
        self._chooser, self._fields = chooser, chooser.fields
        self._several = [field for name, field in self._fields.items() if name in OTHERS]
        self._consent = [field for field in self._fields.values() if field.is_consent]
        self._units = [(unit, {field.name for field in unit if field.tells_apart}) for unit in chooser.units()]
        self._apart = {field.name for field in (*self._several, *self._consent)}

    def of(self, records: Sequence[Record], locks: Mapping[str, Lock]) -> dict[str, str]:
        if locks or not self._chooser.has_default_rules:
            return self._by_chooser(records, locks)
        ranked = newest_first(records) if len(records) > 1 else list(records)
        values, contested = _newest(ranked)
        has_blanks = not BLANKS.isdisjoint(values.values()) or any(
            not BLANKS.isdisjoint(each.values.values()) for each in ranked[1:]
        )
        if has_blanks or not values.keys().isdisjoint(ABOUT_THE_EMAIL):
            return self._by_chooser(records, locks)
        if contested:
            self._settle(contested - self._apart, ranked, values)
        for field in self._several:
            if field.name in contested or _MAY_BE_SEVERAL.search(values.get(field.name, "")):
                _take_first_of_several(field, ranked, values)
        for field in self._consent:
            if field.name in values:
                values[field.name] = strictest(field, ranked).value
        if (
            "full_name" in self._fields
            and "full_name" not in values
            and "first_name" in values
            and "last_name" in values
        ):
            values["full_name"] = whole_name(values)
        return values

    def _by_chooser(self, records: Sequence[Record], locks: Mapping[str, Lock]) -> dict[str, str]:
        return {name: each.value for name, each in self._chooser.golden(records, locks).items()}

    def _settle(self, contested: set[str], ranked: list[Record], values: dict[str, str]) -> None:
        for unit, telling in self._units:
            if not contested.isdisjoint(telling):
                fitting = records_for_unit(unit, ranked, {})
                for field in unit:
                    contested.discard(field.name)
                    values.pop(field.name, None)
                    if cell := _first_real(field, fitting):
                        values[field.name] = cell
        for name in contested:
            field = self._fields[name]
            if field.type == "name" or not real_values(field.type, values[name]):
                values[name] = _first_real(field, ranked)


def _newest(ranked: list[Record]) -> tuple[dict[str, str], set[str]]:
    """Each field's newest cell, and the fields in which the records differ."""
    values, contested = ranked[0].values.copy(), set[str]()
    for record in ranked[1:]:
        contested.update([name for name, cell in record.values.items() if values.setdefault(name, cell) != cell])
    return values, contested


def _take_first_of_several(field: Field, ranked: list[Record], values: dict[str, str]) -> None:
    if offers := offers_of(field, ranked):
        values[field.name] = offers[0].value
        if others := list(distinct(field, offers).values())[1:]:
            values[OTHERS[field.name]] = SEPARATOR.join([offer.value for offer in others])


def _first_real(field: Field, ranked: list[Record]) -> str:
    """Or else the first cell, or "". Among records alike in being retired or not, a name beats an initial."""
    first, initial = "", None
    for record in ranked:
        cell = record.values.get(field.name, "")
        first = first or cell
        if initial and record.retired != initial.retired:
            break
        if cell and real_values(field.type, cell):
            if field.type != "name" or len(fold(cell)) > 1:
                return cell
            initial = initial or record
    return initial.values[field.name] if initial else first
