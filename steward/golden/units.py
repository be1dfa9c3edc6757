"""Fields that survive together: the parts of an address, and a title with its company."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress

from rapidfuzz import fuzz

from steward.fields.address import clean_street
from steward.fields.values import key_anywhere, real_values
from steward.model.decisions import Lock
from steward.model.kinds import Field
from steward.model.records import Record

_A_TYPO_APART = 88


def records_for_unit(unit: Sequence[Field], ranked: Sequence[Record], locks: Mapping[str, Lock]) -> list[Record]:
    """The best record for a unit, and those that speak of the same address or employer and so may fill its blanks."""
    telling = [field for field in unit if field.tells_apart]
    for field in telling:
        if lock := locks.get(field.name):
            # Picking an older address brings the rest of that address with it.
            picked = [record for record in ranked if agree(field, record.values.get(field.name, ""), lock.value)]
            ranked = picked + [record for record in ranked if record not in picked]
    rows = ([record.values.get(field.name, "") for field in telling] for record in ranked)
    return list(compress(ranked, which_fit(telling, rows)))


def which_fit(telling: Sequence[Field], rows: Iterable[Sequence[str]]) -> Iterator[bool]:
    """For each record's cells in the fields that tell units apart, best first, whether it is of the best's unit."""
    chosen: dict[str, str] = {}
    moved = False
    for row in rows:
        cells, shares, differs = {}, False, False
        for field, cell in zip(telling, row, strict=True):
            if cell and real_values(field.type, cell):
                cells[field.name] = cell
                if field.name in chosen:
                    shares, differs = True, differs or not agree(field, cell, chosen[field.name])
        moved |= differs
        if fits := not differs and (shares or not moved):
            chosen = cells | chosen
        yield fits


def agree(field: Field, one: str, other: str) -> bool:
    if one == other or not (one and other):
        return one == other != ""
    if field.type == "address":
        streets = [clean_street("", cell, "") for cell in (one, other)]
        return streets[0].number == streets[1].number and fuzz.ratio(*(each.name for each in streets)) >= _A_TYPO_APART
    a, b = key_anywhere(field.type, one), key_anywhere(field.type, other)
    if field.type == "postcode" or field.name == "street_number":
        return a == b
    return f"{a} ".startswith(f"{b} ") or f"{b} ".startswith(f"{a} ") or fuzz.ratio(a, b) >= _A_TYPO_APART
