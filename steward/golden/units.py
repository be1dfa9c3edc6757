"""Fields that survive together: the parts of an address, and a title with its company."""

from collections.abc import Mapping, Sequence

from rapidfuzz import fuzz

from steward.decisions import Lock
from steward.fields.address import clean_street
from steward.fields.values import real_values, value_key
from steward.kinds import Field
from steward.records import Record

_A_TYPO_APART = 88


def records_for_unit(unit: Sequence[Field], ranked: Sequence[Record], locks: Mapping[str, Lock]) -> list[Record]:
    """The best record for a unit, and those that speak of the same address or employer and so may fill its blanks."""
    telling = [field for field in unit if field.tells_apart]
    for field in telling:
        if lock := locks.get(field.name):
            # Picking an older address brings the rest of that address with it.
            picked = [
                record for record in ranked if agree(field, record.values.get(field.name, ""), lock.value, record)
            ]
            ranked = picked + [record for record in ranked if record not in picked]
    chosen: dict[str, str] = {}
    fitting = []
    moved = False
    for record in ranked:
        cells, shares, differs = {}, False, False
        for field in telling:
            if (cell := record.values.get(field.name)) and real_values(field.type, cell):
                cells[field.name] = cell
                if field.name in chosen:
                    shares, differs = True, differs or not agree(field, cell, chosen[field.name], record)
        moved |= differs
        if not differs and (shares or not moved):
            fitting.append(record)
            chosen = cells | chosen
    return fitting


def agree(field: Field, one: str, other: str, record: Record) -> bool:
    if one == other or not (one and other):
        return one == other != ""
    if field.type == "address":
        streets = [clean_street("", cell, "") for cell in (one, other)]
        return streets[0].number == streets[1].number and fuzz.ratio(*(each.name for each in streets)) >= _A_TYPO_APART
    a, b = (value_key(field.type, cell, record) for cell in (one, other))
    if field.type == "postcode" or field.name == "street_number":
        return a == b
    return f"{a} ".startswith(f"{b} ") or f"{b} ".startswith(f"{a} ") or fuzz.ratio(a, b) >= _A_TYPO_APART
