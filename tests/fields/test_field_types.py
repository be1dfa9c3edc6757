import pytest

from steward.fields.values import FIELD_TYPES, real_values, standard_form, value_key
from steward.model.kinds import KIND_NAMES, OWN_TYPES, REFERENCES, load_kind
from steward.model.records import Record

IN_BRITAIN = Record(0, "", "", {}, region="GB", date_order="dmy")


def test_every_field_has_a_listed_type():
    used = {field.type for name in KIND_NAMES for field in load_kind(name).fields.values()}
    assert used | OWN_TYPES.keys() - REFERENCES.keys() == FIELD_TYPES.keys()


@pytest.mark.parametrize("field_type", [*FIELD_TYPES, "birth_year"])
def test_a_blank_is_no_value_of_any_type(field_type):
    assert real_values(field_type, "N/A") == []


@pytest.mark.parametrize(
    ("field_type", "written", "standard"),
    [
        ("address", "12 MILL  STREET", "12 Mill Street"),
        ("company", "Tarn  Ltd", "Tarn Ltd"),
        ("country", "United Kingdom", "GB"),
        ("date", "03/04/2024", "2024-04-03"),
        ("domain", "https://www.tarn.example/about", "tarn.example"),
        ("email", "Ida@Tarn.example", "ida@tarn.example"),
        ("flag", "TRUE", "Yes"),
        ("name", "IDA", "Ida"),
        ("phone", "020 7946 0123", "+442079460123"),
        ("postcode", "sw1a  2aa", "SW1A 2AA"),
        ("profile", "uk.linkedin.com/in/Ida/", "https://www.linkedin.com/in/ida"),
    ],
)
def test_the_standard_form_is_the_same_value(field_type, written, standard):
    assert standard_form(field_type, written, IN_BRITAIN) == standard
    assert value_key(field_type, written, IN_BRITAIN) == value_key(field_type, standard, IN_BRITAIN)


@pytest.mark.parametrize("field_type", ["country", "date", "domain", "email", "flag", "phone", "profile"])
def test_a_value_that_cannot_be_read_is_kept(field_type):
    assert standard_form(field_type, "Ask Ida", IN_BRITAIN) == "Ask Ida"
