"""The columns that come through links, in the table, in segments and in exports."""

from datetime import date

import pytest

from steward.rules import Rules
from steward.rules.filters import ColumnFilter, is_linked
from steward.support.errors import StewardError

ACCOUNTS = """
    Account ID,Account Name,Website,Industry,Phone,Renewal Date,Parent Account ID
    A1,Norvik,norvik.example,Shipping,212-555-0101,13/02/2026,
    A2,Tarn Mills,tarn.example,Textiles,,03/04/2026,A1
    A3,Fenwyck Tools,fenwyck.example,Tools,,,A2
    A4,Okapi Print,okapi.example,Printing,,,
"""
PEOPLE = """
    Contact ID,First Name,Last Name,Email,Account ID
    C1,Ada,Quill,ada@norvik.example,A1
    C2,Bram,Roke,bram@tarn.example,A2
    C3,Cleo,Sayle,cleo@fenwyck.example,A3
    C4,Dov,Tull,dov@gmail.com,
"""


@pytest.fixture
def ws(desk):
    desk.load(ACCOUNTS, "accounts", match=False, kind="company")
    desk.load(PEOPLE, "contacts")
    return desk.ws


def cells(view, name):
    return [view.cell(position, name) for position in range(len(view))]


def test_people_are_counted_and_filtered_by_their_account(ws):
    view = ws.table.rows.view(facets=["account.link", "account.ultimate_parent"], sort_by="account.name")
    assert cells(view, "account.name") == ["Fenwyck Tools", "Norvik", "Tarn Mills", ""]
    assert view.facets["account.link"].values == {"linked": 3, "no account": 1}
    assert view.facets["account.ultimate_parent"].values == {"Norvik": 3}
    april = {"account.Renewal Date": ColumnFilter(at_least=date(2026, 4, 1))}
    assert cells(ws.table.rows.view(wanted=april), "first_name") == ["Bram"]


def test_companies_have_their_family_and_people(ws):
    view = ws.of_kind("company").table.rows.view()
    assert cells(view, "linked.parent") == ["", "Norvik", "Tarn Mills", ""]
    assert cells(view, "linked.ultimate_parent") == ["Norvik", "Norvik", "Norvik", "Okapi Print"]
    assert cells(view, "linked.people") == ["1", "1", "1", "0"]


def test_a_table_in_hand_follows_every_change_on_either_kind(ws, desk):
    companies = ws.of_kind("company")
    changes = [
        lambda: ws.review.links.link("contacts:C4", "accounts:A4"),
        lambda: companies.review.locks.edit("accounts:A4", "company", "Okapi Press"),
        lambda: ws.review.links.link("accounts:A1", "accounts:A4"),
        lambda: companies.review.merge(["accounts:A2", "accounts:A3"]),
        lambda: ws.review.merge(["contacts:C2", "contacts:C3"]),
        ws.history.undo,
        lambda: desk.load("Account ID,Account Name,Tier\nB1,Brindle,Gold", "more", kind="company"),
    ]
    tables, seen = {each: each.table.rows.load() for each in (ws, companies)}, []
    for change in changes:
        change()
        now = []
        for each, table in tables.items():
            kept, fresh = each.table.rows.view(table), each.table.rows.view()
            tables[each] = kept.table
            assert list(kept.table.fields) == list(fresh.table.fields) == list(each.table.rows.fields())
            for name in filter(is_linked, fresh.table.fields):
                now.append(cells(kept, name))
                assert now[-1] == cells(fresh, name)
        assert now not in seen[-1:]
        seen.append(now)
    assert set(cells(ws.table.rows.view(tables[ws]), "account.ultimate_parent")) == {"Okapi Press"}


def test_a_segment_names_an_accounts_column(ws, desk):
    toml = '[segments.Mills]\n"account.Industry" = { values = ["Textiles"] }'
    ws.ruleset.save(Rules.from_toml(toml + '\n[kinds.company.segments.Empty]\n"linked.people" = { at_most = 0 }'))
    assert [row["email"] for row in desk.export("send-list", segment="Mills")] == ["bram@tarn.example"]
    assert [each.rows for each in ws.of_kind("company").table.segments.counted()] == [1]
    with pytest.raises(StewardError, match=r"no column called “account\.Industri”"):
        ws.ruleset.save(Rules.from_toml(toml.replace("Industry", "Industri")))


def test_a_segment_follows_a_replacement_in_the_accounts(ws):
    ws.table.segments.save("Others", {"account.Industry": ColumnFilter(except_values=["Textiles"])})
    ws.table.segments.save("Outside", {"account.ultimate_parent": ColumnFilter(except_values=["Norvik"])})
    cleaning = ws.of_kind("company").ruleset.cleaning
    cleaning.replace("Industry", {"Textiles": "Cloth"})
    cleaning.replace("company", {"Norvik": "Norvik Group"})
    assert [each.rows for each in ws.table.segments.counted()] == [3, 1]
    ws.history.undo()
    assert ws.table.segments.get("Outside")["account.ultimate_parent"].except_values == ["Norvik"]


def test_they_cannot_be_edited(ws):
    with pytest.raises(StewardError, match="comes through a link"):
        ws.table.edits.preview_set(ws.table.rows.view().entities(), "account.Industry", "Mining")


@pytest.mark.parametrize("what", ["golden", "send-list"])
def test_an_export_has_them_only_on_request(ws, desk, what):
    assert not any(map(is_linked, desk.export(what)[0]))
    rows = desk.export(what, columns=["first_name", "account.Industry"])
    assert [row["account.Industry"] for row in rows] == ["Shipping", "Textiles", "Tools", ""]
    with pytest.raises(StewardError, match=r"no column “account\.phone”"):
        desk.export(what, columns=["account.phone"])


def test_a_workspace_without_accounts_has_none(desk):
    desk.load(PEOPLE)
    assert not any(map(is_linked, desk.ws.table.rows.fields()))
    assert desk.ws.table.rows.load().links is None
