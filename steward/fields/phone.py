"""Phone numbers, in E.164 where the row's country makes them valid."""

import re
from functools import cache, lru_cache
from typing import Any

import phonenumbers

from steward.fields.field_type import FieldType, Locale
from steward.fields.text import is_damaged, single_spaced
from steward.support.errors import StewardError

_BETWEEN_NUMBERS = re.compile(r"\s*(?:;|\n|:::|\||\bor\b|,(?=\s*[+(\d][\d\s().-]{8})|(?<=\d{4})\s+/\s+(?=.{9}))\s*")
_EXTENSION = re.compile(r"[\s,(]*(?:x|ext\.?|extension|#|poste|durchwahl)[\s:=]*(\d{1,6})\)?$", re.IGNORECASE)
_SPREADSHEET_DECIMAL = re.compile(r"(?<=\d{7})\.0$")
_PLAIN = re.compile(r"[+(0-9][0-9 ().-]{5,20}[0-9]{2}")
"""One number, with no extension and no decimal."""
_NOT_DIGITS = re.compile(r"\D+")
_NORTH_AMERICA = "1"
"""Where the calling code is also dialled at home, and begins no national number."""
# Argentina, Mexico and Brazil.
_MOBILE_PREFIXES = [
    (re.compile(pattern), digit)
    for pattern, digit in (
        (r"\+?(54)9?(\d{10})", "9"),
        (r"\+?(52)1?(\d{10})", "1"),
        (r"\+?(55\d\d)9?([6-9]\d{7})", "9"),
    )
]
_SHORTEST, _LONGEST = 7, 17
_INTERNATIONAL = re.compile(r"\W*?(?:\+|00[1-9])")
NO_REGION = "NONE"
"""A steward's answer that a source's numbers have no one country. They are then never given a calling code."""


def numbers_in(cell: str) -> list[str]:
    """Return each real number in a cell, as written."""
    if _PLAIN.fullmatch(cell):
        return [cell] if _are_real_digits(_digits_of_plain(cell)) else []
    numbers = _BETWEEN_NUMBERS.split(cell[:500].strip())
    return [number for number in numbers if _are_real_digits(_digits(number)) and not is_damaged(number)]


def clean_phones(cell: str, region: str) -> tuple[str, ...]:
    """Return the distinct keys of the real numbers in a cell."""
    return tuple({phone_key(number, region): None for number in numbers_in(cell)})


def phone_key(number: str, region: str) -> str:
    """Return a number in E.164 if it is valid, else as bare digits. An extension follows an "x"."""
    if _PLAIN.fullmatch(number) and (key := _plainly_valid(number, region)):
        return key
    extension = _EXTENSION.search(number)
    main = _SPREADSHEET_DECIMAL.sub("", number[: extension.start()] if extension else number)
    return (_e164(main, region) or _NOT_DIGITS.sub("", main).lstrip("0")) + (f"x{extension[1]}" if extension else "")


def without_extension(key: str) -> str:
    """Return a phone key less its extension."""
    return key.partition("x")[0]


def phone_forms(key: str) -> set[str]:
    """Return a key with and without the digit that some countries add to mobile numbers, or once did.

    A number of no known country also has its North American form, under which a hashed list may hold it.
    """
    number, x, extension = key.partition("x")
    if len(number) in (10, 11) and number.isdecimal() and (american := _plainly_valid(number, "US")):
        return {key, american + x + extension}
    for pattern, digit in _MOBILE_PREFIXES:
        if parts := pattern.fullmatch(number):
            forms = (parts[1] + mobile + parts[2] for mobile in ("", digit))
            return {key, *(plus + form + x + extension for form in forms for plus in ("", "+"))}
    return {key}


def last_digits(number: str) -> str:
    """Return the end of a number or its key, less any extension. It is the same however the number is dialled."""
    return _digits(number)[-6:]


def is_mobile(key: str) -> bool | None:
    """Return whether a number is a mobile one, or None where its digits do not tell, as in North America."""
    kinds = {phonenumbers.PhoneNumberType.MOBILE: True, phonenumbers.PhoneNumberType.FIXED_LINE: False}
    return kinds.get(phonenumbers.number_type(phonenumbers.parse(without_extension(key)))) if key[:1] == "+" else None


def is_international(number: str) -> bool:
    """Return whether a number is written with + or 00 in front."""
    return _INTERNATIONAL.match(number) is not None


def lacks_only_a_country(number: str) -> bool:
    """Return whether a number is long enough to have its area code."""
    return len(without_extension(phone_key(number, ""))) > _SHORTEST


def region_of_number(number: str) -> str:
    """Return the country of a valid international number, or ""."""
    key = without_extension(phone_key(number, ""))
    return (phonenumbers.region_code_for_number(phonenumbers.parse(key)) or "") if key[:1] == "+" else ""


def is_dialled_in(number: str, region: str) -> bool:
    """Return whether a number is valid in a country as written, with any 0 that is dialled there."""
    key = without_extension(phone_key(number, region))
    if not key.startswith(f"+{calling_code(region)}"):
        return False
    national = phonenumbers.format_number(phonenumbers.parse(key), phonenumbers.PhoneNumberFormat.NATIONAL)
    return _NOT_DIGITS.sub("", national) in _NOT_DIGITS.sub("", number)


def calling_code(region: str) -> int:
    """Return a country's calling code, such as 44, or 0 if it is unknown."""
    return phonenumbers.country_code_for_region(region)


def is_region(code: str) -> bool:
    """Return whether a code, such as GB, is that of a country with phone numbers."""
    return code in phonenumbers.SUPPORTED_REGIONS


def check_region(code: str) -> None:
    """Raise `StewardError` unless a code is that of a country with phone numbers."""
    if not is_region(code):
        raise StewardError(f"“{code}” is not a country code. Use two letters, such as US, GB or DE.")


@lru_cache(maxsize=131072)
def _e164(number: str, region: str) -> str:
    try:
        parsed = phonenumbers.parse(re.sub(r"^00(?=[1-9])", "+", number), region)
    except phonenumbers.NumberParseException:
        return ""
    if not phonenumbers.is_valid_number(parsed):
        return ""
    return phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164)


def _plainly_valid(number: str, region: str) -> str:
    """Return E.164 for a landline or mobile number of the region, or "". Parsing takes twenty times as long."""
    if not is_region(region):
        return ""
    code, pattern = _numbering_plan(region)
    digits = _digits_of_plain(number)
    if number.startswith("+") or code == _NORTH_AMERICA == digits[:1]:
        digits = digits[len(code) :] if digits.startswith(code) else ""
    return f"+{code}{digits}" if pattern.fullmatch(digits) else ""


@cache
def _numbering_plan(region: str) -> tuple[str, re.Pattern[str]]:
    """Return the calling code, and a pattern for the valid numbers that start with no dialling prefix."""
    plan: Any = phonenumbers.PhoneMetadata.metadata_for_region(region)
    code = str(plan.country_code)
    prefixes = "|".join(filter(None, (plan.international_prefix, plan.national_prefix_for_parsing, code, "0")))
    valid = "|".join(each.national_number_pattern for each in (plan.fixed_line, plan.mobile) if each)
    general = plan.general_desc.national_number_pattern
    return code, re.compile(f"(?!{prefixes})(?=(?:{general})$)(?:{valid})")


def _digits_of_plain(number: str) -> str:
    return number.encode().translate(None, b"+ ().-").decode()


def _digits(number: str) -> str:
    if _PLAIN.fullmatch(number):
        return _digits_of_plain(number)
    return _NOT_DIGITS.sub("", _SPREADSHEET_DECIMAL.sub("", _EXTENSION.sub("", number)))


def _are_real_digits(digits: str) -> bool:
    if not _SHORTEST <= len(digits) <= _LONGEST:
        return False
    return digits[-7:] != digits[-1] * 7 and digits[-10:] not in "01234567890 9876543210"


def _standard_form(value: str, locale: Locale) -> str:
    key = phone_key(numbers[0], locale.phone_region) if (numbers := numbers_in(value)) else ""
    return key if key.startswith("+") else single_spaced(value)


PHONE_TYPE = FieldType(
    real_values=numbers_in,
    key_in_locale=lambda value, locale: phone_key(value, locale.phone_region),
    standard_form=_standard_form,
)
