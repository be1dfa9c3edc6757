"""Dates and times, however they were written. A date needs its day, month and year: gaps are never filled."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime, timedelta
from typing import Literal

from steward.fields.field_type import BLANKS_AND_FALSE, FieldType, Locale
from steward.fields.text import fold, is_placeholder, single_spaced
from steward.support.data_files import words

DateOrder = Literal["dmy", "mdy"]
ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy")

_MONTH_NAMES = (
    "january jan januar janner janvier janv enero ene januari gennaio janeiro",
    "february feb februar fevrier fevr fev febrero februari febbraio fevereiro",
    "march mar marz maerz mrz mars marzo maart mrt marco",
    "april apr avril avr abril abr aprile",
    "may mai mayo mei maggio maio",
    "june jun juni juin junio giugno junho",
    "july jul juli juillet juil julio luglio julho",
    "august aug aout agosto ago augustus",
    "september sep sept septembre septiembre settembre setembro",
    "october oct oktober okt octobre octubre ottobre outubro",
    "november nov novembre noviembre novembro",
    "december dec dezember dez decembre diciembre dic dicembre dezembro",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_FILLER_NAMES = """
    st nd rd th er of the de del le mon monday tue tues tuesday wed wednesday thu thur thurs thursday fri friday
    sat saturday sun sunday montag dienstag mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi jeudi
    vendredi samedi dimanche lunes martes miercoles jueves viernes sabado domingo
"""
_FILLERS = frozenset(_FILLER_NAMES.split())
_ZONE_HOURS = {
    "": 0, "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "MEZ": 1, "CEST": 2, "MESZ": 2,
    "EET": 2, "EEST": 3, "IST": 5.5, "SGT": 8, "HKT": 8, "JST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
    "EDT": -4, "EST": -5, "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8, "HST": -10,
}  # fmt: skip

_TIME = re.compile(
    r"""(?:T|,?\s+(?:(?:at|um|à|-)\s+)?)
    (?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?
    \s*(?:(?P<half>[ap])\.?\s?m\b\.?|Uhr)?
    \s*(?P<zone>[a-z]{1,4})?
    \s*(?:(?P<sign>[+-])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?
    (?:\s+UTC|\s*\([^()]*\))?$""",
    re.VERBOSE | re.IGNORECASE,
)
_YEAR_AFTER_TIME = re.compile(r"([A-Za-z ]+\d\d?) (\d\d:.*) (\d{4})")
_YEAR_FIRST = re.compile(r"(\d{4})([-/. ]) ?(\d\d?)\2 ?(\d\d?)\.?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/. ]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)Z?|\.0)?")
# Five digits reach back to 1927. A shorter number is more likely a year than a serial.
_EXCEL_SERIAL = re.compile(r"[1-6]\d{4}(?:[.,]\d+)?")
_UNIX_TIME = re.compile(r"([1-9]\d{8}|[12]\d{9})(?:\.\d+)?|(1\d{9})\d{3}")
_WORD_OR_NUMBER = re.compile(r"[a-z]+|\d+")
_YEAR_OF_A_PLACEHOLDER = re.compile(r"0001|1753|1899|190[04]|19(?:69|70)|9999|\b70$")
_ONLY_ZEROS = re.compile(r"[0\W_T]+")
_EXCEL_EPOCH = datetime(1899, 12, 30)
_UNIX_EPOCH = datetime(1970, 1, 1)
_LONGEST = 90


def parse_date(cell: str, order: DateOrder) -> datetime | None:
    """Return the moment in UTC, without a zone attached, or None. `order` settles dates such as 03/04/2024."""
    text = cell.strip()
    if len(text) > _LONGEST:
        return None
    if match := _YEAR_AFTER_TIME.fullmatch(text):
        text = f"{match[1]} {match[3]} {match[2]}"
    try:
        time = _TIME.search(text) if ":" in text else None
        if time is None:
            return _calendar_day(text, order) or _from_number(text)
        day = _calendar_day(text[: time.start()], order)
        return day + _since_utc_midnight(time) if day else None
    except (ValueError, OverflowError):
        return None


def is_date(cell: str) -> bool:
    """Return whether a cell is a date, read day first or month first."""
    return any(parse_date(cell, order) for order in ORDERS)


def month_number(cell: str) -> int | None:
    """Return the number of a month that is written as a number or a name."""
    digits = cell.removesuffix(".0")
    if digits.isdecimal():
        return int(digits) if len(digits) <= 2 and 1 <= int(digits) <= 12 else None
    return _MONTHS.get(fold(cell))


def date_from_parts(year: str, month: str, day: str) -> str:
    """Return the ISO date, or "" unless the three cells make one."""
    year, day, number = year.removesuffix(".0"), day.removesuffix(".0"), month_number(month)
    if number is None or len(year) not in (2, 4) or len(day) > 2 or not (year.isdecimal() and day.isdecimal()):
        return ""
    try:
        return _day_of(year, number, int(day)).date().isoformat()
    except ValueError:
        return ""


def column_orders(cells: Iterable[str]) -> set[DateOrder]:
    """Return the orders that fit the whole column: both if it cannot tell, none if it mixes them."""
    orders = set(ORDERS)
    for cell in set(cells):
        # A cell that is no date either way, such as 0/0/00, says nothing about the order.
        if _YEAR_LAST.match(cell.strip()) and (valid := {order for order in ORDERS if parse_date(cell, order)}):
            orders &= valid
    return orders


def depends_on_order(cell: str) -> bool:
    """Return whether the cell is one valid date read day first, and another read month first."""
    if not _YEAR_LAST.match(cell.strip()):
        return False
    day_first, month_first = parse_date(cell, "dmy"), parse_date(cell, "mdy")
    return day_first is not None and month_first is not None and day_first != month_first


def _calendar_day(text: str, order: DateOrder) -> datetime | None:
    if match := _YEAR_FIRST.fullmatch(text):
        return datetime(int(match[1]), int(match[3]), int(match[4]))
    if match := _YEAR_LAST.fullmatch(text):
        first, separator, second, year = match.groups()
        day, month = (first, second) if order == "dmy" or separator == "." else (second, first)
        return _day_of(year, int(month), int(day))
    return _day_with_month_name(text)


def _day_with_month_name(text: str) -> datetime | None:
    parts = [part for part in _WORD_OR_NUMBER.findall(fold(text)) if part not in _FILLERS]
    months = [_MONTHS[part] for part in parts if part in _MONTHS]
    numbers = [part for part in parts if part.isdigit()]
    if (len(parts), len(months), len(numbers)) != (3, 1, 2):
        return None
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _day_of(year, months[0], int(day)) if len(year) in (2, 4) else None


def _day_of(year: str, month: int, day: int) -> datetime:
    if len(year) == 4:
        return datetime(int(year), month, day)
    this_century = datetime(2000 + int(year), month, day)
    # Today's date in the zones furthest east is up to 14 hours ahead of UTC.
    latest = datetime.now(UTC).replace(tzinfo=None) + timedelta(hours=14)
    return this_century if this_century <= latest else datetime(1900 + int(year), month, day)


def _from_number(text: str) -> datetime | None:
    if match := _COMPACT.fullmatch(text):
        year, month, day, hour, minute, second = map(int, match.groups("0"))
        return datetime(year, month, day, hour, minute, second) if 1000 <= year < 2200 else None
    if _EXCEL_SERIAL.fullmatch(text):
        return _EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86400))
    if match := _UNIX_TIME.fullmatch(text):
        return _UNIX_EPOCH + timedelta(seconds=int(match[1] or match[2]))
    return None


def _since_utc_midnight(time: re.Match[str]) -> timedelta:
    hour, minute, second = int(time["hour"]), int(time["minute"]), int(time["second"] or 0)
    zone = (time["zone"] or "").upper()
    if hour > 23 or minute > 59 or second > 60 or zone not in _ZONE_HOURS:
        raise ValueError("not a time of day")
    if time["half"] and hour <= 12:
        hour = hour % 12 + (12 if time["half"] in "pP" else 0)
    offset = timedelta(hours=_ZONE_HOURS[zone])
    if time["sign"]:
        offset = timedelta(hours=int(time["zone_hours"]), minutes=int(time["zone_minutes"] or 0))
        offset = -offset if time["sign"] == "-" else offset
    return timedelta(hours=hour, minutes=minute, seconds=second) - offset


def _is_placeholder_date(cell: str) -> bool:
    """Return whether a cell is a placeholder, all zeros, or the day from which some system counts."""
    if _YEAR_OF_A_PLACEHOLDER.search(cell):
        days = (moment.date().isoformat() for order in ORDERS if (moment := parse_date(cell, order)))
        return not words("placeholders", "dates").isdisjoint(days) or is_placeholder(cell)
    return _ONLY_ZEROS.fullmatch(cell) is not None or is_placeholder(cell)


def _in_iso_form(value: str, locale: Locale) -> str:
    moment = parse_date(value, locale.date_order)
    return moment.isoformat() if moment else ""


def _standard_form(value: str, locale: Locale) -> str:
    if iso := _in_iso_form(value, locale):
        return "" if _is_placeholder_date(value) else iso.removesuffix("T00:00:00")
    return single_spaced(value)


DATE_TYPE = FieldType(
    blanks=BLANKS_AND_FALSE | {"0000-00-00", "0000-00-00 00:00:00", "00/00/0000", "00.00.0000", "00000000", "0"},
    real_values=lambda cell: [] if _is_placeholder_date(cell) else [cell],
    key_in_locale=_in_iso_form,
    standard_form=_standard_form,
)
