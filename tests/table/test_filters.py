from datetime import date, timedelta

import pytest

from steward.support.errors import StewardError
from tests.table.rows import cells, names, wanted


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"title": {"words": "vp"}, "country": {"values": ["Germany"]}, "phone": {"filled": False}}, ["Bram", "Cleo"]),
        ({"region": {"values": ["CA", "Calif."]}}, ["Ada", "fen"]),
        ({"region": {"values": ["CA", ""]}}, ["Bram", "Cleo", "Dov", "fen"]),
        ({"region": {"values": ["Nowhere"]}}, []),
        ({"country": {"except_values": ["Germany"]}, "email": {"filled": True}}, ["Ada", "Émile"]),
        ({"first_name": {"words": "EMILE"}}, ["Émile"]),
        ({"Revenue": {"at_least": 900, "at_most": 1200.5}}, ["Ada", "Bram"]),
        ({"Renewal__Date": {"at_least": date(2026, 1, 15), "at_most": date(2026, 2, 1)}}, ["Cleo", "fen"]),
        ({"suppressed": {"values": ["unsubscribe"]}}, ["Cleo"]),
        ({"suppressed": {"filled": False}, "country": {"words": "germany"}}, ["Bram", "Dov"]),
        ({"any_value": {"words": "0178"}}, ["Émile"]),
        ({"title": {"words": "'; DROP TABLE records; --"}}, []),
    ],
)
def test_filters_combine(people, columns, expected):
    assert names(people, **columns) == expected


def test_each_facet_counts_under_the_others(people):
    chosen = wanted(country={"values": ["Germany"]}, title={"words": "VP"})
    view = people.ws.table.rows.view(None, chosen, facets=["country", "title", "phone", "suppressed", "Revenue"])

    assert cells(view) == ["Bram", "Cleo"]
    assert view.facets["country"].values == {"Germany": 2, "US": 1}
    assert view.facets["title"].values == {"SVP Legal": 1, "VP Finance": 1, "VP, People": 1}
    assert (view.facets["phone"].filled, view.facets["phone"].empty) == (0, 2)
    assert view.facets["suppressed"].values == {"unsubscribe": 1}
    spread = view.facets["Revenue"].spread
    assert (spread.scale, spread.lowest, spread.highest, sum(spread.bars)) == ("number", 900, 10_000, 2)


def test_a_chosen_value_stays_in_a_facet_that_is_cut_short_or_searched(people):
    view = people.ws.table.rows.view(None, wanted(region={"values": ["CA"]}), facets={"region": "cali"}, most_values=1)

    assert (view.facets["region"].values, view.facets["region"].distinct) == ({"Calif.": 1, "CA": 1}, 2)


@pytest.mark.parametrize(
    ("column", "descending", "expected"),
    [
        ("first_name", True, ["fen", "Émile", "Dov", "Cleo", "Bram", "Ada"]),
        ("Revenue", False, ["fen", "Émile", "Bram", "Ada", "Cleo", "Dov"]),
        ("Renewal Date", True, ["Ada", "fen", "Cleo", "Bram", "Dov", "Émile"]),
        ("country", True, ["Ada", "Émile", "fen", "Bram", "Cleo", "Dov"]),
    ],
)
def test_sorting_reads_numbers_and_dates_and_puts_blanks_last(people, column, descending, expected):
    assert names(people, column, descending) == expected


def test_each_date_is_read_as_its_source_writes_it(desk):
    desk.load("id,First Name,Email,Created\n1,Ada,a@a.example,03/04/2026 9:15 PM", "us", dates="mdy")
    desk.load("id,First Name,Email,Created\n1,Bram,b@b.example,03/04/2026", "uk", dates="dmy")

    assert names(desk, created_at={"at_least": date(2026, 4, 1)}) == ["Bram"]
    assert names(desk, created_at={"at_least": date(2026, 3, 4), "at_most": date(2026, 3, 4)}) == ["Ada"]
    assert names(desk, in_source={"values": ["uk"]}) == ["Bram"]


def test_the_last_days_move_with_the_calendar(people):
    people.ws.review.locks.edit("crm:5", "Renewal Date", str(date.today() - timedelta(3)))
    recent = wanted(Renewal__Date={"last_days": 3})

    assert 5 in people.ws.table.rows.entities(recent)
    assert 5 not in people.ws.table.rows.entities(recent, today=date.today() + timedelta(1))


def test_those_who_left_every_source_are_in_view_only_when_asked_for(desk):
    rows = [f"{n},{name},{name}@{name}.example" for n, name in enumerate(["Ada", "Bram", "Cleo", "Dov", "Eli"])]
    desk.load("\n".join(["id,First Name,Email", *rows]))
    desk.load("\n".join(["id,First Name,Email", *rows[1:]]), snapshot=True, may_retire_many=True)

    assert names(desk) == ["Bram", "Cleo", "Dov", "Eli"]
    assert names(desk, status={"values": ["retired"]}) == names(desk, any_value={"words": "ada"}) == ["Ada"]
    assert desk.ws.table.rows.view(facets=["status"]).facets["status"].values == {"single": 4, "retired": 1}


def test_a_table_follows_decisions_and_an_earlier_one_stays_as_it_was(people):
    rows = people.ws.table.rows
    before = rows.view(rows.checked())
    people.ws.review.locks.edit("crm:2", "title", "CFO")
    people.ws.review.merge(["crm:5", "crm:6"])
    after = rows.view(before.table)

    assert (cells(before, "title")[1], len(before)) == ("VP Finance", 6)
    assert (cells(after, "title")[1], len(after)) == ("CFO", 5)
    assert [after.is_locked(1, "title"), after.is_locked(0, "title"), after.cell(1, "locked_field")] == [
        True,
        False,
        "Title",
    ]
    assert cells(after, "suppressed") == ["", "", "unsubscribe", "", ""]
    assert (after.cell(4, "status"), after.cell(4, "record_count")) == ("approved", "2")


def test_an_unknown_column_is_refused(people):
    with pytest.raises(StewardError, match="no column called “colour”"):
        names(people, colour={"words": "red"})


@pytest.mark.parametrize(
    "rising",
    [
        ["12,5", "999", "1.200", "1.234,50", "2.000 €"],
        ["950", "1.200", "12.000"],
        ["1,125", "1,5", "20", "1.000.000"],
        ["0.5", "1.125", "2.100", "30", "1,200"],
        ["(300)", "-20", "USD 950", "1,200 USD", "$2k"],
        ["9", "80", "700", "Unknown"],
    ],
)
def test_amounts_are_read_as_their_column_writes_them(desk, rising):
    rows = (f'{n},Ada,Quill{n},"{cell}"' for n, cell in zip("abcde", rising[::-1], strict=False))
    desk.load("\n".join(["id,First Name,Last Name,Amount", *rows]))

    assert cells(desk.ws.table.rows.view(sort_by="Amount"), "Amount") == rising


def test_a_range_finds_thousands_written_with_a_point(desk):
    desk.load("id;First Name;Last Name;Umsatz\n1;Urs;Alp;1.250\n2;Rita;Moos;12,5")

    assert names(desk, Umsatz={"at_least": 1000, "at_most": 2000}) == ["Urs"]


def test_bands_are_sorted_by_their_first_number(desk):
    bands = ["1-10", "11-50", "201-500", "1,001-5,000", "10001+"]
    rows = (f'{n},Ada,Quill{n},"{band}"' for n, band in zip("abcde", sorted(bands), strict=True))
    desk.load("\n".join(["id,First Name,Last Name,Size", *rows]))

    assert cells(desk.ws.table.rows.view(sort_by="Size"), "Size") == bands
