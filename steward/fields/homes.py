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
    street: str
    qualifiers: frozenset[str]
    """The street's direction and type."""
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


def door_of(number: str, line: str, line_2: str, town: str, region: str, postcode: str, country: str) -> Door | None:
    """Return the door that the cells of `ADDRESS_FIELDS` name, or None without a number, a street and a place."""
    street, town, postcode = clean_street(number, line, line_2), clean_text(town), clean_postcode(postcode)
    if not (street.number and street.name and (town or postcode)):
        return None
    place = town, clean_text(region), postcode, country_code(country) if country else ""
    building, unit = Building(street.number, street.name, frozenset(street.qualifiers.split()), *place), unit_of(street)
    rest = street.rest if street.unit or not unit else ""
    return Door(building, unit, rest, not any(_not_a_home().search(fold(each[:300])) for each in (line, line_2)))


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


@cache
def _not_a_home() -> re.Pattern[str]:
    types, short = words("addresses", "street_types"), resource_toml("words/addresses")["abbreviations"]
    street_types = "|".join(sorted({*types, *(long for long in short if short[long] in types)}))
    return re.compile(rf"\b(?:{'|'.join(_listed('not_a_home'))})\b(?!(?: [a-z]+)? (?:{street_types})\b)")


def _listed(name: str) -> list[str]:
    return list(map(fold, resource_toml("words/homes")[name].split(",")))
