"""Working out where a file's phone numbers are dialled from, where their rows name no country."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from steward.fields.address import country_code
from steward.fields.domain import clean_domain
from steward.fields.phone import (
    calling_code,
    is_dialled_in,
    is_international,
    is_region,
    lacks_only_a_country,
    numbers_in,
    region_of_number,
)
from steward.files.table import Table

_SAMPLE_ROWS = 300
_MOST_NUMBERS = 100
_MOST_CANDIDATES = 4
_ENOUGH_TO_GO_BY_DIGITS = 10
_NORTH_AMERICAN_STYLE = re.compile(r"(?:1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[./-])\d{3}[ .-]\d{4}\b")
# These endings are sold to anyone, anywhere.
_GENERIC_ENDINGS = frozenset({"AI", "CC", "CO", "FM", "IO", "LY", "ME", "TO", "TV"})


@dataclass(frozen=True)
class PhoneCountry:
    """The country that a file's phone numbers are taken to be dialled from, and why."""

    code: str = ""
    """Empty if the file does not show it."""
    reason: str = ""
    """Worded to follow "because"."""
    example: str = ""
    """A number that needs the country. Empty if none does."""


def judge_phone_country(table: Table, mapping: Mapping[str, str]) -> PhoneCountry:
    """Return the country that something in the file points to, if most numbers are valid there as written."""
    if "phone" not in mapping.values():
        return PhoneCountry()
    national, signs = _evidence(table, mapping)
    votes = sum(signs.values(), Counter[str]())
    # Countries with one calling code, such as the US and Canada, read a number alike.
    by_code = Counter[int]()
    for country, count in votes.items():
        by_code[calling_code(country)] += count
    leading = [country for country, _ in votes.most_common(_MOST_CANDIDATES)]
    if not national:
        return PhoneCountry(next((each for each in leading if by_code[calling_code(each)] > 0.6 * votes.total()), ""))

    fit = {each: sum(is_dialled_in(number, each) for number in national) / len(national) for each in (*leading, "US")}
    fitting = [each for each in leading if fit[each] >= 0.6 and fit[each] >= max(fit.values()) - 0.1]
    is_american_style = sum(bool(_NORTH_AMERICAN_STYLE.match(each)) for each in national) >= 0.5 * len(national)
    if fitting:
        best = fitting[0]
        support = by_code[calling_code(best)]
        rivals = sum(votes[each] for each in fitting if calling_code(each) != calling_code(best))
        # Some countries' numbers have so many lengths that a stray sign of one would fit any list.
        is_supported = support >= 0.3 * votes.total() and support >= min(3, len(national) / 4)
        if is_supported and support >= 3 * rivals and (calling_code(best) == 1 or not is_american_style):
            sign = max(signs, key=lambda each: signs[each][best])
            return PhoneCountry(best, f"the numbers are valid there, and the file's {sign} point to it", national[0])
    if is_american_style:
        return PhoneCountry("US", "the numbers are written the North American way", national[0])
    if fit["US"] >= 0.9 and len(national) >= _ENOUGH_TO_GO_BY_DIGITS and not fitting:
        return PhoneCountry("US", "nearly all the numbers are valid there", national[0])
    return PhoneCountry(example=national[0])


def _evidence(table: Table, mapping: Mapping[str, str]) -> tuple[list[str], dict[str, Counter[str]]]:
    """Return a sample of the numbers that need a country, and by each sort of sign the countries that it points to."""
    positions = {
        field: [n for n, header in enumerate(table.headers) if mapping[header] == field]
        for field in ("phone", "country", "email", "domain")
    }

    def cells(row: list[str], *fields: str) -> Iterator[str]:
        return filter(None, (row[position].strip() for field in fields for position in positions[field]))

    # Phones may be few and far between, so the sample is of the rows that have one.
    with_phones = [row for row in table.rows[:: len(table.rows) // (20 * _SAMPLE_ROWS) + 1] if any(cells(row, "phone"))]
    national: dict[str, None] = {}
    countries, prefixes, endings = Counter[str](), Counter[str](), Counter[str]()
    for row in with_phones[:: len(with_phones) // _SAMPLE_ROWS + 1]:
        own = [code for code in map(country_code, cells(row, "country")) if is_region(code)]
        countries.update(own)
        endings.update(filter(None, map(_country_of_ending, cells(row, "email", "domain"))))
        for number in (number for cell in cells(row, "phone") for number in numbers_in(cell)):
            if is_international(number):
                prefixes.update(filter(is_region, [region_of_number(number)]))
            elif not own and lacks_only_a_country(number):
                national[number] = None
    signs = {"countries": countries, "international numbers": prefixes, "email and web addresses": endings}
    return list(national)[:: len(national) // _MOST_NUMBERS + 1], signs


def _country_of_ending(cell: str) -> str:
    host = cell.rpartition("@")[2] if "@" in cell else clean_domain(cell).partition("/")[0]
    ending = host.rpartition(".")[2].upper().replace("UK", "GB")
    return ending if is_region(ending) and ending not in _GENERIC_ENDINGS else ""
