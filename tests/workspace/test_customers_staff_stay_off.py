"""A customer's staff stay off a send list when the records show only indirectly where they work."""

import pytest

from tests.linked import Linked

ACCOUNTS = """
    Account ID,Account Name,Website,Account Type
    A1,Larkmoor,larkmoor.example,Customer
    A2,Fenwyck Tools,fenwyck.example,Prospect
    A3,Norvik Marine,norvik.example,Prospect
"""
HEADER = "Contact ID,First Name,Last Name,Email,Company,Account ID"


@pytest.fixture
def crm(desk):
    desk.load(ACCOUNTS, "accounts", match=False)
    return Linked(desk)


def ada(crm, cells, *others):
    crm.desk.load("\n".join([HEADER, f"P1,Ada,Quill,{cells}", *others]), "people")


def is_mailed(crm):
    """Whether the send list has Ada, once the window is known to agree."""
    is_sent = "Ada" in [row["first_name"] for row in crm.desk.export("send-list")]
    her = crm.desk.entity("people:P1")
    assert is_sent != bool(crm.ws.lists.checks.around([her]).verdict(her.entity.members, her.values).reasons)
    return is_sent


@pytest.mark.parametrize("now", ["ada@larkmoor.example,Larkmoor", "ada@larkmoor.example,", "ada@gmail.com,Larkmoor"])
def test_a_job_change_that_leaves_the_account_id_is_asked_about(crm, now):
    ada(crm, "ada@fenwyck.example,Fenwyck Tools,A2")
    ada(crm, f"{now},A2")
    assert crm.state("people:P1") == ("A2", set(), {"A1", "A2"})
    assert not is_mailed(crm)
    crm.ws.review.links.link("people:P1", "accounts:A2")
    ada(crm, f"{now.replace('ada@', 'a.quill@')},A2")
    assert crm.state("people:P1") == ("A2", set(), set())
    assert is_mailed(crm)


def test_so_it_is_after_a_steward_confirmed_the_old_account(crm):
    ada(crm, "ada@fenwyck.example,,A2")
    crm.ws.review.links.link("people:P1", "accounts:A2")
    ada(crm, "ada@larkmoor.example,,A2")
    assert crm.state("people:P1") == ("A2", set(), {"A1", "A2"})
    crm.ws.review.links.unlink("people:P1", "accounts:A1")
    assert crm.state("people:P1") == ("A2", set(), set())


def test_an_id_is_not_doubted_for_the_familys_domain_or_one_that_colleagues_use(crm):
    ada(crm, "ada@norvik.example,,A2")
    crm.firms.review.links.make_parent("accounts:A2", "accounts:A3")
    assert crm.state("people:P1") == ("A2", set(), set())
    ada(crm, "ada@larkmoor.example,,A2", "P2,Bram,Roke,bram@larkmoor.example,,A2")
    assert crm.state("people:P1") == ("A2", set(), set())


def test_a_second_record_that_names_another_account_is_asked_about(crm):
    ada(crm, "ada@fenwyck.example,,")
    crm.desk.load("Name,Email,Company\nAda Quill,ada@fenwyck.example,Larkmoor", "event")
    assert crm.state("people:P1") == (None, set(), {"A1", "A2"})


def test_a_typed_email_links_a_person_but_gives_a_company_no_domain(crm):
    ada(crm, "ada@gmail.com,,")
    crm.ws.review.locks.edit("people:P1", "email", "ada@larkmoor.example")
    crm.firms.review.locks.edit("accounts:A3", "email", "norvik@larkmoor.example")
    assert crm.state("people:P1") == ("A1", set(), set())
    assert not is_mailed(crm)


def test_a_typed_type_adds_a_standing_and_lifts_none(crm):
    ada(crm, "ada@gmail.com,,A2")
    crm.firms.review.locks.edit("accounts:A2", "Account Type", "Competitor")
    assert not is_mailed(crm)
    crm.ws.history.undo()
    assert is_mailed(crm)
    ada(crm, "ada@gmail.com,,A1")
    crm.firms.review.locks.edit("accounts:A1", "Account Type", "Prospect")
    assert not is_mailed(crm)


def test_an_account_that_is_probably_a_customers_duplicate_holds_its_people(crm):
    crm.desk.load("Customer No,Company,Account Type\nK1,Fenwyck Tools,Customer", "billing", match=False)
    ada(crm, "ada@gmail.com,,A2")
    assert "their account may be Fenwyck Tools" in crm.desk.export("excluded")[0]["entries"]
    assert not is_mailed(crm)
    crm.firms.review.reject(["accounts:A2", "billing:K1"])
    assert is_mailed(crm)


@pytest.mark.parametrize(
    ("header", "others", "covers"),
    [
        ("Kundentyp", "Interessent", True),
        ("Organization - Label", "Hot lead", True),
        ("customertypecodename", "Prospect", True),
        ("Account Source", "Trade show", False),
        ("Referred by", "Partner", False),
    ],
)
def test_a_column_of_types_is_known_by_its_values(desk, header, others, covers):
    desk.load(ACCOUNTS.replace("Account Type", header).replace("Prospect", others), "accounts", match=False)
    ada(crm := Linked(desk), "ada@gmail.com,,A1")
    assert is_mailed(crm) != covers


@pytest.mark.parametrize(
    ("accounts", "people"),
    [
        ("Organization - ID,Organization - Name,Website,Organization - Parent ID", "Person - Organization ID"),
        ("accountid,name,websiteurl,_parentaccountid_value", "_parentcustomerid_value"),
        ("ID du compte,Nom du compte,Site Web,ID du compte principal", "ID du compte"),
        ("Account-ID,Accountname,Webseite,ID des übergeordneten Accounts", "Account-ID"),
    ],
)
def test_other_crms_headers_give_accounts_and_parents(desk, accounts, people):
    desk.load(f"ID,First Name,Last Name,Email,{people}\nP1,Ada,Quill,ada@gmail.com,72", "people", match=False)
    desk.load(f"{accounts}\n71,Larkmoor,larkmoor.example,\n72,Norvik,norvik.example,71", "accounts")
    crm = Linked(desk)
    assert (crm.state("people:P1")[0], crm.state("accounts:72")[0]) == ("72", "71")


@pytest.mark.parametrize(
    ("cells", "missing"),
    [
        ("ada@gmail.com,Fenwyck", ["Fenwyck"]),
        ("ada@fen-tools.example,Fenwyck Tools", ["Fenwyck Tools"]),
        ("ada@gmail.com,Fenwyck Tools", []),
        ("ada@fenwyck.example,Sayle Design", []),
    ],
)
def test_a_company_that_a_steward_told_from_an_account_is_missing(crm, cells, missing):
    ada(crm, f"{cells},")
    assert crm.desk.export("missing-companies") == []
    crm.ws.review.links.unlink("people:P1", "accounts:A2")
    assert [row["company"] for row in crm.desk.export("missing-companies")] == missing
