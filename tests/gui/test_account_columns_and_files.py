"""Filtering people by their account, and the files that carry accounts."""

import pytest
from PySide6.QtCore import Qt

from tests.desk import Desk
from tests.gui.contacts import counts
from tests.gui.more_exports import pick_export
from tests.gui.user import User

ACCOUNTS = """
    Account ID,Account Name,Website,Industry
    A1,Norvik,norvik.example,Shipping
    A2,Tarn Mills,tarn.example,Textiles
"""
PEOPLE = """
    Lead ID,First Name,Last Name,Email,Company
    L1,Ada,Quill,ada@norvik.example,
    L2,Bram,Roke,bram@tarn.example,
    L3,Cleo,Sayle,cleo@okapi.example,Okapi Print
"""


@pytest.fixture
def linker(user: User) -> User:
    with Desk(user.folder) as desk:
        desk.load(ACCOUNTS, "billing", match=False, kind="company")
        desk.load(PEOPLE, "leads")
    user.open(desk.ws.path)
    return user


def test_people_are_filtered_by_their_account_and_follow_a_new_link(linker: User) -> None:
    linker.search("")
    assert linker.listed("account.name") == ["Norvik", "Tarn Mills", ""]
    linker.click("Add filter")
    linker.pick("Their account…")
    linker.pick("Account: Industry")
    assert counts(linker, "account.Industry") == {"Shipping": "1", "Textiles": "1", "(empty)": "1"}
    linker.tick("account.Industry", "Textiles")
    assert linker.listed() == ["Bram"]
    linker.window.backend.decide(lambda workspace: workspace.review.links.link("leads:L3", "billing:A2"))
    linker.wait()
    assert linker.listed() == ["Bram", "Cleo"]


def test_the_update_asks_for_the_accounts_and_leads_to_the_missing_companies(linker: User) -> None:
    linker.press("Ctrl+6")
    linker.click("Update the CRM")
    assert "plainly from this CRM" in linker.sees()
    linker.choose(linker.page.export.options.accounts, "billing")
    assert [row["Matched Account ID"] for row in linker.export()] == ["A1", "A2"]
    linker.click("Companies with no account")
    assert [row["company"] for row in linker.export("new.csv")] == ["Okapi Print"]


def test_an_accounts_column_is_exported_only_when_ticked(linker: User) -> None:
    linker.press("Ctrl+6")
    pick_export(linker, "Companies with no account")
    linker.click("Share the clean list")
    linker.click("Columns…")
    (line,) = linker.dialog.list.findItems("account.Industry", Qt.MatchFlag.MatchExactly)
    assert line.checkState() == Qt.CheckState.Unchecked
    line.setCheckState(Qt.CheckState.Checked)
    linker.click("Use these")
    assert [row["account.Industry"] for row in linker.export()] == ["Shipping", "Textiles", ""]
