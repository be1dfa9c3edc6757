"""Golden values without their reasons, for exports.

Under the default rules the newest real value survives, which takes no ranking. Anything else goes to the `Chooser`,
and a test holds the two to the same values.
"""

from collections.abc import Mapping, Sequence

from steward.decisions import Lock
from steward.fields.text import BLANKS, fold
from steward.golden.choices import newest_first
from steward.golden.survivorship import Chooser, strictest, whole_name
from steward.golden.units import records_for_unit
from steward.golden.values import ABOUT_THE_EMAIL, OTHERS, distinct, offers_of, values_in
from steward.kinds import Field
from steward.records import SEPARATOR, Record


class GoldenValues:
    def __init__(self, chooser: Chooser) -> None:
        self._chooser, self._fields = chooser, chooser.fields
        self._several = [field for name, field in self._fields.items() if name in OTHERS]
        self._consent = [field for field in self._fields.values() if field.is_consent]
        self._units = chooser.units()
        self._apart = {field.name for field in (*self._several, *self._consent)}

    def of(self, records: Sequence[Record], locks: Mapping[str, Lock]) -> dict[str, str]:
        if locks or not self._chooser.has_default_rules:
            return self._by_chooser(records, locks)
        ranked = newest_first(records) if len(records) > 1 else list(records)
        values = self._newest(ranked)
        if not values.keys().isdisjoint(ABOUT_THE_EMAIL) or not all(
            BLANKS.isdisjoint(record.values.values()) for record in ranked
        ):
            return self._by_chooser(records, locks)
        for field in self._several:
            if field.name in values:
                self._take_first_of_several(field, ranked, values)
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

    def _newest(self, ranked: list[Record]) -> dict[str, str]:
        values = ranked[-1].values.copy()
        if len(ranked) == 1:
            return values
        for record in ranked[-2::-1]:
            values.update(record.values)
        contested = {name for record in ranked[1:] for name, cell in record.values.items() if cell != values[name]}
        for unit in self._units:
            if any(field.tells_apart and field.name in contested for field in unit):
                self._take_unit(unit, ranked, values)
                contested.difference_update(field.name for field in unit)
        for name in contested - self._apart:
            values[name] = _first_real(self._fields[name], ranked)
        return values

    def _take_unit(self, unit: list[Field], ranked: list[Record], values: dict[str, str]) -> None:
        fitting = records_for_unit(unit, ranked, {})
        for field in unit:
            values.pop(field.name, None)
            if cell := _first_real(field, fitting):
                values[field.name] = cell

    def _take_first_of_several(self, field: Field, ranked: list[Record], values: dict[str, str]) -> None:
        cell = values[field.name]
        if all(record.values.get(field.name, cell) == cell for record in ranked) and values_in(field, cell) == [cell]:
            return
        if offers := offers_of(field, ranked):
            values[field.name] = offers[0].value
            if others := list(distinct(field, offers).values())[1:]:
                values[OTHERS[field.name]] = SEPARATOR.join(offer.value for offer in others)


def _first_real(field: Field, ranked: list[Record]) -> str:
    """Or else the first cell, or "". Among the records still in their source, a name beats an initial."""
    holders = [record for record in ranked if field.name in record.values]
    real = (record for record in holders if values_in(field, record.values[field.name]))
    best = next(real, holders[0] if holders else None)
    if best and field.type == "name" and len(fold(best.values[field.name])) <= 1:
        best = next(
            (each for each in real if each.retired == best.retired and len(fold(each.values[field.name])) > 1), best
        )
    return best.values[field.name] if best else ""
