"""Reading an address as a door in a building, to tell who lives together."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from steward.fields.address import clean_postcode, clean_street, country_code, regions_called, unit_of
from steward.fields.text import clean_text, fold
from steward.support.data_files import resource_toml, words

ADDRESS_FIELDS = ("street_number", "address", "address_2", "city", "region", "postcode", "country")
_ENDINGS = ("", "strasse", "str", "st", "nd", "rd", "th")
"""What may be written onto the end of a street's name, as in "Hauptstr." and "5th"."""


class Building(NamedTuple):
    """Where a building stands, folded for comparing."""

    number: str
    """Of a house that has only a name, that name's first word."""
    street: str
    """Of such a house, its whole name."""
    qualifiers: frozenset[str]
    """The street's direction and type. Of such a house, its street's name."""
    town: str
    region: str
    postcode: str
    country: str

    def may_be(self, other: "Building") -> bool:
        """Return whether another with this number and street name is in the same place, and nothing says otherwise."""
        if self.country and other.country and self.country != other.country:
            return False
        if not (self.qualifiers <= other.qualifiers or other.qualifiers <= self.qualifiers):
            return False
        if self.postcode and other.postcode:
            return self.postcode == other.postcode
        is_one_region = self.region == other.region or regions_called(self.region) & regions_called(other.region)
        return bool(self.town and self.town == other.town and (is_one_region or not (self.region and other.region)))


class Door(NamedTuple):
    """One address in a building."""

    building: Building
    unit: str
    rest: str
    """Whatever else the lines say, such as the name of an annexe."""
    may_be_a_home: bool
    has_only_a_name: bool = False
    """Whether the building has a name and no number, as a cottage may, but also a block of flats."""


def door_of(number: str, line: str, line_2: str, town: str, region: str, postcode: str, country: str) -> Door | None:
    """Return the door that the cells of `ADDRESS_FIELDS` name, or None without a house and a place."""
    street, town, postcode = clean_street(number, line, line_2), clean_text(town), clean_postcode(postcode)
    house = _named_house(f"{line[:300]},{line_2[:300]}") if postcode and not (street.number or street.unit) else None
    if not (house or (street.number and street.name and (town or postcode))):
        return None
    place = town, clean_text(region), postcode, country_code(country) if country else ""
    may_be_a_home = not any(_not_a_home().search(fold(each[:300])) for each in (line, line_2))
    if house:
        return Door(Building(*house, *place), "", "", may_be_a_home, has_only_a_name=True)
    building, unit = Building(street.number, street.name, frozenset(street.qualifiers.split()), *place), unit_of(street)
    rest = street.rest if street.unit or not unit else ""
    return Door(building, unit, rest, may_be_a_home)


def words_in_street(name: str) -> Iterator[str]:
    """Yield words of which every way of writing a cleaned street name has one."""
    starts = {name[:length] for length in range(1, len(name) + 1)}
    starts.update(
        [long for long, short in resource_toml("words/addresses")["abbreviations"].items() if short in starts]
    )
    return (start + ending for start in starts for ending in _ENDINGS)


def header_says(header_words: tuple[str, ...], whose: str) -> bool:
    """Return whether the header of an address column says that it is a "home" or a "work" address."""
    return not set(_listed(f"{whose}_header")).isdisjoint(header_words)


def _named_house(lines: str) -> tuple[str, str, frozenset[str]] | None:
    """Return a `Building`'s first three parts for an address such as "Rose Cottage, Mill Lane"."""
    first, second, *_ = [*filter(None, map(clean_text, re.split(r"[,\n]", lines))), "", ""]
    name = first.removeprefix("the ").split()
    end = max((at + 1 for at, word in enumerate(name) if word in _listed("house")), default=0)
    if end and _is_a_street(after := " ".join(name[end:])):
        name, second = name[:end], after
    is_named = bool(name) and (name[-1] in _listed("house") or _is_a_street(second))
    if not is_named or _is_a_street(" ".join(name)) or any(map(str.isdigit, lines)):
        return None
    return name[0], "".join(name), frozenset([clean_street("", second, "").name] if _is_a_street(second) else ())


def _is_a_street(text: str) -> bool:
    return not words("addresses", "street_types").isdisjoint(clean_street("", text, "").qualifiers.split())


@cache
def _not_a_home() -> re.Pattern[str]:
    types, short = words("addresses", "street_types"), resource_toml("words/addresses")["abbreviations"]
    street_types = "|".join(sorted({*types, *(long for long in short if short[long] in types)}))
    return re.compile(rf"\b(?:{'|'.join(_listed('not_a_home'))})\b(?!(?: [a-z]+)? (?:{street_types})\b)")


@cache
def _listed(name: str) -> list[str]:
    return list(map(fold, resource_toml("words/homes")[name].split(",")))
