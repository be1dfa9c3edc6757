"""A suppressed account covers its people, and optionally its family."""

import pytest
from click.testing import CliRunner

from steward.cli import main
from steward.model.entries import ConsentCell
from steward.workspace.lists import EntryOptions
from tests.desk import read_csv

ACCOUNTS = """
    Account ID,Account Name,Website,Parent Account ID,Account Owner,{header}
    A1,Larkmoor,larkmoor.example,A3,Olga Brandt,{value}
    A2,Fenwyck Tools,fenwyck.example,,,
    A3,Norvik Holdings,norvik.example,,,
    A4,Sayle Bakery,sayle.example,A3,,
"""
CONTACTS = """
    Contact ID,First Name,Last Name,Email,Account ID
    C1,Ada,Quill,ada.quill@gmail.com,{ada}
    C2,Bram,Roke,bram@fenwyck.example,A2
    C3,Cleo,Tarn,cleo@norvik.example,A3
    C4,Dov,Tull,dov@sayle.example,A4
"""


def load(desk, value="Customer", header="Account Type"):
    desk.load(ACCOUNTS.format(header=header, value=value), "accounts", match=False)
    desk.load(CONTACTS.format(ada="A1"), "contacts")


def left_out(desk, **options):
    return {row["name"].split()[0]: row["reason"] for row in desk.export("excluded", **options)}


@pytest.mark.parametrize(
    ("header", "value", "reason"),
    [
        ("Account Type", "Customer", "customer"),
        ("Type", "Customer - Direct", "customer"),
        ("Type", "Competitor", "competitor"),
        ("Account Status", "Disqualified", "disqualified"),
        ("Account Type", "Do not contact", "disqualified"),
        ("Lifecycle Stage", "Opportunity", "opportunity"),
        ("Number of open deals", "2", "opportunity"),
        ("Is Customer", "Yes", "customer"),
        ("Account Type", "Asiakas", "unknown account type"),
        ("Account Type", "Prospect", None),
        ("Account Type", "Former Customer", None),
        ("Type", "Channel Partner / Reseller", None),
        ("Lifecycle Stage", "Subscriber", None),
        ("Number of open deals", "0", None),
        ("Type", "Bakery", None),
        ("Unsubscribed", "Yes", None),
        ("Unsubscribed", "Kod 7", None),
    ],
)
def test_what_an_accounts_own_column_does_to_its_people(desk, header, value, reason):
    load(desk, value, header)
    assert left_out(desk) == ({"Ada": reason} if reason else {})


def test_the_exclusion_names_the_account_and_nobody_is_read_for_it(desk):
    load(desk)
    (row,) = desk.export("excluded")
    assert row["entries"] == "customer (works at Larkmoor): “Account Type” says “Customer” in accounts:A1"
    assert row["account"] == "Larkmoor"
    checks = desk.ws.lists.checks
    check = checks.for_export(desk.ws.entities.every(with_earlier=True), checks.campaign())
    assert list(check.coverage.people) == [desk.entity("accounts:A1").entity.id]


def test_a_campaign_lets_in_customers_and_an_owners_deals_but_no_opt_out(desk):
    load(desk)
    assert left_out(desk, include_customers=True) == {}
    load(desk, "Opportunity")
    assert (left_out(desk, owner="olga brandt"), left_out(desk, owner="Per")) == ({}, {"Ada": "opportunity"})
    desk.ws.lists.add_text("ada.quill@gmail.com", EntryOptions("unsubscribe"))
    assert left_out(desk, owner="Olga Brandt") == {"Ada": "unsubscribe"}


def test_an_unknown_type_is_asked_about_once(desk):
    load(desk, "Gold")
    assert desk.ws.exports.preview("send-list").report.has_consent_questions
    desk.ws.lists.meanings.give([(ConsentCell("accounts", "Account Type", "Gold"), "competitor")])
    assert left_out(desk) == {"Ada": "competitor"}


def test_an_entry_on_the_company_or_its_domain_covers_its_people_but_its_opt_out_does_not(desk):
    load(desk, "Prospect")
    firms = desk.ws.of_kind("company")
    firms.lists.add_entities(["accounts:A2"], EntryOptions("unsubscribe"))
    firms.lists.add_entities(["accounts:A4"], EntryOptions("disqualified", note="Closed down"))
    desk.ws.lists.add_text("larkmoor.example", EntryOptions("competitor"))
    assert left_out(desk) == {"Ada": "competitor", "Dov": "disqualified"}
    (entry,) = desk.ws.lists.find("larkmoor.example", "Competitors")
    assert [each.label for each in desk.ws.lists.covered_by(entry)] == ["Larkmoor", "Ada Quill"]
    desk.ws.lists.remove([entry], "A mistake")
    assert left_out(desk) == {"Dov": "disqualified"}


def test_a_former_employer_covers_nobody(desk):
    load(desk)
    desk.load(CONTACTS.format(ada="A2"), "contacts")
    assert left_out(desk) == {}


def test_someone_who_may_work_at_a_customer_is_held_back(desk):
    accounts = "A1,Summit Partners,summit-partners.example,Customer\nA2,Summit Partners,summitlaw.example,Prospect"
    desk.load(f"Account ID,Account Name,Website,Account Type\n{accounts}", "accounts", match=False)
    desk.load("Lead ID,First Name,Last Name,Email,Company\nL1,Cleo,Sayle,cleo.sayle@gmail.com,Summit Partners", "leads")
    assert left_out(desk) == {"Cleo": "may work at a suppressed account"}
    assert left_out(desk, include_customers=True) == {}
    desk.ws.review.links.link("leads:L1", "accounts:A2")
    assert left_out(desk) == {}


def test_the_whole_family_is_covered_only_by_the_rule(desk):
    load(desk)
    rule = desk.ws.of_kind("company").lists.checks.accounts.cover_families(True)
    assert desk.ws.rules().sending.cover_families
    assert left_out(desk) == dict.fromkeys(["Ada", "Cleo", "Dov"], "customer")
    assert "(works at Sayle Bakery, in the family of Larkmoor)" in desk.export("excluded")[-1]["entries"]
    firms = desk.ws.of_kind("company").exports.frame("golden")
    assert list(firms["suppressed"]) == ["customer", "", "customer", "customer"]
    desk.ws.history.undo(rule.action)
    assert left_out(desk) == {"Ada": "customer"}


def test_screening_and_a_lookup_find_an_accounts_people_and_strangers_at_its_domain(desk):
    load(desk)
    rows = ["Ada Quill,ada.quill@gmail.com", "Eli Stroude,eli@eu.larkmoor.example", "Bram Roke,bram@fenwyck.example"]
    outside, kept = desk.write("\n".join(["Name,Email", *rows]), "show.csv"), desk.folder / "kept.csv"
    report = desk.ws.exports.screening.screen(outside, kept, desk.folder / "removed.csv")
    assert ([row["Name"] for row in read_csv(kept)], report.removed) == (["Bram Roke"], {"customer": 2})
    CliRunner().invoke(main, ["lookup", str(desk.ws.path), str(outside), "-o", str(found := desk.folder / "found.csv")])
    assert [row["suppressed"] for row in read_csv(found)] == ["customer", "customer", ""]
