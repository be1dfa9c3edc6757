"""The encodings and countries that a steward can choose for a file."""

from functools import cache

from PySide6.QtCore import QLocale

from steward.fields.phone import NO_REGION, is_region

ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "cp1252": "Western European (Windows)",
    "mac-roman": "Western European (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp932": "Japanese",
    "gb18030": "Chinese (simplified)",
    "big5": "Chinese (traditional)",
    "cp949": "Korean",
}


def phone_countries() -> list[tuple[str, str]]:
    """Return the countries that a source's phone numbers can be from, after the choice of none."""
    return [(NO_REGION, "Several, or not known"), *(each for each in countries() if is_region(each[0]))]


@cache
def countries() -> list[tuple[str, str]]:
    """Return each country's code and name, by name."""
    named = {QLocale.territoryToCode(each): QLocale.territoryToString(each) for each in QLocale.Country}
    return sorted(((code, name) for code, name in named.items() if code.isalpha()), key=lambda each: each[1])
