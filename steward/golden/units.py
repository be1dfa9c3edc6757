"""Telling whether records speak of the same address or employer."""

import re
from collections.abc import Mapping, Sequence

from rapidfuzz import fuzz

from steward.fields.address import clean_postcode, clean_street
from steward.fields.text import clean_text, fold
from steward.fields.values import key_without_locale
from steward.golden.values import values_in
from steward.model.decisions import Lock
from steward.model.kinds import Field
from steward.model.records import Record

_A_TYPO_APART = 88
_DIGIT = re.compile(r"\d")


def records_for_unit(telling: Sequence[Field], ranked: Sequence[Record], locks: Mapping[str, Lock]) -> list[Record]:
    """Return the first record, and those that the `telling` fields show to be of the same address or employer."""
    for field in telling:
        if lock := locks.get(field.name):
            # Picking an older address brings the rest of that address with it.
            ranked = sorted(ranked, key=lambda each: not agree(field, each.values.get(field.name, ""), lock.value))
    chosen: dict[str, str] = {}
    fitting, has_moved = [], False
    for record in ranked:
        cells, shares, differs = {}, False, False
        for field in telling:
            if (cell := record.values.get(field.name)) and values_in(field, cell):
                cells[field.name] = cell
                if field.name in chosen:
                    shares, differs = True, differs or not agree(field, cell, chosen[field.name])
        has_moved |= differs
        if not differs and (shares or not has_moved):
            chosen = cells | chosen
            fitting.append(record)
    return fitting


def has_filler_street(values: Mapping[str, str]) -> bool:
    """Return whether a record's street is filler such as "Gone away": it has no number, town or postcode to it."""
    if not (street := values.get("address")) or _DIGIT.search(street) or "street_number" in values:
        return False
    if "," in street or "\n" in street:
        return False  # the town may be in the same cell
    return not clean_text(values.get("city", "")) and len(set(clean_postcode(values.get("postcode", "")))) < 2


def agree(field: Field, one: str, other: str) -> bool:
    """Return whether two cells name the same street, place or company, allowing for a typo. A blank never does."""
    if one == other or not (one and other):
        return one == other != ""
    if field.type == "address":
        streets = [clean_street("", cell, "") for cell in (one, other)]
        short, long = sorted((fold(cell) for cell in (one, other)), key=len)
        # The word for a street may come first, and be left out, as in "ul. Długa".
        is_alike = long.partition(" ")[2] == short or fuzz.ratio(*(each.name for each in streets)) >= _A_TYPO_APART
        return streets[0].number == streets[1].number and is_alike
    a, b = key_without_locale(field.type, one), key_without_locale(field.type, other)
    if a == b:
        return True
    if field.type == "postcode" or field.name == "street_number":
        return a == b
    return f"{a} ".startswith(f"{b} ") or f"{b} ".startswith(f"{a} ") or fuzz.ratio(a, b) >= _A_TYPO_APART
