"""Facets, health, bulk edits, cleaning and segments."""

from datetime import date

from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from steward.rules.filters import ColumnFilter
from tests.gui.contacts import (
    EVERYONE,
    LEFT,
    add_filter,
    click_at,
    click_heading,
    click_named,
    counts,
    marks,
    show_columns,
)
from tests.gui.people import RULES, write
from tests.gui.user import User


def german_vps_with_no_phone(user: User) -> None:
    add_filter(user, "Country")
    user.tick("country", "Germany")
    add_filter(user, "Title", "words")
    user.type("vp")
    user.press("Return")
    add_filter(user, "Phone", "empty")


def save_segment(user: User, name: str) -> None:
    user.click("Save the filter")
    user.type(name)
    user.press("Return")


def segments(user: User) -> dict[str, str]:
    return {each.label: each.figure for each in user.page.records.filters.segments.list.lines}


def change_all(user: User, entry: str) -> None:
    user.click("Change all in view")
    user.pick(entry)


def test_facets_combine_count_under_each_other_and_clear(lister: User) -> None:
    german_vps_with_no_phone(lister)
    assert lister.listed() == ["Walt", "Greta"]
    assert {"2 of 8 people", "Country is “Germany”", "Phone is empty"} <= set(lister.sees().split("\n"))
    assert counts(lister, "country") == {"Germany": "2", "France": "1"}
    assert counts(lister, "suppressed") == {"Not suppressed": "1", "Unsubscribed": "1"}
    lister.tick("country", "France")
    lister.tick("suppressed", "Not suppressed")
    assert lister.listed() == ["Walt", "Ada"]
    lister.choose(lister.page.records.filters.cards["country"].way, "none")
    assert "Nothing found" in lister.sees()
    click_named(lister, "Clear: Title has the words “vp”")
    assert lister.listed() == ["Gus", "Annika"] and lister.page.records.filters.cards["title"].words.text() == ""
    click_named(lister, "Remove the filter on Country")
    assert len(lister.listed()) == 6
    lister.search("larkmoor")
    lister.click("Clear all")
    assert lister.listed() == EVERYONE and lister.page.records.search.text() == ""


def test_values_are_searched_and_ticked_from_the_keyboard_or_from_a_cell(lister: User) -> None:
    add_filter(lister, "Email")
    lister.press("Tab")
    lister.type("norv")
    lister.press("Return", "Space")
    assert lister.listed() == ["Annika"]
    lister.click("Clear all")
    for whom, entry, left in (("Walt", "Leave out “Germany”", 4), ("Ada", "Show only “France”", 2)):
        click_at(lister, whom, "country")
        lister.press("Shift+F10")
        lister.pick(entry)
        assert len(lister.listed()) == left


def test_ranges_of_numbers_and_dates(lister: User) -> None:
    seats = add_filter(lister, "Seats")
    for text, left in (("40", ["Walt", "Mira", "Finn"]), ("x", ["Walt", "Mira", "Finn"])):
        seats.range.low.setFocus()
        lister.type(text)
        lister.press("Return")
        assert lister.listed() == left
    assert "Write a number" in lister.sees() and "Seats is 40 or more" in lister.sees()
    QTest.mousePress(seats.histogram, LEFT, pos=QPoint(1, 10))
    QTest.mouseRelease(seats.histogram, LEFT, pos=QPoint(1, 10))
    lister.wait()
    assert lister.listed() == ["Greta", "Ada", "Gus", "Annika"]
    lister.click("Clear all")
    updated = add_filter(lister, "Last updated", "recent")
    updated.days.setValue((date.today() - date(2025, 7, 1)).days)
    lister.wait()
    assert lister.listed() == ["Gus", "Annika"]
    lister.choose(updated.way, "range")
    updated.range.high.setFocus()
    lister.type("2025-02-11")
    lister.press("Return")
    assert lister.listed() == ["Walt", "Greta"]


def test_health_lists_issues_and_offers_each_fix(lister: User) -> None:
    lister.click("Team inbox")
    assert lister.listed() == ["Gus"]
    click_named(lister, "Fix: team inbox")
    lister.click("Suppress 1 row")
    assert marks(lister, "Gus").startswith("Suppressed: Disqualified")
    lister.click("Clear all")
    click_named(lister, "Fix: mistyped mail host")
    assert lister.rows() == [["Ada Voss", "ada@gmial.com", "ada@gmail.com"]]
    lister.click("Correct 1 row")
    click_named(lister, "Fix: name in capitals")
    lister.press("Return", "Return")
    assert lister.listed("last_name")[5] == "Tarnwater" and marks(lister, "Finn") == ""
    show_columns(lister, "health_issue")
    assert [each for each in lister.listed("health_issue") if each] == ["Team inbox"]


def test_all_in_view_are_set_cleared_and_unlocked_after_a_preview_with_one_undo(lister: User) -> None:
    lister.window.backend.decide(lambda workspace: workspace.review.locks.edit("crm:4", "title", "Registrar"))
    lister.wait()
    add_filter(lister, "Country")
    lister.tick("country", "Germany")
    before = lister.listed("title")
    click_at(lister, "Walt", "title")
    change_all(lister, "Set…")
    lister.type("Director")
    lister.press("Return")
    assert "Left alone: 1 (locked: 1)." in lister.sees() and "2 × VP Sales → Director" in lister.sees()
    assert lister.rows()[1] == ["Greta Holm", "VP Finance", "Director"]
    lister.click("Set 3 rows")
    assert lister.listed("title") == ["Director"] * 3 + ["Registrar"]
    lister.click("Undo (")
    assert lister.listed("title") == before
    for entry, confirm, titles in (("Clear…", "Clear 3", [""] * 3), ("Unlock…", "Unlock 4", before[:3])):
        change_all(lister, entry)
        lister.click("Preview")
        lister.click(confirm)
        assert lister.listed("title")[:3] == titles
    lister.press("Shift+Down", "Del")
    lister.click("Clear 2 rows")
    lister.click("Clear all")
    assert lister.listed("title") == ["", "", "VP Sales", "Clerk", "VP Sales", "Pilot", "Baker", "Lawyer"]


def test_all_in_view_are_approved_or_suppressed(lister: User) -> None:
    change_all(lister, "Approve…")
    assert "in an open question: 2" in lister.sees()
    lister.click("Approve 6 rows")
    assert counts(lister, "status") == {"Approved": "6", "In review": "2"}
    lister.search("france")
    change_all(lister, "Suppress…")
    lister.choose(lister.dialog.reason, "competitor")
    lister.click("Preview")
    lister.click("Suppress 2 rows")
    lister.click("Clear all")
    assert [whom for whom in EVERYONE if "Suppressed" in marks(lister, whom)] == ["Greta", "Ada", "Finn"]


def test_cleaning_is_offered_by_a_facet_a_cell_and_a_heading(lister: User) -> None:
    add_filter(lister, "Country")
    lister.tick("country", "Deutschland")
    lister.click("Replace the ticked values")
    lister.type("Germany")
    lister.press("Return", "Return")
    lister.click("Clear all")
    assert counts(lister, "country")["Germany"] == "5"
    click_at(lister, "Walt", "title")
    lister.press("Shift+F10")
    lister.pick("Replace this value everywhere…")
    lister.type("Sales VP")
    lister.press("Return", "Return")
    assert lister.listed("title").count("Sales VP") == 3
    for entry in ("Replace values…", "Find other spellings…", "Apply a standard…", "Cleaning rules…"):
        click_heading(lister, "country", on_chevron=True)
        lister.pick(entry)
        assert lister.dialog and "could not be done" not in lister.sees()
        lister.press("Esc")


def test_a_segment_is_saved_counted_updated_and_exported_through_the_consent_check(lister: User) -> None:
    german_vps_with_no_phone(lister)
    save_segment(lister, "German VPs")
    lister.click("Clear all")
    assert segments(lister) == {"German VPs": "2"}
    click_at(lister, "Mira", "phone")
    lister.press("Del")
    assert segments(lister) == {"German VPs": "3"}
    lister.click_line(lister.page.records.filters.segments.list, "German VPs")
    assert lister.listed() == ["Walt", "Greta", "Mira"]
    lister.tick("country", "France")
    assert not lister.button("Export…").isEnabled()
    lister.click("Update")
    assert segments(lister) == {"German VPs": "4"}
    lister.click("Export…")
    assert [row["first_name"] for row in lister.export()] == ["Walt", "Mira", "Ada"]
    lister.click("Save these choices")
    lister.type("Weekly")
    lister.press("Return")
    lister.choose(lister.page.export.options.segment, None)
    lister.choose(lister.page.export.presets.choice, "Weekly")
    assert lister.page.export.options.segment.value == "German VPs"


def test_a_segment_that_has_gone_does_not_become_everyone(lister: User) -> None:
    lister.search("france")
    save_segment(lister, "French")
    lister.click("Export…")
    lister.press("Ctrl+3")
    lister.click("Delete")
    assert segments(lister) == {}
    lister.press("Ctrl+6")
    for export in ("Send a campaign", "Share the clean list"):
        lister.click(export)
        assert "There is no segment called “French”" in lister.sees() and not lister.button("Export…").isEnabled()
    lister.choose(lister.page.export.options.segment, None)
    assert len(lister.export()) == 6  # less the two in review


def test_changing_or_loading_rules_keeps_the_segments(lister: User) -> None:
    lister.press("Ctrl+5")
    lister.page.rules.refreshing.same_person.click()
    lister.press("Ctrl+3")
    german_vps_with_no_phone(lister)
    save_segment(lister, "German VPs")
    lister.press("Ctrl+5")
    lister.apply_rules()
    lister.press("Ctrl+5")
    lister.will_pick(write(lister.folder, "rules.toml", RULES.replace("Same surname", "Surname")))
    lister.click("Load from a file")
    lister.apply_rules()
    assert lister.workspace.rules().segments["German VPs"]["phone"] == ColumnFilter(filled=False)
