"""Accounts, owners and parents in the update for a CRM."""

from contextlib import suppress
from graphlib import TopologicalSorter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.support.errors import StewardError
from tests.desk import Desk, read_csv

A1, A2, A3, A4 = (f"00100000000000{n}AAA" for n in range(1, 5))
C1, C2, C3 = (f"00300000000000{n}AAA" for n in range(1, 4))
L1, L2 = (f"00Q00000000000{n}EAA" for n in range(1, 3))
INES, OMAR = "005000000000001AAA", "005000000000002AAA"
ACCOUNTS = f"""
    Id,Name,Website,OwnerId,LastModifiedDate
    {A1},Larkmoor Ltd,larkmoor.example,{OMAR},2020-01-01
    {A2},Larkmoor,larkmoor.example,{INES},2024-01-01
    {A3},Fenwyck Tools,fenwyck.example,{OMAR},2024-01-01
"""
CONTACTS = f"""
    Id,FirstName,LastName,Email,AccountId,OwnerId
    {C1},Ada,Quill,ada@larkmoor.example,,
    {C2},Bram,Roke,bram@larkmoor.example,{A3},{OMAR}
    {C3},Cleo,Sayle,cleo@larkmoor.example,{A1},{OMAR}
"""
LEADS = f"""
    Id,FirstName,LastName,Email,OwnerId
    {L1},Dov,Tull,dov@larkmoor.example,{OMAR}
    {L2},Eve,Usher,eve@fenwyck.example,
"""


def load(desk, accounts, name="accounts", **people):
    desk.load(accounts, name, match=not people, kind="company")
    for source, text in people.items():
        desk.load(text, source, kind="person")


def update(desk, kind="person", **options):
    """The changes as {(record, column): new value}, and the notes as one text."""
    table = desk.ws.of_kind(kind).exports.preview("crm-updates", **options)
    return {(each.record, each.column): each.new for each in table.changes}, " ".join(table.report.notes)


def test_a_contact_with_no_account_gets_the_survivor_and_its_owner(desk):
    load(desk, ACCOUNTS, contacts=CONTACTS)
    (plan,) = desk.ws.of_kind("company").exports.preview("merge-plan").rows
    assert plan[2:4] == [A2, A1]
    assert desk.ws.exports.preview("crm-updates").changes[0].name == "Ada Quill → Larkmoor"
    for crm in (None, "salesforce"):
        assert update(desk, crm=crm)[0] == {(C1, "AccountId"): A2, (C1, "OwnerId"): INES}
        desk.export("crm-updates", crm=crm)
        assert read_csv(desk.folder / "export-crm-updates-rollback.csv") == [{"Id": C1, "AccountId": "", "OwnerId": ""}]


def test_a_stewards_link_replaces_the_account_but_not_the_owner(desk):
    load(desk, ACCOUNTS, contacts=CONTACTS)
    desk.ws.review.links.link(f"contacts:{C2}", f"accounts:{A1}")
    changes, _ = update(desk, crm="salesforce", overwrite="never")
    assert (changes[C2, "AccountId"], (C2, "OwnerId") in changes) == (A2, False)
    assert update(desk, crm="salesforce", overwrite="always")[0][C2, "OwnerId"] == INES
    desk.export("crm-updates", crm="salesforce")
    assert read_csv(desk.folder / "export-crm-updates-rollback.csv")[1] == {"Id": C2, "AccountId": A3, "OwnerId": OMAR}


def test_after_a_job_change_the_account_stays_unless_all_is_overwritten(desk):
    load(desk, ACCOUNTS, contacts=CONTACTS)
    desk.ws.review.locks.edit(f"contacts:{C3}", "company", "Fenwyck Tools")
    desk.ws.review.locks.edit(f"contacts:{C3}", "domain", "fenwyck.example")
    changes, notes = update(desk)
    assert (C3, "AccountId") not in changes and "another account for 1 record" in notes
    assert update(desk, overwrite="always")[0][C3, "AccountId"] == A3


def test_a_blank_proves_nothing_once_a_file_lacked_the_column(desk):
    load(desk, ACCOUNTS, contacts=CONTACTS)
    desk.load("Id,FirstName,LastName,Email\n003000000000009AAA,Hal,Yarrow,hal@fenwyck.example", "contacts")
    changes, notes = update(desk)
    assert not changes and "does not show who has an account" in notes


def test_an_account_that_was_not_imported_gives_way_only_to_a_stewards_link(desk):
    load(desk, ACCOUNTS, contacts=CONTACTS.replace(A3, A4))
    desk.ws.review.links.link(f"contacts:{C2}", f"accounts:{A3}")
    assert update(desk)[0][C2, "AccountId"] == A3
    desk.ws.history.undo()
    assert (C2, "AccountId") not in update(desk)[0]


def test_an_unlinked_account_is_emptied(desk):
    load(desk, ACCOUNTS, contacts=CONTACTS.replace("bram@larkmoor.example", "bram@gmail.com"))
    desk.ws.review.links.unlink(f"contacts:{C2}", f"accounts:{A3}")
    desk.export("crm-updates", crm="salesforce")
    assert read_csv(desk.folder / "export-crm-updates-clear.csv") == [{"Id": C2, "AccountId": ""}]


def test_a_lock_on_the_column_outranks_the_link(desk):
    load(desk, ACCOUNTS, contacts=CONTACTS)
    desk.ws.review.locks.edit(f"contacts:{C1}", "OwnerId", OMAR)
    assert update(desk, crm="salesforce")[0] == {(C1, "AccountId"): A2, (C1, "OwnerId"): OMAR}


def test_a_salesforce_lead_takes_a_lookup_field(desk):
    load(desk, ACCOUNTS, leads=LEADS)
    changes, notes = update(desk, crm="salesforce")
    assert changes == {
        (L1, "Matched_Account__c"): A2,
        (L1, "Matched_Account_Owner__c"): INES,
        (L2, "Matched_Account__c"): A3,
        (L2, "OwnerId"): OMAR,
    }
    assert "lookup field" in notes


@pytest.mark.parametrize("header", ["Matched_Account__c", "Account__c"])
def test_a_lookup_field_that_is_filled_stays(desk, header):
    leads = f"""
        Id,FirstName,LastName,Email,ConvertedAccountId,{header}
        {L1},Dov,Tull,dov@larkmoor.example,,{A3}
        {L2},Eve,Usher,eve@fenwyck.example,,
    """
    load(desk, ACCOUNTS.replace(",OwnerId", ",Rating"), leads=leads)
    assert update(desk, crm="salesforce")[0] == {(L2, header): A3}


def test_a_source_that_hides_its_accounts_gets_only_a_stewards_link_and_no_rollback_of_it(desk):
    load(desk, ACCOUNTS, contacts=f"Id,FirstName,LastName,Email\n{C1},Ada,Quill,ada@larkmoor.example")
    changes, notes = update(desk, crm="salesforce")
    assert not changes and "does not show who has an account" in notes
    assert "AccountId" not in desk.ws.exports.preview("crm-updates", crm="salesforce").headers
    desk.ws.review.links.link(f"contacts:{C1}", f"accounts:{A3}")
    assert desk.export("crm-updates", crm="salesforce")[0]["AccountId"] == A3
    assert read_csv(desk.folder / "export-crm-updates-rollback.csv") == []


def test_an_owner_goes_only_in_the_form_that_the_column_takes(desk):
    load(desk, ACCOUNTS.replace("OwnerId", "Account Owner").replace(INES, "Ines Varga"), contacts=CONTACTS)
    changes, notes = update(desk, crm="salesforce")
    assert changes == {(C1, "AccountId"): A2} and "No owner is written for 1 record" in notes


def test_each_crm_gets_its_own_id(desk):
    hubspot = "Record ID,Company name,Website URL,Company owner\n90011,Larkmoor,larkmoor.example,Ines Varga"
    people = """
        Record ID,First Name,Last Name,Email,Contact owner,Primary Associated Company ID,Salesforce Account ID
        501,Fay,Vane,fay@larkmoor.example,,,
        502,Gus,Wold,gus@fenwyck.example,,,
    """
    load(desk, hubspot, "hubspot-companies")
    load(desk, ACCOUNTS, contacts=CONTACTS, **{"hubspot-contacts": people})
    changes, notes = update(desk, source="hubspot-contacts", crm="hubspot")
    assert changes == {("501", "Record ID - Company"): "90011", ("501", "Contact owner"): "Ines Varga"}
    assert "not in this CRM for 1 record" in notes
    assert update(desk, source="contacts")[0][C1, "AccountId"] == A2


def test_it_asks_which_accounts_are_of_the_same_crm(desk):
    accounts = "Account ID,Account Name,Website\n7,Larkmoor,larkmoor.example"
    load(desk, accounts, "billing", zoho="Lead ID,First Name,Last Name,Email\n1,Ada,Quill,ada@larkmoor.example")
    changes, notes = update(desk)
    assert not changes and "plainly from this CRM" in notes
    assert update(desk, accounts="billing")[0] == {("1", "Matched Account ID"): "7"}
    with pytest.raises(StewardError, match="source of companies that has an id column: billing"):
        update(desk, accounts="zoho")


def test_an_open_question_is_not_written(desk):
    accounts = "Account ID,Account Name,Website\nA4,Summit Partners,summit.example\nA5,Summit Partners,law.example"
    load(desk, accounts, leads="Lead ID,First Name,Last Name,Email,Company\nL1,Cleo,Sayle,c@gmail.com,Summit Partners")
    assert update(desk) == ({}, "")


FAMILY = f"""
    Id,Name,Website,ParentId
    {A1},Norvik,norvik.example,
    {A2},Tarn Mills,tarn.example,{A1}
    {A3},Fenwyck Tools,fenwyck.example,
"""


def test_a_company_gets_its_parent(desk):
    load(desk, FAMILY)
    desk.ws.review.links.link(f"accounts:{A3}", f"accounts:{A2}")
    assert update(desk, "company", crm="salesforce")[0] == {(A3, "ParentId"): A2}
    assert update(desk, "company", crm="hubspot")[0] == {(A3, "Parent Company"): A2}


def test_a_family_is_turned_round_in_two_updates(desk):
    load(desk, FAMILY)
    desk.ws.review.links.unlink(f"accounts:{A2}", f"accounts:{A1}")
    desk.ws.review.links.link(f"accounts:{A1}", f"accounts:{A2}")
    changes, notes = update(desk, "company")
    assert changes == {(A2, "ParentId"): ""} and "circle" in notes
    load(desk, FAMILY.replace(f"example,{A1}", "example,"))
    assert update(desk, "company")[0] == {(A1, "ParentId"): A2}


def test_a_parent_that_is_merged_into_its_child_is_emptied(desk):
    load(desk, FAMILY)
    companies = desk.ws.of_kind("company")
    companies.review.merge([f"accounts:{A1}", f"accounts:{A2}"])
    companies.review.locks.choose_survivor(f"accounts:{A2}")
    assert update(desk, "company")[0][A2, "ParentId"] == ""


_FIRMS = ("Norvik", "Tarn Mills", "Fenwyck Tools", "Okapi Print", "Brindle")
_TWO = st.permutations(range(len(_FIRMS))).map(lambda order: order[:2])


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    parents=st.tuples(*(st.integers(-1, child - 1) for child in range(len(_FIRMS)))),
    steps=st.lists(st.tuples(st.sampled_from(["link", "link", "unlink", "merge"]), _TWO), min_size=2, max_size=8),
)
def test_no_update_makes_a_circle_before_the_merges_or_after(tmp_path_factory, parents, steps):
    held = {f"A{child}": f"A{parent}" * (parent >= 0) for child, parent in enumerate(parents)}
    rows = (f"{key},{name},{parent}" for name, (key, parent) in zip(_FIRMS, held.items(), strict=True))
    with Desk(tmp_path_factory.mktemp("family"), kind="company") as desk:
        desk.load("\n".join(["Account ID,Account Name,Parent Account ID", *rows]), "accounts")
        review = desk.ws.review
        for step, two in steps:
            refs = [f"accounts:A{each}" for each in two]
            with suppress(StewardError):
                review.merge(refs) if step == "merge" else getattr(review.links, step)(*refs)
        changes = update(desk, "company", pending="apart")[0]
        plan = {row[3]: row[2] for row in desk.ws.exports.preview("merge-plan", pending="apart").rows}
    new = {record: value for (record, column), value in changes.items() if column == "Parent Account ID"}
    assert plan.keys().isdisjoint(new.values())
    before_clearing = held | {record: value for record, value in new.items() if value}
    merged = {record: plan.get(value, value) for record, value in (held | new).items() if record not in plan}
    for graph in (before_clearing, merged):
        assert list(TopologicalSorter({child: [parent] for child, parent in graph.items()}).static_order())
