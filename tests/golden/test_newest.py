import json

from hypothesis import given, settings
from hypothesis import strategies as st

from steward.golden.choices import newest_first
from steward.golden.contacts import SharedContacts
from steward.golden.name_parts import rearranged
from steward.golden.newest import newest_values
from steward.golden.survivorship import GoldenBuilder
from steward.model.entities import Entity, Status
from steward.model.kinds import Field, load_kind
from steward.model.memberships import Memberships
from steward.model.record_table import PackedRecords, PackedSource
from steward.model.records import Record
from steward.model.sources import Source, SourceColumn
from steward.rules import Rules

CELLS = {
    "first_name": ["Kate", "K", "K.", "Katherine", "KATE", "Ktae", "Lind", "test", "NULL"],
    "last_name": ["Lind", "Lnid", "Kate", "Lind Moss", "Null", "unknown", "L"],
    "full_name": ["Kate Lind", "Kate Lind Moss"],
    "email": [
        "k@x.example",
        "K@X.example",
        "k@y.example; k@x.example",
        "a@z.example, b@z.example",
        "none@none.com",
        "?",
        "info@x.example",
        "kate@tarn.example",
        "kate@fenwick.example",
        "n/a",
        "Kate <k@y.example>",
    ],
    "phone": [
        "202-555-0143",
        "+1 202 555 0143",
        "202-555-0144 / 202-555-0145",
        "0000000000",
        "12; 202-555-0146",
        "020 7946 0018",
        "+44 20 7946 0018",
        "202-555-0147 or 202-555-0143",
    ],
    "company": ["Tarn Ltd", "Tarn", "TARN", "Tran", "Fenwick", "FALSE", "none", "-"],
    "title": ["Buyer", "BUYER", "Director", "FALSE", "tbd", "n/a"],
    "address": ["1 Mill Rd", "1 Mill Road", "9 Quay St"],
    "city": ["Leeds", "York", "unknown"],
    "region": ["WYK", "NYK"],
    "country": ["NA", "GB", "N/A"],
    "date_of_birth": ["1984-06-02", "1970-01-01", "0000-00-00"],
    "opted_out": ["Yes", "No", "n/a"],
    "Notes": ["None", " Met at the fair ", "null", "-"],
}
RARE = [{}] * 12 + [{"email_verified": "Yes"}, {"email_verified": "No"}, {"email_bounced": "Yes"}]
KIND = load_kind("person")
FIELDS = KIND.fields | {"Notes": Field("Notes", "Notes", "note")}
CHOOSER = GoldenBuilder(
    FIELDS, Rules().survivorship, Rules().policy(None), SharedContacts(phones=frozenset({"+12025550143"}))
)


def source_of(name, headers, region):
    columns = [SourceColumn(each, each if each in KIND.fields else "note") for each in headers]
    return Source(name, KIND, columns, region=region)


HEADERS = [*CELLS, "email_verified", "email_bounced"]
SOURCES = [source_of("crm", [each for each in HEADERS if each != "full_name"], "US"), source_of("ads", HEADERS, "GB")]
VALUES = st.fixed_dictionaries({}, optional={name: st.sampled_from(cells) for name, cells in CELLS.items()})
RECORDS = st.fixed_dictionaries(
    {
        "entity": st.integers(0, 1),
        "source": st.sampled_from(SOURCES),
        "key": st.sampled_from("ab"),
        "values": st.builds(dict.__or__, VALUES, st.sampled_from(RARE)),
        "as_of": st.sampled_from(["", "2025-01-01", "2026-01-01"]),
        "imported_in": st.integers(1, 2),
        "retired": st.booleans(),
    }
)


def record_and_packed(number, source, key, values, as_of, imported_in, retired, **_):
    cells = [values.get(column.header, "") for column in source.columns]
    about = number, f"{key}{number}", as_of, imported_in, retired
    record = Record(number, source.name, about[1], source.values(cells), *about[2:], source.region)
    return record, PackedSource(source, *(json.dumps([each]) for each in (*about, cells)))


@settings(max_examples=1000)
@given(st.lists(RECORDS, min_size=1, max_size=6))
def test_exports_get_the_values_that_the_window_shows(drawn):
    records, packed = zip(*(record_and_packed(n, **each) for n, each in enumerate(drawn, 1)), strict=True)
    members = {}
    for record, each in zip(records, drawn, strict=True):
        members.setdefault(each["entity"], []).append(record)
    placed = Memberships.of(
        [Entity(each[0].id, tuple(one.id for one in each), Status.AUTO, 0) for each in members.values()]
    )

    found = newest_values(FIELDS, CHOOSER.units(), CHOOSER.shared, (PackedRecords(packed, []), placed))

    assert CHOOSER.has_default_rules
    for position, each in enumerate(members.values()):
        assert found.are_retired[position] == all(record.retired for record in each)
        if found.need_chooser[position]:
            assert rearranged(newest_first(each)) or any(
                name.startswith("email_") for record in each for name in record.values
            )
        else:
            shown = {name: chosen.value for name, chosen in CHOOSER.golden(each, {}).items()}
            assert {name: cells[position] for name, cells in found.values.items() if cells[position]} == shown
