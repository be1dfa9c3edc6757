"""Seeing, arranging, copying and editing the table."""

import csv
import io

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from steward.workspace import Workspace
from tests.gui.contacts import EVERYONE, LEFT, add_filter, click_at, click_heading, grid, marks, show_columns
from tests.gui.user import User

SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def pasted() -> list[list[str]]:
    return list(csv.reader(io.StringIO(QApplication.clipboard().text()), delimiter="\t"))


def edit(user: User, whom: str, name: str, text: str) -> None:
    click_at(user, whom, name)
    user.press("F2")
    user.type(text)
    user.press("Return")


def test_a_row_for_each_person_with_marks_in_words_and_the_reason_for_a_value(lister: User) -> None:
    assert lister.listed() == EVERYONE and "8 people" in lister.sees()
    assert [marks(lister, whom) for whom in ("Walt", "Greta", "Anna")] == [
        "",
        "Suppressed: Unsubscribed.",
        "Has an open question in Review.",
    ]
    click_at(lister, "Walt", "title")
    lister.qtbot.waitUntil(lambda: "Title: only value, from crm, 10 Jan 2025." in lister.sees())


def test_a_heading_sorts_one_way_then_the_other_then_not_at_all(lister: User) -> None:
    show_columns(lister, "Seats")
    for seats in ("5 7 9 12 40 120 300 ", "300 120 40 12 9 7 5 ", "40 5 120  9 300 12 7"):
        click_heading(lister, "Seats")
        assert " ".join(lister.listed("Seats")) == seats
    click_at(lister, "Walt", "first_name")
    lister.press("Alt+Down")
    lister.pick("Sort descending")
    assert lister.listed() == sorted(EVERYONE, reverse=True)


def test_the_arrangement_is_remembered_without_any_header_or_value(lister: User) -> None:
    lister.click("Columns")
    listing = lister.dialog.list
    listing.setCurrentItem(listing.findItems("Seats", Qt.MatchFlag.MatchExactly)[0])
    lister.press("Space")
    lister.click("Show these")
    for name, entry in (("email", "Hide"), ("Seats", "Move left"), ("Seats", "Sort descending")):
        click_heading(lister, name, on_chevron=True)
        lister.pick(entry)
    grid(lister).headings.moveSection(0, 1)
    grid(lister).setColumnWidth(0, 333)
    add_filter(lister, "Country")
    lister.tick("country", "France")
    lister.restart()
    kept = (lister.folder / "settings.ini").read_text()
    assert "Seats" not in kept and "France" not in kept
    lister.click("contacts")
    assert grid(lister).rows.names == ["last_name", "first_name", "title", "phone", "country", "Seats", "status"]
    assert (grid(lister).columnWidth(0), lister.listed()[:2], len(lister.listed())) == (333, ["Finn", "Mira"], 8)
    assert "country" in lister.page.records.filters.cards


def test_a_copy_pastes_as_text_and_carries_who_is_suppressed(lister: User) -> None:
    show_columns(lister, "email", "Notes")
    click_at(lister, "Walt", "email")
    lister.press("Ctrl+C")
    assert pasted() == [["walt@larkmoor.example"]]
    click_at(lister, "Mira", "Notes", SHIFT)
    lister.press("Ctrl+C")
    assert pasted() == [
        ["walt@larkmoor.example", "'=1+1", ""],
        ["greta@larkmoor.example", "two\nlines", "Suppressed: Unsubscribed"],
        ["mira@larkmoor.example", 'say "hi"\tthere', ""],
    ]
    assert "1 suppressed, and marked in an added last column." in lister.sees()
    lister.press("Ctrl+A", "Ctrl+C")
    assert pasted()[0] == ["First name", "Email", "Notes", "Suppressed"] and len(pasted()) == 9


def test_a_copied_number_says_that_it_must_not_be_called(lister: User) -> None:
    lister.window.backend.decide(lambda workspace: workspace.review.locks.edit("crm:3", "do_not_call", "Yes"))
    lister.wait()
    for name, cells in (("phone", ["+12025550143", "Suppressed: Do not call"]), ("email", ["mira@larkmoor.example"])):
        click_at(lister, "Mira", name)
        lister.press("Ctrl+C")
        assert pasted() == [cells]


def test_an_edit_in_place_is_a_lock_which_can_be_cleared_unlocked_and_undone(lister: User) -> None:
    edit(lister, "Mira", "title", "Chief Analyst")
    assert (lister.listed("title")[2], marks(lister, "Mira")) == ("Chief Analyst", "Locked: Title.")
    assert grid(lister).currentIndex().data(Qt.ItemDataRole.AccessibleTextRole) == "Chief Analyst, Locked"
    lister.press("Del")
    assert lister.workspace.entities.get(["crm:3"])[0].golden["title"].lock.value == ""
    lister.press("Ctrl+Z")
    assert grid(lister).isVisible() and lister.listed("title")[2] == "Chief Analyst"
    lister.press("Shift+F10")
    lister.pick("Unlock")
    assert (lister.listed("title")[2], marks(lister, "Mira")) == ("VP Sales", "")


def test_nothing_is_locked_by_looking_or_by_escape_and_consent_cannot_be_edited(lister: User) -> None:
    show_columns(lister, "title", "opted_out")
    revision, editor = lister.workspace.revision(), lister.page.records.table.editor
    QTest.mouseDClick(grid(lister).viewport(), LEFT, pos=click_at(lister, "Walt", "title"))
    assert editor.isVisible() and editor.text() == "VP Sales"
    lister.press("Return", "F2")
    lister.type("Keen axe")
    lister.press("Esc", "A", "N", "S")
    click_at(lister, "Greta", "opted_out")
    lister.press("F2", "Del")
    assert "Consent cannot be edited in the table" in lister.sees() and not editor.isVisible()
    assert lister.workspace.revision() == revision and lister.dialog is None


def test_a_refused_value_comes_back_to_be_mended(lister: User) -> None:
    edit(lister, "Walt", "email", "walt")
    assert "“walt” is not one email address" in lister.sees()
    lister.press("End")
    lister.type("@fen.example")
    lister.press("Return")
    assert lister.listed("email")[0] == "walt@fen.example"


def test_an_edit_is_refused_if_the_person_changed_while_it_was_typed(lister: User) -> None:
    click_at(lister, "Walt", "title")
    lister.press("F2")
    lister.type("Mine")
    with Workspace.open(lister.workspace.path) as other:
        other.review.locks.edit("crm:1", "title", "Theirs")
    lister.window.backend.notice_outside_changes()
    lister.wait()
    lister.press("Return")
    assert "That could not be done" in lister.sees() and lister.listed("title")[0] == "Theirs"


def test_the_cursor_and_an_open_edit_follow_their_person_when_rows_move(lister: User) -> None:
    click_heading(lister, "title")
    click_at(lister, "Finn", "title")
    lister.press("F2")
    lister.type("Zoologist")
    with Workspace.open(lister.workspace.path) as other:
        other.review.locks.edit("crm:1", "title", "Actor")
    lister.window.backend.notice_outside_changes()
    lister.wait()
    lister.press("Return")
    assert lister.listed()[-1] == "Finn" and grid(lister).cursor_at == (7, "title")


def test_rows_open_side_by_side_and_escape_returns_to_the_same_place(lister: User) -> None:
    click_at(lister, "Anna", "title")
    click_at(lister, "Annika", "title", CTRL)
    lister.press("Return")
    assert len(lister.comparison.view.entities) == 2
    lister.press("Esc")
    assert grid(lister).hasFocus() and (grid(lister).cursor_at, grid(lister).selected_count()) == ((7, "title"), 2)
    lister.press("Return", "A", "Down", "Esc")
    assert len(lister.listed()) == 7 and grid(lister).cursor_at == (4, "title")
    QTest.mouseClick(grid(lister).verticalHeader().viewport(), LEFT, pos=QPoint(10, 10))
    assert grid(lister).selected_names() == grid(lister).rows.names


def test_a_cell_leads_to_its_review_item_and_to_erasure(lister: User) -> None:
    click_at(lister, "Anna", "title")
    lister.press("Shift+F10")
    lister.pick("Open its review item")
    assert lister.page.current is lister.page.review and lister.comparison.view.item
    lister.press("Ctrl+3")
    click_at(lister, "Gus", "title")
    lister.press("Shift+F10")
    lister.pick("Erase…")
    lister.click("Erase for good")
    assert "Gus" not in lister.listed()
    assert "Gus" not in grid(lister).rows.view.table.column("first_name").distinct.texts
