"""Reading a column's amounts. Only its other cells can tell whether 1.200 is more than a thousand."""

import re
from math import nan

import numpy as np
from numpy.typing import NDArray

from steward.fields.numbers import parse_number
from steward.table.columns import Column

_CURRENCIES = "USD|EUR|GBP|CHF|CAD|AUD|NZD|JPY|CNY|INR|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|SGD|HKD|kr"
_CURRENCY = re.compile(rf"^(?:{_CURRENCIES})|(?:{_CURRENCIES})$")
_EITHER_WAY = re.compile(r"[^\d.,]*[1-9]\d{0,2}([.,])(\d{3})[^\d.,]*")
_UNMARKED, _DECIMAL_POINT, _DECIMAL_COMMA, _LONE_POINT, _ROUND_LONE_POINT, _LONE_COMMA = range(6)
_STRAYS = 10
"""A way of writing that is this many times rarer than the other is a slip, and says nothing of the column."""


def amount(cell: str) -> float:
    """Return the number in a cell by itself, or NaN. It may name its currency, or have brackets for a minus."""
    number = parse_number(cell)
    if number is None:
        is_negative = cell[:1] + cell[-1:] == "()"
        number = parse_number("-" * is_negative + _CURRENCY.sub("", cell[1:-1] if is_negative else cell))
    return nan if number is None else number


def amounts(column: Column) -> NDArray[np.float64]:
    """Return each row's number, or NaN."""
    numbers, marks = column.each(amount, float), column.each(_marks, np.int8)
    counts = np.bincount(marks[np.isfinite(numbers)], minlength=_LONE_COMMA + 1)
    points, commas = counts[_DECIMAL_POINT], counts[_DECIMAL_COMMA]
    # With nothing else to go by, nobody writes two as 2.000.
    if commas * _STRAYS > points or (counts[_ROUND_LONE_POINT] and not points):
        numbers = np.where((marks == _LONE_POINT) | (marks == _ROUND_LONE_POINT), np.round(numbers * 1000), numbers)
    if commas > points * _STRAYS and commas >= counts[_LONE_COMMA]:
        numbers = np.where(marks == _LONE_COMMA, numbers / 1000, numbers)
    return numbers


def _marks(cell: str) -> int:
    """Return what a cell's points and commas show of how its column is written."""
    point, comma = cell.rfind("."), cell.rfind(",")
    if point == comma:
        return _UNMARKED
    if found := _EITHER_WAY.fullmatch(cell):
        return _LONE_COMMA if found[1] == "," else _ROUND_LONE_POINT if found[2].endswith("00") else _LONE_POINT
    ends_in_a_point = point > comma
    is_grouping = cell.count("." if ends_in_a_point else ",") > 1
    return _DECIMAL_POINT if ends_in_a_point != is_grouping else _DECIMAL_COMMA
