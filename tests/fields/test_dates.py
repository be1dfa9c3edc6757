from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.fields.dates import column_orders, depends_on_order, parse_date


@pytest.mark.parametrize(
    "cell",
    ["2024-03-04", " 2024/3/4 ", "20240304", "04.03.2024", "4. 3. 2024", "4.3.24", "4 Mar 2024", "04-MAR-24",
     "March 4th, 2024", "Monday, 4 March 2024", "4. März 2024", "4 mars 2024", "4 de marzo de 2024", "04Mar2024",
     "2024-Mar-04", "45355", "45355.0", "1709510400", "1709510400000"],
)  # fmt: skip
def test_dates_that_need_no_order(cell: str) -> None:
    assert parse_date(cell, "dmy") == parse_date(cell, "mdy") == datetime(2024, 3, 4)
    assert not depends_on_order(cell)


@pytest.mark.parametrize(
    "cell",
    ["2024-03-04 15:30", "2024-03-04T15:30:00.000Z", "2024-03-04T17:30:00+02:00", "2024-03-04T10:30:00.000-0500",
     "3/4/2024 3:30 PM", "3/4/24, 3:30:00 p.m.", "Mar 4, 2024 at 7:30am PST", "04.03.2024 16:30 CET",
     "Mon, 04 Mar 2024 15:30:00 GMT", "Mon Mar 04 2024 16:30:00 GMT+0100 (Central European Time)",
     "2024-03-05 00:30:00+09", "20240304153000", "45355.6458333333", "Mon Mar 4 15:30:00 UTC 2024"],
)  # fmt: skip
def test_times_are_given_in_utc(cell: str) -> None:
    assert parse_date(cell, "mdy") == datetime(2024, 3, 4, 15, 30)


def test_twelve_o_clock() -> None:
    assert parse_date("2024-03-04 12:05 AM", "dmy") == datetime(2024, 3, 4, 0, 5)
    assert parse_date("2024-03-04 12:05 PM", "dmy") == datetime(2024, 3, 4, 12, 5)


def test_order_settles_slashes_and_dashes() -> None:
    assert parse_date("03/04/2024", "dmy") == parse_date("04-03-2024", "mdy") == datetime(2024, 4, 3)
    assert parse_date("13/04/2024", "mdy") is None


def test_old_dates() -> None:
    assert parse_date("19381107", "mdy") == datetime(1938, 11, 7)
    assert parse_date("1790-01-01", "mdy") == datetime(1790, 1, 1)


def test_a_two_digit_year_is_never_in_the_future() -> None:
    past, future = datetime.now() - timedelta(days=3), datetime.now() + timedelta(days=3)
    assert parse_date(f"{past:%d/%m/%y}", "dmy") == datetime(past.year, past.month, past.day)
    assert parse_date(f"{future:%d/%m/%y}", "dmy") == datetime(future.year - 100, future.month, future.day)


@pytest.mark.parametrize(
    "cell",
    ["", "12", "2024", "March", "March 2024", "4 March", "3/4", "10:30", "0/0/00", "0000-00-00", "2023-02-29",
     "19381307", "2024-03-04 25:00", "202-555-0143", "12 March Road", "4.4E+11", "2024-03-04 10:00 XYZ"],
)  # fmt: skip
def test_anything_else_is_no_date(cell: str) -> None:
    assert parse_date(cell, "dmy") is None


@pytest.mark.parametrize(
    ("cells", "orders"),
    [
        (["01/02/2024", "13/02/2024 10:00"], {"dmy"}),
        (["01/02/2024", "2/13/24", "0/0/00", "soon", "25.12.2024"], {"mdy"}),
        (["01/02/2024", "2024-02-13", ""], {"dmy", "mdy"}),
        ([], {"dmy", "mdy"}),
        (["13/02/2024", "02/13/2024"], set()),
    ],
)
def test_column_orders(cells: list[str], orders: set[str]) -> None:
    assert column_orders(iter(cells)) == orders


def test_depends_on_order() -> None:
    assert depends_on_order("01/02/2024 10:00")
    assert not any(map(depends_on_order, ["02/02/2024", "13/02/2024", "01.02.2024", "soon"]))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("0123456789/-.:+ TZMarpm٣²", max_size=26))
def test_no_cell_raises(cell: str) -> None:
    parsed = parse_date(cell, "dmy")
    assert parsed is None or parsed.tzinfo is None
