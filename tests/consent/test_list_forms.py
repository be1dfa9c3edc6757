"""Lists as people type, paste and save them."""

import unicodedata

import pytest

from steward.workspace.lists import EntryOptions

MANY = [f"p{number}@fen.example" for number in range(300)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" ".join(MANY), MANY),
        ("Email\n" + "; ".join(MANY), MANY),
        (f'Email,Reason\n"{",".join(MANY)}",Asked', MANY),
        ("Ida,ida@fen.example\nuna@fen.example,Una", ["ida@fen.example", "una@fen.example"]),
        (unicodedata.normalize("NFD", "josé.b@fen.example"), ["josé.b@fen.example"]),
    ],
    ids=["one line", "one cell", "one cell of a table", "any column", "separate accents"],
)
def test_every_address_is_listed(desk, text, expected):
    desk.ws.lists.add_file(desk.write(text, "gone.csv"), EntryOptions("unsubscribe"))
    assert {each.key for each in desk.ws.lists.entries(desk.ws.lists.find())} == set(expected)


def test_a_pasted_line_of_many_addresses_is_listed_whole(desk):
    assert desk.ws.lists.add_text(" ".join(MANY), EntryOptions("unsubscribe")).added == {"Unsubscribed": len(MANY)}


def test_dates_take_one_order_from_the_whole_column(desk):
    file = desk.write("Email,Date\nida@tarn.example,02/03/2024\nuna@fen.example,01/31/2024", "gone.csv")
    desk.ws.lists.add_file(file, EntryOptions("unsubscribe"))
    assert {each.date for each in desk.ws.lists.entries(desk.ws.lists.find())} == {"2024-02-03", "2024-01-31"}
