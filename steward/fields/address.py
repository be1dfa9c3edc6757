"""Postal addresses: the building, the street and the unit; postcodes and countries."""

import re
from functools import cache
from typing import NamedTuple

from steward.fields.field_type import FieldType
from steward.fields.text import clean_text, fold, recapitalised, single_spaced
from steward.support.data_files import resource_toml, words

_UNIT = re.compile(r"\b(?:apt|apartment|unit|suite|ste|flat|room|rm|floor|fl|bldg|building) (\w*\d\w*|\w)\b")
_FLOOR = re.compile(r"\b(\d+)(?:st|nd|rd|th) (?:floor|fl)\b")
_ORDINAL = re.compile(r"\b(\d+)(?:st|nd|rd|th)\b")
_HOUSE_NUMBER = re.compile(r"\d+[a-z]?")
_NUMBER_RANGE = re.compile(r"^(\d{3,})\s?[-–]\s?\d+\b")
_ENDS_IN_A_UNIT = re.compile(r"(?:[a-z]{2,})?([a-z]?\d{1,4}[a-z]?)")
_POST_BOX = re.compile(r"\b(?:p ?o|post office) box\b")
_GERMAN_STREET = re.compile(r"(?<=\w{3})(?:strasse|str)\b")


class Street(NamedTuple):
    """The parts of a street address, folded for comparing."""

    number: str = ""
    name: str = ""
    """Without its type or direction, which lists often leave out."""
    qualifiers: str = ""
    """The direction and type, such as "n st"."""
    unit: str = ""
    rest: str = ""
    """Whatever else the lines say, such as the name of a building."""


def clean_street(number_cell: str, line: str, second_line: str) -> Street:
    """Return the parts of an address, from its house number and its two lines. Any of the three may be ""."""
    first, first_unit = _without_unit(_NUMBER_RANGE.sub(r"\1", line))
    second, second_unit = _without_unit(second_line)
    tokens = first.split()
    number = "".join(clean_text(number_cell).split()[:1])
    if not number and tokens and _HOUSE_NUMBER.fullmatch(tokens[0]):
        number = tokens.pop(0)
    elif not number and len(tokens) > 1 and _HOUSE_NUMBER.fullmatch(tokens[-1]):
        number = tokens.pop()
    short = resource_toml("words/addresses")["abbreviations"]
    tokens = [short.get(token, token) for token in _ORDINAL.sub(r"\1", " ".join(tokens)).split()]
    name, qualifiers, rest = _street_name(tokens)
    return Street(
        number, "".join(name), " ".join(qualifiers), first_unit or second_unit, "".join(rest + second.split())
    )


def unit_of(street: Street) -> str:
    """Return an address's unit, or else the lone number that follows its street, whatever word introduces that."""
    if street.unit or not street.number:
        return street.unit
    found = _ENDS_IN_A_UNIT.fullmatch(street.rest or street.name)
    return found[1] if found and (street.rest or found[1] != street.name) else ""


def clean_postcode(cell: str) -> str:
    """Return a postcode folded and without spaces, or "" for a placeholder."""
    code = clean_text(cell.removesuffix(".0")).replace(" ", "")
    if not code.isdigit():
        return code
    # ZIP+4 is compared as ZIP, and spreadsheets drop leading zeros.
    return (code[:5] if len(code) == 9 else code).lstrip("0")


def country_code(cell: str) -> str:
    """Return the two-letter code of a country, however its name is written, or ""."""
    return _countries().get(fold(cell).replace(" ", ""), "")


def country_name(code: str) -> str:
    """Return a country's usual English name, or the code itself if it is unknown."""
    import pycountry

    country = pycountry.countries.get(alpha_2=code)
    return str(getattr(country, "common_name", country.name)) if country else code


def regions_called(cell: str) -> frozenset[str]:
    """Return the codes, such as US-CA, of the states and provinces that have this name or abbreviation."""
    return frozenset(_regions().get(fold(cell), ()))


def _without_unit(line: str) -> tuple[str, str]:
    text = _GERMAN_STREET.sub(" strasse", _POST_BOX.sub("pobox", clean_text(line[:300].replace("#", " unit "))))
    unit = _FLOOR.search(text) or _UNIT.search(text)
    if not unit:
        return text, ""
    return " ".join(word for word in text.replace(unit[0], " ").split() if word not in ("apt", "suite")), unit[1]


def _street_name(tokens: list[str]) -> tuple[list[str], list[str], list[str]]:
    """Split at the street's type, so that "2 harrison st near hudson st" is on Harrison."""
    name: list[str] = []
    qualifiers: list[str] = []
    for position, token in enumerate(tokens):
        if token in words("addresses", "directions"):
            qualifiers.append(token)
        elif name and token in words("addresses", "street_types"):
            return name, [*qualifiers, token], tokens[position + 1 :]
        elif name and token in words("addresses", "asides"):
            return name, qualifiers, []
        else:
            name.append(token)
    return (name, qualifiers, []) if name else (qualifiers, [], [])


@cache
def _regions() -> dict[str, list[str]]:
    import pycountry

    found: dict[str, list[str]] = {}
    for region in pycountry.subdivisions:
        for name in (region.code.partition("-")[2], region.name):
            found.setdefault(fold(name), []).append(region.code)
    return found


@cache
def _countries() -> dict[str, str]:
    import pycountry

    codes = {
        fold(name).replace(" ", ""): country.alpha_2
        for country in pycountry.countries
        for name in (country.alpha_2, country.alpha_3, country.name, getattr(country, "common_name", country.name))
    }
    aliases = resource_toml("words/addresses")["countries"]
    return codes | {name: code for code, names in aliases.items() for name in names.split()}


STREET_TYPE = FieldType(
    key=lambda value: " ".join(filter(None, clean_street("", value, ""))),
    standard_form=lambda value, _: recapitalised(value),
)
POSTCODE_TYPE = FieldType(key=clean_postcode, standard_form=lambda value, _: single_spaced(value.upper()))
COUNTRY_TYPE = FieldType(
    real_values=lambda cell: [cell],  # NA is Namibia
    key=country_code,
    standard_form=lambda value, _: country_code(value) or value,
)
