"""Phone numbers, in E.164 where the row's country makes them valid."""

import re
from functools import lru_cache

import phonenumbers

from steward.fields.text import is_damaged

_BETWEEN_NUMBERS = re.compile(r"\s*(?:;|\n|:::|\||\bor\b|,(?=\s*[+(\d][\d\s().-]{8})|(?<=\d{4})\s+/\s+(?=.{9}))\s*")
_EXTENSION = re.compile(r"[\s,(]*(?:x|ext\.?|extension|#|poste|durchwahl)[\s:=]*(\d{1,6})\)?$", re.IGNORECASE)
_SPREADSHEET_DECIMAL = re.compile(r"(?<=\d{7})\.0$")
_NOT_DIGITS = re.compile(r"\D+")
_SHORTEST, _LONGEST = 7, 17


def numbers_in(cell: str) -> list[str]:
    """Each real number in a cell, as written."""
    return [number for number in _BETWEEN_NUMBERS.split(cell[:500].strip()) if _is_real(number)]


def clean_phones(cell: str, region: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(phone_key(number, region) for number in numbers_in(cell)))


@lru_cache(maxsize=131072)
def phone_key(number: str, region: str) -> str:
    """E.164 if valid, else the bare digits; an extension follows an "x"."""
    extension = _EXTENSION.search(number)
    main = _SPREADSHEET_DECIMAL.sub("", number[: extension.start()] if extension else number)
    return (_e164(main, region) or _NOT_DIGITS.sub("", main).lstrip("0")) + (f"x{extension[1]}" if extension else "")


def is_region(code: str) -> bool:
    return code in phonenumbers.SUPPORTED_REGIONS


def _e164(number: str, region: str) -> str:
    try:
        parsed = phonenumbers.parse(re.sub(r"^00(?=[1-9])", "+", number), region)
    except phonenumbers.NumberParseException:
        return ""
    if not phonenumbers.is_valid_number(parsed):
        return ""
    return phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164)


def _is_real(number: str) -> bool:
    digits = _NOT_DIGITS.sub("", _SPREADSHEET_DECIMAL.sub("", _EXTENSION.sub("", number)))
    if not _SHORTEST <= len(digits) <= _LONGEST or is_damaged(number):
        return False
    return len(set(digits[-7:])) > 1 and digits[-10:] not in "01234567890 9876543210"
