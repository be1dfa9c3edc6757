import pytest
from hypothesis import given
from hypothesis import strategies as st

from steward.model.records import RecordBatch
from steward.rules import Rules
from steward.rules.cleaning import FieldCleaning
from steward.standardise.replacing import Replacer
from steward.support.errors import StewardError


def replacer(**by_field):
    return Replacer.of({name: FieldCleaning(replace=each) for name, each in by_field.items()})


def test_case_and_spacing_do_not_count_but_punctuation_does():
    found = replacer(region={"New  York": "NY", "Calif.": "CA"})
    assert [found.cell("region", each) for each in ("NEW YORK", "calif.", "Calif")] == ["NY", "CA", "Calif"]


def test_each_of_several_emails_or_phones_is_replaced_by_itself():
    found = replacer(email={"A@x.example": "b@x.example", "no@x.example": ""}, phone={"2025550143": ""})
    assert found.cell("email", "a@x.example; b@x.example; no@x.example, c@x.example") == "b@x.example; c@x.example"
    assert found.cell("phone", "(202) 555-0143 / 202-555-0144") == "202-555-0144"


def test_what_is_known_of_an_address_does_not_pass_to_its_replacement():
    written = {"email": "a@x.example", "email_verified": "Yes"}
    assert replacer(email={"a@x.example": "b@x.example"}).values(written) == {"email": "b@x.example"}


def test_a_full_name_and_its_parts_follow_each_other():
    written = {"full_name": "Ida Rnewick", "first_name": "Ida", "last_name": "Rnewick"}
    mended = {"full_name": "Ida Renwick", "first_name": "Ida", "last_name": "Renwick"}
    assert replacer(last_name={"Rnewick": "Renwick"}).values(written) == mended
    assert replacer(full_name={"Ida Rnewick": "Ida Renwick"}).values(written) == mended
    assert replacer(full_name={"Ida Rnewick": ""}).values(written) == {}


@pytest.mark.parametrize(
    ("table", "says"),
    [
        ('replace = {a = "b", b = "a"}', "in a circle"),
        ('replace = {a = "b", A = "c"}', "are one value"),
        ('replace = {" " = "b"}', "cleaning.city.replace"),
        ('standard = "picklist"', "one standard"),
        ('standard = "tidy"', "cleaning.city.standard"),
    ],
)
def test_rules_that_cannot_be_followed_are_refused(table, says):
    with pytest.raises(StewardError, match=says):
        Rules.from_toml(f"[cleaning.city]\n{table}")


@given(st.lists(st.tuples(st.sampled_from("abcdA"), st.sampled_from(["a", "b", "c", "d", "B", ""])), max_size=8))
def test_the_latest_replacement_holds_whatever_came_before(pairs):
    rules = FieldCleaning()
    for old, new in pairs:
        rules = rules.with_replacements("city", {old: new})
        found = Replacer.of({"city": rules})
        assert found.cell("city", old) == found.cell("city", new)
        assert found.cell("city", found.cell("city", old)) == found.cell("city", old)
    saved = Rules().with_cleaning({"city": rules})
    assert Rules.from_toml(saved.to_toml()) == saved


NAMES = {"full_name": ["Ida Lind", "Ida May Lind", ""], "first_name": ["Ida", "May", ""], "last_name": ["Lind", ""]}


@given(
    st.lists(st.fixed_dictionaries({name: st.sampled_from(each) for name, each in NAMES.items()}), min_size=1),
    st.fixed_dictionaries({}, optional={name: st.sampled_from(["Bo Jo Fen", "Bo", ""]) for name in NAMES}),
)
def test_a_batch_is_replaced_as_its_records_are(rows, new):
    found = replacer(**{name: {NAMES[name][0]: value} for name, value in new.items()})
    batch = found.batch(
        RecordBatch(range(len(rows)), {name: [row[name] for row in rows] for name in NAMES}, "US", "mdy")
    )
    for position, row in enumerate(rows):
        filled = {name: cells[position] for name, cells in batch.cells.items() if cells[position]}
        assert filled == found.values({name: cell for name, cell in row.items() if cell})
