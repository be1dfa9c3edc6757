"""Links that look sure and are not, and people who would otherwise be asked about nowhere."""

import pytest

from tests.linked import Linked

ACCOUNTS = """
    Account ID,Account Name,Website,City,Account Type
    A1,Tarn Hotel Denver,https://www.tarnhotels.example/hotels/dendt,Denver,Customer
    A2,Wexa Parks,parks.wexa.example,Austin,Customer
    A3,Larkmoor Freight,shop.larkmoor.example/en-gb/index.html,Leeds,Customer
    A4,Fenwyck,portal7.eu.fenwyck.example/tools,Dayton,Customer
    A5,Bäckerei Müller,,Köln,Customer
    A6,Brightwater Pumps Inc,,Reno,Customer
    A7,Baer Glass,,York,Customer
    A8,Tillman Law,,Omaha,Customer
"""
HEADER = "Contact ID,First Name,Last Name,Email,Company,City,Account ID"
ASKED = "may work at a suppressed account"


@pytest.fixture
def crm(desk):
    desk.load(ACCOUNTS, "accounts", match=False)
    return Linked(desk)


def ada(crm, cells, *others):
    crm.desk.load("\n".join([HEADER, f"P1,Ada,Quill,{cells}", *others]), "people")


def mailed(desk):
    return [row["first_name"] for row in desk.export("send-list")]


@pytest.mark.parametrize(
    ("cells", "account"),
    [
        ("ada@tarnhotels.example,Tarn Hotel Denver,,", "A1"),
        ("ada@lakes.parks.wexa.example,,,", "A2"),
        ("ada@hr.larkmoor.example,,,", "A3"),
        ("ada@fenwyck.example,,,", "A4"),
        ("ada@gmx.de,Baeckerei Mueller,Koeln,", "A5"),
        ("ada@gmx.de,Bär Glass,York,", "A7"),
    ],
)
def test_a_sure_link(crm, cells, account):
    ada(crm, cells)
    assert crm.state("people:P1") == (account, set(), set())


@pytest.mark.parametrize(
    ("cells", "account", "why"),
    [
        ("ada@tarnhotels.example,,,", "A1", "website is tarnhotels.example/hotels/dendt"),
        ("ada@tarnhotels.example,Tarn Hotel Denver,Miami,", "A1", "website is tarnhotels.example/hotels/dendt"),
        ("ada@health.wexa.example,Wexa,Austin,", "A2", "health.wexa.example, and this account's website is parks."),
        ("ada@wexa.example,,,", "A2", "website is parks.wexa.example"),
        ("ada@gmail.com,Brightwater,Reno,", "A6", "like this account's name"),
        ("ada@gmail.com,Brightwatr Pumps,Reno,", "A6", "like this account's name"),
        ("ada@gmail.com,Brightwater (Sales),,", "A6", "like this account's name"),
        ("ada@brightwater.example,,,", "A6", "Their domain is like"),
        ("ada@gmail.com,Bar Glass,York,", "A7", "like this account's name"),
    ],
)
def test_a_question_holds_them_back(crm, cells, account, why):
    ada(crm, cells)
    assert crm.state("people:P1") == (None, set(), {account})
    assert why in crm.links.question(crm.id("people:P1")).candidates[0].why
    assert mailed(crm.desk) == []


def test_two_domains_tell_apart_names_that_are_only_alike(crm):
    ada(crm, "ada@larkfoods.example,Larkmoor,Leeds,")
    assert [row["company"] for row in crm.desk.export("missing-companies")] == ["Larkmoor"]


def test_a_near_name_follows_a_typed_one(crm):
    ada(crm, "ada@gmail.com,Oddie,,")
    crm.firms.review.locks.edit("accounts:A8", "company", "Oddie Crafts")
    assert crm.state("people:P1") == (None, set(), {"A8"})


def test_the_domain_of_an_accounts_only_contact_is_asked_about(crm):
    ada(crm, "ada@tlegal.example,,,", "P2,Bram,Roke,bram@tlegal.example,Tillman Law,,A8")
    assert crm.state("people:P1") == (None, set(), {"A8"})
    assert mailed(crm.desk) == crm.desk.export("missing-companies") == []


def test_the_subdomain_that_an_accounts_people_use_does_not_give_it_the_others(crm):
    staff = "P2,Bram,Roke,bram@law.state.example,,,A8", "P3,Cleo,Sayle,cleo@law.state.example,,,A8"
    ada(crm, "ada@roads.state.example,,,", *staff, "P4,Dov,Tull,dov@law.state.example,,,")
    assert (crm.state("people:P1"), crm.state("people:P4")[0]) == ((None, set(), {"A8"}), "A8")


@pytest.mark.parametrize("is_typed", [False, True])
def test_a_new_company_beside_the_old_email_is_asked_about(crm, is_typed):
    ada(crm, "ada@larkmoor.example,Larkmoor Freight,,")
    if is_typed:
        crm.ws.review.locks.edit("people:P1", "company", "Quillon Robotics")
    else:
        ada(crm, "ada@larkmoor.example,Quillon Robotics,,")
    assert crm.state("people:P1") == (None, set(), {"A3"})
    assert mailed(crm.desk) == []


@pytest.mark.parametrize("start", ["91000000", ""])
def test_an_id_that_was_merged_into_an_account_is_followed(desk, start):
    headers = "Record ID,Company name,Merged Company IDs"
    desk.load(
        f"{headers}\n{start}11,Larkmoor,{start}98;{start}99\n{start}12,Tarn,", "firms", match=False, kind="company"
    )
    desk.load(f"{HEADER}\nP1,Ada,Quill,,,,{start}99\nP2,Bram,Roke,,,,{start}12", "people")
    assert Linked(desk).state("people:P1")[0] == f"{start}11"


def test_a_column_headed_like_the_accounts_ids_is_followed(desk):
    firms = "Plant Tag,Company,Website\nK1,Larkmoor,larkmoor.example\nK2,Tarn,tarn.example"
    desk.load(firms, "firms", match=False, id_column="Plant Tag")
    desk.load("Contact ID,First Name,Last Name,Plant Tag\nP1,Ada,Quill,K2\nP2,Bram,Roke,K2", "people")
    assert Linked(desk).state("people:P1")[0] == "K2"


@pytest.mark.parametrize(("flag", "account", "sent"), [("IsDeleted", None, ["Ada", "Bram"]), ("Converted", "A1", [])])
def test_a_deleted_account_is_found_only_by_its_id_and_covers_nobody(desk, flag, account, sent):
    firms = f"Account ID,Account Name,Website,Account Type,{flag}\nA1,Tarn,tarn.example,Customer,true"
    desk.load(firms, "firms", match=False)
    desk.load(f"{HEADER}\nP1,Ada,Quill,ada@tarn.example,,,\nP2,Bram,Roke,bram@gmail.com,,,A1", "people")
    assert [Linked(desk).state(f"people:P{n}")[0] for n in (1, 2)] == [account, "A1"]
    assert mailed(desk) == sent


def test_a_parents_name_is_asked_about(desk):
    desk.load(
        """Account ID,Account Name,Website,Parent Account
        A1,Corvane Ltd,corvane.example,Corvane Inc
        A2,Corvane Inc,corvane.example,
        A3,Tarn,tarn.example,Nobody Holdings""",
        "firms",
    )
    crm = Linked(desk)
    assert [crm.state(f"firms:A{n}") for n in (1, 2, 3)] == [(None, set(), {"A2"}), *[(None, set(), set())] * 2]
    crm.ws.review.links.link("firms:A1", "firms:A2")
    assert crm.state("firms:A1") == ("A2", set(), set())


def test_a_lookup_holds_back_whom_an_import_would(crm):
    ada(crm, "ada@gmail.com,Summit Dental,,", "P2,Cleo,Sayle,cleo@gmail.com,Tillman Law,,")
    crm.ws.review.links.none_of("people:P2", ["accounts:A8"])
    text = """First Name,Last Name,Email,Company,Account ID
        Ada,Quill,ada@gmail.com,Tillman Law,
        Bram,Roke,bram@gmail.com,Tillman Law,
        Cleo,Sayle,cleo@gmail.com,Tillman Law,
        Dov,Tull,dov@gmail.com,,A8
        Edda,Voss,edda@health.wexa.example,,"""
    lookup = crm.ws.exports.lookup
    rows = lookup.run(lookup.plan(crm.desk.write(text, "show.csv"))).rows()
    assert [row.suppressed for row in rows] == [[ASKED], [ASKED], [], ["customer"], [ASKED]]
    assert rows[0].why.endswith("Suppressed: may work at Tillman Law.")
    crm.desk.load(text, "show")
    assert mailed(crm.desk) == ["Cleo"]


def test_a_word_that_starts_too_many_accounts_names_suggests_none_of_them(desk, monkeypatch):
    monkeypatch.setattr("steward.store.links.MOST_ALIKE", 2)
    firms = "A1,American Tarn Pumps,Reno\nA2,American Glass,York\nA3,American Paper,Hull"
    desk.load(f"Account ID,Account Name,City\n{firms}", "accounts", match=False)
    desk.load(f"{HEADER}\nP1,Ada,Quill,ada@gmail.com,American,,\nP2,Bo,Reed,bo@gmail.com,American Tarn,,", "people")
    crm = Linked(desk)
    assert [crm.state(each)[2] for each in ("people:P1", "people:P2")] == [set(), {"A1"}]
    crm.firms.review.merge(["accounts:A2", "accounts:A3"])
    assert crm.state("people:P1")[2] == {"A1", "A2"}
    crm.ws.history.undo()
    assert crm.state("people:P1")[2] == set()


def test_a_domain_that_people_at_many_accounts_use_suggests_only_the_account_that_it_spells(desk, monkeypatch):
    monkeypatch.setattr("steward.store.links.MOST_ALIKE", 2)
    desk.load("Account ID,Account Name,City\nA1,Tarn,Reno\nA2,Fenwyck,York\nA3,Larkmoor,Hull", "accounts", match=False)
    names = iter(["Ada,Quill", "Bo,Reed", "Cy,Moor", "Di,Fell", "Ed,Sayle", "Flo,Tull", "Gus,Wren", "Hal,Zell"])
    rows = [
        f"{host}{account},{(name := next(names))},{name[:2].lower()}@{host}.example,,,{account}"
        for host in ("valleynet", "larkmoor")
        for account in ("A1", "A2", "A3", "")
    ]
    desk.load("\n".join([HEADER, *rows]), "people")
    crm = Linked(desk)
    assert [crm.state(each) for each in ("people:valleynet", "people:larkmoor")] == [
        (None, set(), set()),
        ("A3", set(), set()),
    ]
    crm.firms.review.merge(["accounts:A1", "accounts:A2"])
    assert crm.state("people:valleynet")[2] == {"A1", "A3"}


@pytest.mark.parametrize(
    ("company", "is_sure"),
    [("Larkmoor Health", False), ("Larkmoor", True), ("Larkmoor Frieght", True), ("Larkmoor Leeds", True)],
)
def test_someone_who_names_a_sister_company_on_the_same_domain_is_asked_about(crm, company, is_sure):
    crm.desk.load(f"{HEADER}\nP1,Ada,Quill,ada@larkmoor.example,{company},,", "people")
    assert crm.state("people:P1") == (("A3", set(), set()) if is_sure else (None, set(), {"A3"}))
