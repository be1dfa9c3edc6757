"""People at one home form a household, and stay separate people."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.fields.homes import door_of, words_in_street
from steward.workspace.entities.indexing import search_words

HEADERS = "id,First Name,Last Name,Address,Address 2,City,Postcode,Company"
FIRST_NAMES = ["Ada", "Bram", "Cleo", "Dov", "Edith", "Farid", "Greta", "Hugo", "Ines"]
ELM = "12 Elm St,,Dayton,45402,"


def people(*rows, headers=HEADERS):
    return "\n".join([headers, *(f"{n + 1},{FIRST_NAMES[n]},{row}" for n, row in enumerate(rows))])


def households(desk):
    """Each household as its first names, having checked that the quick read of each person agrees."""
    found = desk.ws.lists.households.every()
    for each in desk.ws.entities.load_all():
        own = desk.ws.lists.households.household_of(each.id)
        together = sorted([each.entity.id, *(other.entity.id for other in own.others)]) if own else None
        assert together == next((ids for ids in found if each.entity.id in ids), None)
    return ["+".join(each.values["first_name"] for each in desk.ws.entities.get(ids)) for ids in found]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (f"Quill,{ELM}", "Roke,12 ELM STREET,,,45402-1234,"),
        (f"Quill,{ELM}", "Quill,12 Elm,,dayton,,"),
        ("Quill,12 Elm St Apt 4,,Dayton,,", "Roke,12 Elm St,#4,Dayton,,"),
        ("Kranz,Hauptstraße 5,,Ulm,89073,", "Kranz,Hauptstr. 5,,Ulm,,"),
        ("Quill,9 Fifth Ave,,Dayton,,", "Quill,9 5th Avenue,,Dayton,,"),
        ("Quill,3 College Road,,Leeds,LS1 4AB,", "Quill,3 College Rd,,,ls14ab,"),
        ("Quill,Rose Cottage,Mill Lane,Ripon,HG4 1AA,", 'Quill,"The Rose Cottage, Mill Ln",,,hg41aa,'),
        ("Quill,Rose Cottage Mill Lane,,Ripon,HG4 1AA,", "Quill,Rose Cottage,,Ripon,HG4 1AA,"),
        ("Quill,Fairview,Mill Lane,Ripon,HG4 1AA,", "Quill,Fairview,Mill Lane,Ripon,HG4 1AA,"),
        (f"Quill,{ELM}Larkmoor", f"Quill-Roke,{ELM}Fenwyck"),
    ],
)
def test_two_people_at_one_home(desk, one, other):
    desk.load(people(one, other))
    assert households(desk) == ["Ada+Bram"]
    assert desk.groups() == {"1", "2"}


@pytest.mark.parametrize(
    "rows",
    [
        (f"Quill,{ELM}", "Quill,14 Elm St,,Dayton,45402,"),
        ("Quill,Rose Cottage,Mill Lane,Ripon,HG4 1AA,", "Quill,Ivy Cottage,Mill Lane,Ripon,HG4 1AA,"),
        ("Quill,Nelson House,Mill Lane,Ripon,HG4 1AA,", "Roke,Nelson House,Mill Lane,Ripon,HG4 1AA,"),
        ("Quill,Rose Cottage,Mill Lane,Ripon,,",) * 2,
        ("Quill,Mill Lane,Littlethorpe,Ripon,HG4 1AA,",) * 2,
        (f"Quill,{ELM}", "Quill,12 Elm Ave,,Dayton,45402,"),
        (f"Quill,{ELM}", "Quill,12 Elm St,,Dayton,45410,"),
        ("Quill,12 Elm St,,,,",) * 2,
        ("Quill,Elm St,,Dayton,45402,",) * 2,
        ("Quill,12 Elm St,Apt 1,Dayton,,", "Quill,12 Elm St,Apt 2,Dayton,,"),
        (f"Quill,{ELM}", f"Roke,{ELM}", "Sayle,12 Elm St,Apt 2,Dayton,45402,"),
        (f"Quill,{ELM}", f"Roke,{ELM}", f"Sayle,{ELM}"),
        (f"Quill,{ELM}",) * 9,
        (f"Quill,{ELM}", "Quill,12 Elm St,,Dayton,,", "Quill,12 Elm St,,Dayton,45410,"),
        ("Quill,PO Box 12,,Dayton,45402,",) * 2,
        ("Quill,12 Elm St PMB 40,,Dayton,45402,",) * 2,
        ("Quill,12 Elm St,Suite 200,Dayton,45402,",) * 2,
        ("Quill,12 Elm St,Alder Care Home,Dayton,45402,", f"Roke,{ELM}", f"Sayle,{ELM}"),
        (f"Quill,{ELM}Larkmoor", f"Quill,{ELM}Larkmoor Ltd"),
        (f"Quill,{ELM}Larkmoor", f"Roke,{ELM}Fenwyck"),
        (f"Quill,{ELM}Larkmoor", f"Roke,{ELM}"),
    ],
)
def test_neighbours_colleagues_and_residents_are_no_household(desk, rows):
    desk.load(people(*rows))
    assert households(desk) == []


@pytest.mark.parametrize(
    ("header", "other", "expected"),
    [("Home Street", f"Roke,{ELM}Larkmoor", ["Ada+Bram"]), ("Business Street", f"Quill,{ELM}", [])],
)
def test_a_header_says_whose_address_it_is(desk, header, other, expected):
    desk.load(people(f"Quill,{ELM}Larkmoor", other, headers=HEADERS.replace("Address", header, 1)))
    assert households(desk) == expected


def test_a_companys_address_is_no_home(desk):
    desk.load(people(f"Quill,{ELM}", f"Roke,{ELM}"))
    desk.load("Account ID,Account Name,Billing Street,Billing City\nA1,Larkmoor,12 Elm Street,Dayton", "accounts")
    assert households(desk) == []
    assert desk.ws.lists.households.household_of("accounts:A1") is None


def test_households_follow_edits_rules_merges_and_imports(desk):
    rows = [f"Quill,{ELM}", f"Quill,{ELM}", "Quill,7 Oak Rd,,Dayton,45402,", "Quill,12 Eml St,,Dayton,45402,"]
    desk.load(people(*rows))
    why = desk.ws.lists.households.household_of("crm:1").why
    assert why == "Bram Quill has the same home address: 12 Elm St, Dayton, 45402."
    merged = desk.ws.review.merge(["crm:1", "crm:2"])
    assert households(desk) == []
    desk.ws.history.undo(merged.action)
    desk.ws.review.locks.edit("crm:3", "address", "12 Elm Street")
    desk.ws.ruleset.cleaning.replace("address", {"12 Eml St": "12 Elm St"})
    assert households(desk) == ["Ada+Bram+Cleo+Dov"]
    desk.load(people("Quill,80 Yew Ln,,Akron,44301,", *rows[1:]))
    assert households(desk) == ["Bram+Cleo+Dov"]


WORDS = ["North", "N.", "Saint", "St", "Oak", "Oakhill", "hill", "O'Brien", "First", "21st", "Mühlstraße", "Rd", "near"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=4))
def test_any_spelling_of_a_street_can_be_searched_for(words):
    line = f"12 {' '.join(words)}"
    street = door_of("", line, "", "Dayton", "", "", "").building.street
    assert set(words_in_street(street)) & set(search_words(line).split())
