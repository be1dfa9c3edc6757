import sys

import pytest

from steward.gui.widgets.controls import Choice
from steward.workspace import Workspace
from tests.gui.people import CRM, write
from tests.gui.user import User


def test_a_dropped_file_updates_a_known_source_with_its_mapping(reviewer: User) -> None:
    text = "id,First name,Last name,Email,Extra\n9,Uma,Roth,uma@larkmoor.example,Judge\n"
    reviewer.drop(write(reviewer.folder, "may.csv", text))
    form = reviewer.window.import_page.forms[0]
    reviewer.choose(form.source, "fair")
    assert form.targets["Extra"].value == "title"
    reviewer.choose(form.contents, True)
    reviewer.click("Import and match")
    assert "The columns have changed" in reviewer.sees()
    reviewer.click("Import")
    assert "Retire 8 records?" in reviewer.sees()
    reviewer.choose(reviewer.dialog.findChild(Choice), True)
    reviewer.click("Import")
    assert "8 records retired" in reviewer.sees()
    reviewer.click("1 gained records")
    reviewer.press("Return")
    assert reviewer.comparison.title.text() == "Uma Roth"
    assert len(reviewer.listed()) == 1


def test_the_encoding_kind_and_date_order_can_be_corrected(user: User) -> None:
    file = user.folder / "shops.csv"
    file.write_bytes("id,Company,City,Last modified\n1,Piekarnia Łąka,Łódź,01/02/2026\n".encode("cp1250"))
    user.will_pick(file)
    user.press("Ctrl+I")
    page = user.window.import_page
    user.choose(page.forms[0].encoding, "cp1250")
    user.choose(page.forms[0].kind, "place")
    user.click("Import and match")
    assert "has dates such as 01/02/2026" in user.sees() and not user.button("Import").isEnabled()
    assert not list(user.folder.glob("*.steward"))
    user.choose(user.dialog.findChild(Choice), "dmy")
    assert user.dialog.findChild(Choice).currentText() == "Day first: it is 1 Feb 2026"
    user.click("Import")
    user.press("Ctrl+3", "Return")
    assert user.comparison.title.text() == "Piekarnia Łąka"
    assert user.comparison.grid.model.heads[0].detail == "1 Feb 2026"
    assert "One place" in user.sees()


def test_an_unreadable_file_can_be_left_out_and_set_aside_rows_are_shown(user: User) -> None:
    ragged = CRM + "9,Eli,Stroud,eli@larkmoor.example,Cook,no,2025-01-18,stray,cells\n"
    user.will_pick(write(user.folder, "empty.csv", ""), write(user.folder, "crm.csv", ragged))
    user.press("Ctrl+I")
    assert "it is empty" in user.sees()
    assert not user.button("Import and match").isEnabled()
    user.click("Leave this file out")
    assert "1 row cannot be read, and will be set aside" in user.sees()
    user.click("Import and match")
    assert user.workspace.browse.figures.summary().records == 8


def test_a_new_workspace_never_takes_over_an_existing_one(user: User) -> None:
    Workspace.create(user.folder / "crm.steward").close()
    user.start_import("crm.csv", CRM)
    user.will_pick(user.folder / "crm.steward")
    user.click("Change…")
    user.click("Import and match")
    assert "crm.steward already exists" in user.sees()


def test_an_empty_workspace_says_what_to_do_on_every_screen(user: User) -> None:
    Workspace.create(user.folder / "empty.steward").close()
    user.open(user.folder / "empty.steward")
    for key, advice in (
        ("1", "A source is one system's list"),
        ("2", "Import a"),
        ("3", "Import a"),
        ("4", "Nobody is suppressed yet"),
        ("5", "How Steward finds duplicates"),
        ("6", "Import a"),
        ("7", "You can undo any one"),
    ):
        user.press(f"Ctrl+{key}")
        assert advice in user.sees()


def test_a_file_that_is_no_workspace_is_refused(reviewer: User) -> None:
    reviewer.open(reviewer.folder / "crm.csv")
    assert "crm.csv is not a Steward workspace." in reviewer.sees()
    assert reviewer.workspace.path.name == "people.steward"


def test_the_report_counts_values_that_cannot_be_read(reviewer: User) -> None:
    reviewer.import_file(
        "web.csv",
        "id,Last name,Email,Phone,Last modified\n"
        "1,Penn,ivo@fen.example,202-555-0143,2026-01-02\n"
        "2,Vale,nia at fen,555,2026-01-03\n"
        "3,Dunmore,n/a,,2026-13-45\n"
        "4,Arden,kit@,202-555-0144,2026-01-04\n"
        "5,Korr,nadia@fen.example,202-555-0145,2026-01-05\n",
    )
    assert "Could not be read: 2 emails, 1 phone and 1 date." in reviewer.sees()
    reviewer.restart()
    reviewer.click("people")
    reviewer.page.sources.table.selectRow(2)
    reviewer.wait()
    assert "Could not be read: 2 emails" in reviewer.sees()


def test_the_import_screen_says_what_it_understood_and_asks_for_an_unclear_phone_country(user: User) -> None:
    user.start_import("fair.csv", "id,x,Phone,Shade\n1,Ann Marl,347 2345671,Teal\n2,Peter Tull,347 2345672,Plum\n")
    shown = user.sees()
    assert "Read as people, because “x” holds people's names." in shown
    assert "Read from their values: “x” as Full name." in shown
    assert "Not understood, and kept as written: “Shade”" in shown and "--" not in shown
    user.click("Import and match")
    assert "has numbers such as 347 2345671" in user.sees() and not user.button("Import").isEnabled()
    user.choose(user.dialog.findChild(Choice), "IT")
    user.click("Import")
    assert user.workspace.sources()[0].region == "IT"


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be moved there")
def test_a_workspace_that_is_moved_while_open_is_closed(reviewer: User) -> None:
    reviewer.workspace.path.rename(reviewer.folder / "moved.steward")
    reviewer.qtbot.waitUntil(lambda: reviewer.window.workspace_page is None, timeout=60_000)
    assert "people.steward was moved or deleted" in reviewer.sees()
