"""The file of companies that people name but no account has."""

import pytest

from steward.rules.filters import ColumnFilter
from steward.support.errors import StewardError
from steward.workspace.exports.crm.named_companies import companies_among, mention_in

ACCOUNTS = """
    Account ID,Account Name,Website
    A1,Larkmoor,larkmoor.example
    A4,Summit Partners,summit-partners.example
    A5,Summit Partners,summitlaw.example
"""
PEOPLE = """
    Contact ID,First Name,Last Name,Email,Company,City,Country,Account ID
    C1,Ada,Quill,ada@larkmoor.example,Larkmoor,,,A1
    C2,Bram,Roke,bram@tarnmills.example,Tarn Mills Ltd,Leeds,UK,
    C3,Cleo,Sayle,cleo@gmail.com,TARN MILLS,Leeds,,
    C4,Dov,Tull,dov@eu.tarnmills.example,,Lyon,France,
    C5,Eve,Usher,eve@gmail.com,Self-employed,,,
    C6,Fay,Vane,fay@yahoo.com,N/A,,,
    C7,Gus,Wold,gus@college.example,Student,,,
    C8,Hal,Yarrow,hal@gmail.com,Summit Partners,,,
    C9,Ida,Zell,ida@gmail.com,Okapi Print,Ghent,Belgium,
    C10,Jon,Abbe,jon@brindle.example,Brindle,,,A9
"""


@pytest.fixture
def loaded(desk):
    desk.load(ACCOUNTS, "accounts", match=False, kind="company")
    desk.load(PEOPLE, "contacts")
    return desk


def test_each_missing_company_has_one_row(loaded):
    assert [list(row.values()) for row in loaded.export("missing-companies")] == [
        ["Tarn Mills Ltd", "tarnmills.example", "Leeds", "", "UK", "3", "TARN MILLS", ""],
        ["Okapi Print", "", "Ghent", "", "Belgium", "1", "", ""],
    ]
    assert sum(loaded.ws.exports.preview("missing-companies").report.left_out.values()) == 2


def test_once_imported_as_accounts_none_is_missing(loaded):
    loaded.export("missing-companies", crm="salesforce")
    text = (loaded.folder / "export-missing-companies.csv").read_text("utf-8-sig")
    assert text.startswith("Name,Website,BillingCity,BillingState,BillingCountry,")
    loaded.load(text, "new", kind="company")
    assert loaded.export("missing-companies") == []


def test_a_segment_counts_only_its_people(loaded):
    loaded.ws.table.segments.save("Leeds", {"city": ColumnFilter(values=["Leeds"])})
    (row,) = loaded.export("missing-companies", segment="Leeds", crm="hubspot")
    assert (row["Company Domain Name"], row["people_count"]) == ("tarnmills.example", "2")


@pytest.mark.parametrize("name", ["Larkmmoor", "Larkmoor - Sales", "The Larkmoor Group", "larkmoor.example", "Summit"])
def test_another_spelling_of_an_account_is_not_offered_as_a_new_one(desk, name):
    desk.load(ACCOUNTS, "accounts", match=False, kind="company")
    desk.load(f"id,First Name,Last Name,Email,Company\n1,Ada,Quill,ada@gmail.com,{name}")
    assert desk.export("missing-companies") == []


def test_it_waits_for_the_match(loaded):
    loaded.load("Account ID,Account Name\nB1,Okapi Print", "more", match=False, kind="company")
    with pytest.raises(StewardError, match="not been matched"):
        loaded.export("missing-companies")


@pytest.mark.parametrize(
    ("people", "companies"),
    [
        (["Tarn@tarn.example", "Tarn GmbH@tarn.test", "tarn@gmail.com"], [("Tarn GmbH", 3)]),
        (["Summit@summitlaw.example", "Summit@summit-care.example", "Summit@gmail.com"], [("Summit", 1)] * 2),
        (["Okapi@wires.example", "Brindle@wires.example", "@wires.example"], [("Brindle", 1), ("Okapi", 1)]),
        (["Tarn@tarn.example", "Okapi@tarn.example", "Okapi@okapi.example"], [("Okapi", 2), ("Tarn", 1)]),
        (["Northern Book Co@nbc.example", "NBC@nbc.example", "NBC@nbc.example"], [("NBC", 3)]),
        (["Tarn Mills@tarn.example", "Tarn Milles@gmail.com", "Tarn (Leeds)@gmail.com"], [("Tarn Mills", 3)]),
        (["Tarn Mills@tarn.example", "tarn.example@gmail.com", "Tarn Mills@tarn-mail.test"], [("Tarn Mills", 3)]),
        (["Tarn@gmail.com", "Tarn Mills@gmail.com", "Tarn Foods@gmail.com"], [("Tarn Foods", 1), ("Tarn Mills", 1)]),
        (["Freelance@own.example", "Attendee@gmail.com", "-@hotmail.com"], []),
    ],
)
def test_grouping(people, companies):
    said = (each.split("@") for each in people)
    mentions = [mention_in(n, {"company": name, "email": f"pat@{host}"}) for n, (name, host) in enumerate(said)]
    found, _ = companies_among(filter(None, mentions))
    assert [(each.names[0], len(each.people)) for each in found] == companies
