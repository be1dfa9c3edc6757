import pytest

from steward.model.kinds import load_kind
from steward.standardise.spelling_groups import spelling_groups

FIELDS = load_kind("person").fields


@pytest.mark.parametrize(
    ("field", "counts", "expected"),
    [
        ("company", {"TARN LTD": 9, "Tarn Ltd.": 2, "tarn  ltd": 1}, ("Tarn Ltd.", "fingerprint", True)),
        ("email", {"Ida@tarn.example": 2, "ida@tarn.example": 1}, ("ida@tarn.example", "fingerprint", True)),
        ("last_name", {"Müller": 3, "Muller": 3}, ("Müller", "fingerprint", False)),
        ("region", {"Calif.": 3, "California": 4, "CA": 9}, ("CA", "same meaning", False)),
        ("title", {"Sales Manager": 9, "Manager, Sales": 1}, ("Sales Manager", "word order", False)),
        ("city", {"Philadelphia": 9, "Filadelphia": 1}, ("Philadelphia", "phonetic", False)),
        ("company", {"Fenwick Mills": 9, "Fenwick Milks": 1}, ("Fenwick Mills", "near", False)),
    ],
)
def test_groups(field, counts, expected):
    (group,) = spelling_groups(FIELDS[field], counts)
    assert (group.keep, group.method, group.is_sure) == expected and dict(group.spellings) == counts


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("title", ["Sales Manager", "Sales Manager II", "Sales Manager III", "Level 1", "Level 2"]),
        ("title", ["C Developer", "C++ Developer", "C# Developer", "Active", "Inactive", "1-10", "110"]),
        ("city", ["North", "South", "East", "West", "Austria", "Australia", "東京", "东经"]),
        ("country", ["Iran", "Iraq", "Niger", "Nigeria", "Iceland", "Ireland"]),
        ("first_name", ["Maria", "Mario", "Joan", "John"]),
        ("email", ["j.lind@tarn.example", "jlind@tarn.example", "jlund@tarn.example"]),
    ],
)
def test_different_things_are_not_grouped(field, values):
    assert spelling_groups(FIELDS[field], dict.fromkeys(values, 3)) == []
