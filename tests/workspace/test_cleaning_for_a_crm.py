"""The cleaning rules reach a CRM's files, and leave nothing worse."""

import sqlite3
from contextlib import closing

import pytest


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
