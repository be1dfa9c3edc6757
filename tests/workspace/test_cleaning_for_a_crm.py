"""The cleaning rules reach a CRM's files, and leave nothing worse."""

import sqlite3
from contextlib import closing

import pytest

from steward.support.errors import StewardError
from steward.workspace.table import Issue


@pytest.fixture
def cleaning(desk):
    desk.load(
        """
        id,First Name,Last Name,Email,Phone,Mobile,Street,City,State,Country,Title,Industry,Updated
        1,Ada,MCQUILL,ada@quill.example,202.555.0143,202 555 0144,1 Mill Rd,Fresno,Calif.,US,zork,health care,2026-01-01
        2,Bram,Roke,bram@roke.example,,,2 Quay St,Perth,WA,Australia,zork,,2026-01-01
        """
    )
    return desk.ws.ruleset.cleaning


def changed(desk, **options):
    found = desk.ws.exports.preview("crm-updates", source="crm", **options).changes
    return {(each.record, each.column): each.new for each in found}


def test_single_records_are_cleaned_and_can_be_rolled_back(desk, cleaning):
    cleaning.replace("title", {"zork": ""})
    cleaning.standardise("region", "state name")
    cleaning.standardise("phone", "national")
    cleaning.standardise("last_name", "name case")
    cleaning.standardise("Industry", "picklist", ["Healthcare"])
    desk.ws.review.locks.edit("crm:2", "region", "WA")
    assert changed(desk) == {
        ("1", "Last Name"): "McQuill",
        ("1", "Phone"): "(202) 555-0143",
        ("1", "Mobile"): "(202) 555-0144",
        ("1", "State"): "California",
        ("1", "Title"): "",
        ("1", "Industry"): "Healthcare",
        ("2", "Title"): "",
    }
    assert desk.ws.exports.frames("crm-updates")["crm-updates-rollback"]["State"][0] == "Calif."
    assert changed(desk, overwrite="never") == {}


def test_another_records_values_are_cleaned_and_no_address_is_mixed(desk, cleaning):
    desk.load(
        """
        id,First Name,Last Name,Email,Phone,Street,City,State,Country,Title,Updated
        7,Bram,Roke,bram@roke.example,020 7946 0018,9 Elm St,Leeds,Yorks,UK,Byer,2025-01-01
        """,
        "fair",
    )
    desk.ws.review.merge(["crm:2", "fair:7"])
    cleaning.replace("title", {"zork": "", "Byer": "Buyer"})
    cleaning.replace("region", {"WA": ""})
    cleaning.standardise("phone", "national")
    theirs = {column: new for (record, column), new in changed(desk).items() if record == "2"}
    assert theirs == {"Title": "Buyer", "State": "", "Phone": "+44 20 7946 0018"}
    assert changed(desk, overwrite="never") == {("2", "Phone"): "+44 20 7946 0018"}


def test_a_full_name_follows_its_parts(desk):
    desk.load("id,Name,Email\n1,Ada Qiull,ada@quill.example\n2,Bram ROKE,bram@roke.example")
    desk.ws.ruleset.cleaning.replace("last_name", {"Qiull": "Quill"})
    desk.ws.ruleset.cleaning.standardise("last_name", "name case")
    assert changed(desk) == {("1", "Name"): "Ada Quill", ("2", "Name"): "Bram Roke"}
    assert [desk.golden(ref)["full_name"] for ref in ("crm:1", "crm:2")] == ["Ada Quill", "Bram Roke"]


def test_the_parts_follow_a_full_names_case(desk):
    desk.load("id,Name,Email\n1,ADA VAN DAM,ada@quill.example\n2,Bram ROKE,bram@roke.example")
    desk.ws.ruleset.cleaning.standardise("full_name", "name case")
    assert changed(desk) == {("1", "Name"): "Ada van Dam", ("2", "Name"): "Bram Roke"}
    assert [desk.golden("crm:1")[name] for name in ("first_name", "full_name")] == ["Ada", "Ada van Dam"]


def test_cleaned_values_are_written_back_to_a_database(desk, cleaning):
    pytest.importorskip("sqlalchemy")
    path = desk.folder / "warehouse.db"
    sqlite3.connect(path).close()
    desk.ws.connectors.write_back_to(f"sqlite:///{path}")
    cleaning.replace("title", {"zork": "Sales Director"})
    cleaning.standardise("title", "seniority and department")
    desk.ws.connectors.write_back()
    with closing(sqlite3.connect(path)) as db:
        assert set(db.execute("SELECT title, title_department FROM steward_golden")) == {("Sales Director", "Sales")}


def fix(desk, issue):
    preview = desk.ws.table.preview_fix(desk.ws.table.rows.view(), issue)
    desk.ws.table.edits.apply(preview)
    return preview


def test_a_lock_leaves_the_other_values_in_its_cell(desk):
    desk.load("id,Name,Email,Phone\n1,Hal Quin,hal@gmial.com; hal@quin.example,202-555-0143 / 202-555-0144")
    fix(desk, Issue.MISTYPED_HOST)
    desk.ws.review.locks.edit("crm:1", "phone", "")
    assert changed(desk) == {("1", "Email"): "hal@gmail.com; hal@quin.example", ("1", "Phone"): "202-555-0144"}


def test_what_was_cleared_as_unreadable_is_emptied(desk):
    desk.load("id,Name,Email,Phone,Mobile\n1,Kim Roke,kim@tarn,12345,\n2,Lee Sayle,lee@sayle.example,12,202-555-0144")
    fix(desk, Issue.UNREADABLE_EMAIL)
    fix(desk, Issue.UNREADABLE_PHONE)
    assert changed(desk) == {("1", "Email"): "", ("1", "Phone"): ""}


@pytest.mark.parametrize("cell", ["DO NOT CALL", "202-555-0143 no calls", "030 901820 (nicht anrufen)"])
def test_a_refusal_in_place_of_a_number_is_not_cleaned_away(desk, cell):
    desk.load(f"id,Name,Email,Phone\n1,Ada Quill,ada@quill.example,{cell}\n2,Bo Nash,bo@nash.example,wrong number")
    cleared = desk.ws.table.edits.preview_set(desk.ws.table.rows.view().entities(), "phone", "")
    assert [each.old for each in cleared.changes] == ["wrong number"] and "not to call" in cleared.skips
    with pytest.raises(StewardError, match="not to call"):
        desk.ws.ruleset.cleaning.replace("phone", {cell: "202-555-0143"})

    desk.ws.review.locks.edit("crm:1", "phone", "202-555-0199")
    assert ("1", "Phone") not in changed(desk)
