"""A send list has an address once, and can be limited for each account or household."""

import pytest
from click.testing import CliRunner

from steward.cli import main
from steward.support.errors import StewardError
from steward.workspace.lists import EntryOptions
from tests.desk import read_csv

ACCOUNTS = "Account ID,Account Name,Website\nA1,Larkmoor,larkmoor.example\nA2,Fenwyck Tools,fenwyck.example"
STAFF = """
    Contact ID,First Name,Last Name,Email,Title,Account ID
    C1,Ada,Quill,ada@larkmoor.example,Analyst,A1
    C2,Bram,Roke,bram@larkmoor.example,Analyst,A1
    C3,Cleo,Tarn,cleo@larkmoor.example,VP Sales,A1
    C4,Dov,Tull,,CEO,A1
    C5,Edith,Moss,edith@fenwyck.example,Analyst,A2
    C6,Farid,Okell,farid.okell@gmail.com,,
    C7,Greta,Pell,greta.pell@gmail.com,,
"""
FAMILIES = """
    id,First Name,Last Name,Email,Address,City
    1,Ada,Quill,ada@alder.example,12 Elm St,Dayton
    2,Bram,Quill,bram@birch.example,12 Elm Street,Dayton
    3,Cleo,Tarn,info@yew.example,,
    4,Dov,Tull,Info@Yew.example,,
"""


def taken(desk, **options):
    return [row["first_name"] for row in desk.export("send-list", **options)]


def test_the_senior_and_then_the_approved_are_taken_from_those_who_may_be_mailed(desk):
    desk.load(ACCOUNTS, "accounts", match=False)
    desk.load(STAFF, "contacts")
    others = ["Edith", "Farid", "Greta"]
    assert taken(desk, per_account=1) == ["Cleo", *others]
    assert taken(desk, per_account=2) == ["Ada", "Cleo", *others]
    desk.ws.review.merge(["contacts:C2"])
    assert taken(desk, per_account=2) == ["Bram", "Cleo", *others]
    desk.ws.exports.snapshots.take("June")
    desk.ws.lists.add_text("cleo@larkmoor.example", EntryOptions("unsubscribe"))
    assert taken(desk, per_account=1) == taken(desk, per_account=1, snapshot="June") == ["Bram", *others]
    left_out = desk.ws.exports.preview("send-list", per_account=1).report.left_out
    assert left_out == {"over the limit for the account": 1, "unsubscribe": 1, "no usable address": 1}
    ada = desk.export("excluded", per_account=1)[0]
    assert (ada["name"], ada["account"]) == ("Ada Quill", "Larkmoor")
    assert ada["entries"] == f"{desk.entity('contacts:C2').id} is on the send list"


def test_a_shared_address_is_on_the_list_once(desk):
    desk.load(FAMILIES)
    assert taken(desk) == ["Ada", "Bram", "Cleo"]
    assert [(row["name"], row["reason"]) for row in desk.export("excluded")] == [
        ("Dov Tull", "address already on the list")
    ]
    assert taken(desk, repeat_addresses=True) == ["Ada", "Bram", "Cleo", "Dov"]


def test_a_shared_address_that_was_contacted_is_not_mailed_again_under_the_other_name(desk):
    desk.load(FAMILIES)
    taken(desk, mark_contacted=True)
    assert taken(desk) == []


def test_one_for_each_household_from_the_command_line_and_a_preset(desk):
    desk.load(FAMILIES)
    out = desk.folder / "out.csv"
    command = ["export", str(desk.ws.path), "send-list", "--one-per-household", "--save-preset", "Homes"]
    assert "1 household already on the list" in CliRunner().invoke(main, command).output
    desk.ws.lists.add_text("ada@alder.example", EntryOptions("bounce"))
    CliRunner().invoke(main, ["export", str(desk.ws.path), "--preset", "Homes", "-o", str(out)])
    assert [row["first_name"] for row in read_csv(out)] == ["Bram", "Cleo"]


@pytest.mark.parametrize(("most", "message"), [(0, "not valid"), (2, "nobody has an account")])
def test_a_limit_that_cannot_be_applied_is_refused(desk, most, message):
    desk.load(FAMILIES)
    with pytest.raises(StewardError, match=message):
        taken(desk, per_account=most)
