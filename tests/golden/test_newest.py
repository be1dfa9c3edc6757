from hypothesis import given, settings
from hypothesis import strategies as st

from steward.golden.newest import GoldenValues
from steward.golden.survivorship import Chooser
from steward.kinds import Field, load_kind
from steward.records import Record
from steward.rules import Rules

CELLS = {
    "first_name": ["Kate", "K", "K.", "Katherine", "test"],
    "last_name": ["Lind", "Null", "unknown", "L"],
    "full_name": ["Kate Lind"],
    "email": [
        "k@x.example",
        "K@X.example",
        "k@y.example; k@x.example",
        "a@z.example, b@z.example",
        "none@none.com",
        "?",
    ],
    "phone": ["202-555-0143", "+1 202 555 0143", "202-555-0144 / 202-555-0145", "0000000000", "12; 202-555-0146"],
    "company": ["Tarn Ltd", "Tarn", "Fenwick", "none"],
    "title": ["Buyer", "Director", "tbd"],
    "address": ["1 Mill Rd", "1 Mill Road", "9 Quay St"],
    "city": ["Leeds", "York", "unknown"],
    "region": ["WYK", "NYK"],
    "country": ["NA", "GB"],
    "opted_out": ["Yes", "No"],
    "Notes": ["None", "Met at the fair"],
}
RARE = [{}] * 12 + [{"title": "n/a"}, {"email_verified": "Yes"}]
VALUES = st.fixed_dictionaries({}, optional={name: st.sampled_from(cells) for name, cells in CELLS.items()})
RECORDS = st.tuples(VALUES, st.sampled_from(RARE), st.sampled_from(["", "2025-01-01", "2026-01-01"]), st.booleans())
FIELDS = load_kind("person").fields | {"Notes": Field("Notes", "Notes", "note")}
CHOOSER = Chooser(FIELDS, Rules().survivorship, Rules().policy(None))


@settings(max_examples=1000, derandomize=True, deadline=None)
@given(st.lists(RECORDS, min_size=1, max_size=4))
def test_exports_get_the_values_that_the_window_shows(drawn):
    records = [
        Record(n, "crm", str(n), values | rare, as_of, retired=retired)
        for n, (values, rare, as_of, retired) in enumerate(drawn, 1)
    ]
    shown = {name: each.value for name, each in CHOOSER.golden(records, {}).items()}
    assert CHOOSER.has_default_rules and GoldenValues(CHOOSER).of(records, {}) == shown
