import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.fields.phone import phone_key
from steward.rules.cleaning import STANDARDS, FieldCleaning
from steward.standardise.standards import PHONE_FORMATS, Place, Standard
from steward.standardise.titles import department, seniority


def written(field, standard, value, **place):
    return Standard(field, FieldCleaning(standard=standard)).written(value, Place(**place))


@pytest.mark.parametrize(
    ("value", "country", "code", "name"),
    [
        *((each, "USA", "CA", "California") for each in ("Calif.", "california", "ca", "US-CA", "California (CA)")),
        ("Fla.", "US", "FL", "Florida"),
        ("W. Va.", "US", "WV", "West Virginia"),
        ("Georgia", "US", "GA", "Georgia"),
        ("WA", "Australia", "WA", "Western Australia"),
        ("Bavaria", "Deutschland", "BY", "Bayern"),
        ("Co. Kerry", "Éire", "KY", "Kerry"),
        ("Tokyo", "Japan", None, "Tokyo"),
        ("Calif.", "", "CA", "California"),
        ("WA", "", "WA", None),
        *((each, "", None, None) for each in ("Georgia", "Fla.", "FLA", "Cali", "n/a")),
        *((each, "US", None, None) for each in ("Miss.", "Ontario", "India", "Mesa", "6")),
        ("Texas", "Atlantis", None, None),
    ],
)
def test_a_state_is_read_by_its_country_and_never_guessed(value, country, code, name):
    assert [written("region", each, value, country=country) for each in ("state code", "state name")] == [code, name]


@pytest.mark.parametrize(
    ("field", "standard", "value", "expected"),
    [
        ("country", "country name", "U.S.A.", "United States"),
        ("country", "country code", "Republic of Korea", "KR"),
        ("country", "country code", "Polska", "PL"),
        *(("country", "country name", each, None) for each in ("EMEA", "NA", "N/A")),
        ("last_name", "name case", "MCDONALD", "McDonald"),
        ("last_name", "name case", "o'brien", "O'Brien"),
        ("last_name", "name case", "VAN DER BERG", "van der Berg"),
        ("last_name", "name case", "MACHADO", "Machado"),
        ("last_name", "name case", "deVries", "deVries"),
        ("last_name", "name case", "İNCİ", "İnci"),
        ("first_name", "name case", "ANNE-MARIE", "Anne-Marie"),
        ("first_name", "name case", "VAN", "Van"),
        ("full_name", "name case", "PIET VAN DAM III", "Piet van Dam III"),
        ("company", "name case", "BANK OF TARN LLC", "Bank of Tarn LLC"),
        ("company", "name case", "NASA", "NASA"),
        ("title", "name case", "VP OF R&D", "VP of R&D"),
        ("city", "name case", "STOKE-ON-TRENT", "Stoke-on-Trent"),
        ("domain", "domain", "https://www.Tarn.co.uk/about?x=1", "tarn.co.uk"),
        *(("domain", "domain", each, None) for each in ("a.example, b.example", "ida@tarn.example", "none")),
    ],
)
def test_standards(field, standard, value, expected):
    assert written(field, standard, value) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("202.555.0143 x12", ["+12025550143x12", "+1 202-555-0143 ext. 12", "(202) 555-0143 ext. 12"]),
        ("0044 20 7946 0018", ["+442079460018", "+44 20 7946 0018", "+44 20 7946 0018"]),
        ("555-0143", [None] * 3),
        ("202-555-0143 (evenings)", [None] * 3),
    ],
)
def test_phones(value, expected):
    assert [written("phone", each, value, dialled_from="US", read_in="US") for each in PHONE_FORMATS] == expected


@given(
    st.from_regex(r"(\+1|\+44|\+49|\+54|0)?[1-9][0-9]{7,10}", fullmatch=True), st.sampled_from(PHONE_FORMATS), st.data()
)
def test_a_number_in_any_standard_is_still_the_same_number(value, standard, data):
    dialled_from, read_in = (data.draw(st.sampled_from(["US", "GB", "DE", "AR", "NONE"])) for _ in range(2))
    if new := written("phone", standard, value, dialled_from=dialled_from, read_in=read_in):
        assert phone_key(new, read_in) == phone_key(value, dialled_from)


@given(st.text(max_size=20), st.sampled_from(STANDARDS[:-1]), st.sampled_from(["last_name", "full_name", "company"]))
def test_no_text_breaks_a_standard(value, standard, field):
    written(field, standard, value, country="US", dialled_from="US", read_in="US")


@given(st.text("abcemnovdrÉé '-.", min_size=1, max_size=20), st.sampled_from(["first_name", "last_name", "title"]))
def test_name_case_changes_nothing_but_capitals_and_spacing(value, field):
    new = written(field, "name case", value.upper())
    assert new is None or new.upper().split() == value.upper().split()


def test_a_picklist_keeps_apart_what_differs_in_a_sign():
    listed = Standard("Skill", FieldCleaning(picklist=["Healthcare", "R&D", "C", "C++", "1-10", "A", "A-"]))
    values = ["health-care", "r and d", "c++", "C#", "1 - 10", "110", "a-", "Health"]
    assert [listed.written(each, Place()) for each in values] == [
        "Healthcare",
        "R&D",
        "C++",
        None,
        "1-10",
        None,
        "A-",
        None,
    ]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Vice President, Finance", ("VP", "Finance")),
        ("Sr. Mgr, Mktg", ("Manager", "Marketing")),
        ("Chief People Officer", ("C-level", "Human resources")),
        ("Head of IT", ("Director", "IT")),
        ("Account Executive", ("Staff", "Sales")),
        ("Sales & Marketing Director", ("Director", "")),
        ("Partner Manager", ("Manager", "")),
        *((each, ("", "")) for each in ("Assistant to the CEO", "Chief of Staff", "Head Chef", "Wizard", "")),
    ],
)
def test_titles(title, expected):
    assert (seniority(title), department(title)) == expected
