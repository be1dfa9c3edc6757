"""A slip in an address on a suppression list."""

import pytest

from steward.workspace.lists import EntryOptions

PEOPLE = "id,Name,Email\n1,Ann Lee,ann@tarn.io\n2,Bo Roke,bo@fen.io\n3,Cy Dunn,cy@fen.io"


def mailed(desk):
    return [row["email"] for row in desk.export("send-list")]


@pytest.mark.parametrize("slip", ["ann@tarn,io", '"ann@tarn,io"', "ann @tarn.io", "ann@tarn.io_UNSUB"])
@pytest.mark.parametrize(
    "text",
    [
        "Email\nbo@fen.io\n{}",
        "{}\nbo@fen.io",
        "Email,Reason\nbo@fen.io,Asked\n{},Asked",
        "Name,Email,Unsubscribed\nBo Roke,bo@fen.io,yes\nAnn Lee,{},yes",
    ],
)
def test_a_file_covers_the_address_that_was_meant(desk, text, slip):
    desk.load(PEOPLE)
    desk.ws.lists.add_file(desk.write(text.format(slip), "gone.csv"), EntryOptions("unsubscribe"))
    assert mailed(desk) == ["cy@fen.io"]


@pytest.mark.parametrize("text", ["ann@tarn,io\nbo@fen.io", "bo@fen.io,ann@tarn,io", "bo@fen.io, ann@tarn,io"])
def test_so_does_pasted_text(desk, text):
    desk.load(PEOPLE)
    desk.ws.lists.add_text(text, EntryOptions("unsubscribe"))
    assert mailed(desk) == ["cy@fen.io"]


def test_so_does_an_imported_row_that_the_comma_broke(desk):
    desk.load(PEOPLE)
    desk.load("Name,Email,Unsubscribed\nBo Roke,bo@fen.io,yes\nAnn Lee,ann@tarn,io,yes\nCy Dunn,cy@fen.io,no", "fair")
    assert mailed(desk) == ["cy@fen.io"]


def test_the_bounce_of_a_slip_says_nothing_of_the_right_address(desk):
    desk.load(PEOPLE)
    desk.ws.lists.add_file(desk.write("Email\nbo@fen.io\nann@tarn,io", "gone.csv"), EntryOptions("bounce"))
    assert sorted(mailed(desk)) == ["ann@tarn.io", "cy@fen.io"]


@pytest.mark.parametrize(
    ("text", "listed"),
    [
        ("Email,Country,Unsubscribed\nann@tarn.com,au,yes", {"ann@tarn.com"}),
        ("Email,Unsubscribed\nann@tarn.co,uk,yes\nbo@fen.io,yes", {"ann@tarn.co.uk", "ann@tarn.co", "bo@fen.io"}),
        ("Email\nann@tarn.co,uk\nbo@fen.io", {"ann@tarn.co.uk", "ann@tarn.co", "bo@fen.io"}),
    ],
)
def test_a_country_goes_on_the_address_only_where_it_has_no_column(desk, text, listed):
    desk.ws.lists.add_file(desk.write(text, "gone.csv"), EntryOptions("unsubscribe"))
    assert {each.key for each in desk.ws.lists.entries(desk.ws.lists.find())} == listed
