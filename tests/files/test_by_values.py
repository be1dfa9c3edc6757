import pytest

from steward.cli.common import with_options
from steward.files.columns.kind import judge_kind
from steward.workspace.planning import cautions, findings, plan_import
from tests.files.test_columns import EMAILS, IDS, PHONES, WORDS, guess, table_of

PEOPLE = ["Ann Alder", "Bob Birch", "Cy Cedar"]
FIRMS = ["Alder Ltd", "Birch Tennis Club", "Cedar GmbH"]
STREETS = ["12 Alder Road", "Birkenweg 4", "7 rue des Cèdres"]
TOWNS = ["Salem", "Elm Park", "Dover"]
STATES = ["OR", "NJ", "DE"]
ZIPS = ["97301", "07407", "19901"]


@pytest.mark.parametrize(
    ("header", "values", "target"),
    [
        ("names.full", WORDS, "full_name"),
        ("contact.name.middle", WORDS, "middle_name"),
        ("properties.name", WORDS, "full_name"),
        ("addresses[0].state", STATES, "region"),
        ("HOME_ADDR_COUNTY", WORDS, "region"),
        ("program.name", WORDS, "text"),
        ("Passport country", ["DE", "FR", "US"], "text"),
        ("VAT number", IDS, "note"),
        ("Name", ["ann_a", "bob.birch", "cy77"], "text"),
        ("Woonplaats", WORDS, "city"),
        ("Indirizzo", WORDS, "address"),
        ("Nazwisko", WORDS, "last_name"),
        ("Telemóvel", PHONES, "phone"),
    ],
)
def test_nested_and_european_headers(header: str, values: list[str], target: str) -> None:
    assert guess({header: values}) == [target]


def test_a_word_that_wraps_every_header_is_passed_over() -> None:
    assert guess({"tbl_name": WORDS, "tbl_state": STATES, "tbl_title": WORDS}) == ["full_name", "region", "title"]
    assert guess({"Owner name": WORDS, "Owner state": STATES, "Owner title": WORDS}) == ["note"] * 3


def test_every_personal_number_is_compared() -> None:
    assert guess({"Passport No": IDS, "SSN": IDS}) == ["identifier", "national_id"]


def test_names_and_an_address_under_headers_that_say_nothing() -> None:
    columns = [PEOPLE, FIRMS, EMAILS, STREETS, ["Suite 4", "2nd floor", ""], TOWNS, STATES, ZIPS, ["US", "USA", "US"]]
    found = guess({f"f{number}": values for number, values in enumerate(columns)})
    assert found == ["full_name", "company", "email", "address", "address_2", "city", "region", "postcode", "country"]
    assert guess({"c1": ["Ann", "Bob", "Susan"], "c2": WORDS}) == ["first_name", "last_name"]


def test_a_field_glued_into_a_header_counts_only_if_the_values_agree() -> None:
    assert guess({"Street": STREETS, "Tags": WORDS, "mlzip": ZIPS, "mlcity": TOWNS})[2:] == ["postcode", "city"]
    assert (
        guess({"Street": STREETS, "Tags": WORDS, "zipper": WORDS, "capacity": ["5", "80", "120"]})[2:] == ["text"] * 2
    )


def test_a_column_inside_an_address_is_a_town_only_with_more_to_show_it() -> None:
    assert guess({"Street": STREETS, "Department": WORDS, "Zip": ZIPS})[1] == "text"
    assert guess({"Street": STREETS * 5, "Gemeinde": TOWNS * 5, "Zip": ZIPS * 5})[1] == "city"


def test_values_that_are_about_something_else_are_left_alone() -> None:
    assert guess({"Email": EMAILS, "Coach": ["Peter Oak", "Mary Elm", "John Ash"]}) == ["email", "text"]
    assert guess({"Name": PEOPLE, "Buddy": PEOPLE, "Points": IDS}) == ["full_name", "text", "text"]
    assert guess({"Street": STREETS, "Salary": ["52000", "61000", "48500"], "Team": WORDS}) == [
        "address",
        "text",
        "text",
    ]


@pytest.mark.parametrize(
    ("columns", "kind", "reason"),
    [
        ({"x": FIRMS, "y": PHONES}, "company", "“x” names organisations"),
        ({"Grantee org name": WORDS, "Title": WORDS}, "company", "no header names a person"),
        ({"Charity name": WORDS, "Trustee": PEOPLE}, "company", "“Charity name” names organisations"),
        ({"Name": PEOPLE, "Website": WORDS, "Address": STREETS}, "person", "“Name” holds people's names"),
        ({"Customer name": FIRMS, "Email": EMAILS}, "company", "like an organisation's"),
        ({"names.common": WORDS, "Surname": WORDS}, "person", "“Surname”"),
    ],
)
def test_the_kind_comes_with_its_reason(columns: dict[str, list[str]], kind: str, reason: str) -> None:
    found = judge_kind(table_of(columns))
    assert (found.name, found.is_clear) == (kind, True) and reason in found.reason


def test_a_plan_says_what_it_worked_out_and_what_it_did_not() -> None:
    table = table_of({"x": PEOPLE, "Email": EMAILS, "Shade": WORDS, "Spare": [""] * 3})
    plan = plan_import(table)
    assert list(map(with_options, findings(plan))) == [
        "Read as people, because “x” holds people's names (--kind).",
        "Read from their values: “x” as Full name.",
    ]
    assert [note.partition(". ")[0] for note in cautions(plan)] == ["Not understood, and kept as written: “Shade”"]
    assert cautions(plan_import(table, mapping={"Shade": "text"})) == []
    assert "No name column was found" in cautions(plan_import(table, mapping={"x": "note"}))[0]


def test_people_are_never_taken_for_companies_in_silence_nor_the_reverse() -> None:
    assert "seems to hold companies" in cautions(plan_import(table_of({"Name": FIRMS}), "person"))[0]
    assert "seems to hold people" in cautions(plan_import(table_of({"Name": PEOPLE}), "company"))[0]
    assert "only because nothing in it shows" in cautions(plan_import(table_of({"Name": WORDS})))[0]
    assert "seem to be organisations" in cautions(plan_import(table_of({"Name": [*PEOPLE, FIRMS[0]]})))[0]


@pytest.mark.parametrize(
    ("header", "values", "kind"),
    [
        ("Site", ["alder.example", "www.birch.example", "aucun"], "company"),
        ("Online shop", ["https://alder.example/shop", "", ""], "company"),
        ("Site", ["", "", ""], "company"),
        ("Store", ["Yes", "No", "No"], "company"),
        ("Site", TOWNS, "place"),
    ],
)
def test_a_header_shows_places_only_if_its_values_do(header: str, values: list[str], kind: str) -> None:
    guessed = judge_kind(table_of({"Raison sociale": FIRMS, "Adresse": STREETS, "SIRET": IDS, header: values}))
    assert (guessed.name, guessed.is_clear) == (kind, kind == "company")


def test_names_with_a_website_and_a_parents_id_are_clearly_companies() -> None:
    sites = ["tarn.example", "fen.example", "weir.example"]
    columns = {"Id": ["a1", "a2", "a3"], "Name": ["Tarn", "Fenwyck", "Weirside"], "Website": sites}
    assert not judge_kind(table_of(columns)).is_clear
    found = judge_kind(table_of(columns | {"ParentId": ["", "a1", ""]}))
    assert (found.name, found.is_clear) == ("company", True)


def test_a_tally_is_no_cause_for_a_look_but_another_number_is() -> None:
    numbers = {"Number of Associated Deals": ["0", "1", "4"], "Seat number": ["17", "4", "32"]}
    assert plan_import(table_of({"Name": PEOPLE, "Email": EMAILS, **numbers})).not_understood == ["Seat number"]
