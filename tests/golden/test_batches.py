import json
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from steward.golden.batches import Batch, RowPacker, batch_rows
from steward.golden.contacts import SharedContacts
from steward.golden.survivorship import GoldenBuilder
from steward.model.golden_rows import GoldenBatch
from steward.model.kinds import Field, load_kind
from steward.model.packed_records import PackedHistory, PackedRecords, PackedSource
from steward.model.records import Record
from steward.model.sources import Source, SourceColumn
from steward.rules.cleaning import FieldCleaning
from steward.rules.survivorship import RULES, FieldRule, Policy, Survivorship
from steward.standardise.cleaner import Cleaner, derived_fields
from steward.standardise.standards import SENIORITY_AND_DEPARTMENT, standards_suiting

CELLS = {
    "first_name": ["Kate", "K", "K.", "Katherine", "KATE", "Ktae", "Lind", "test", "NULL"],
    "last_name": ["Lind", "Lnid", "Kate", "Lind Moss", "Null", "unknown", "L"],
    "full_name": ["Kate Lind", "Kate Lind Moss", "Kate Lind Lind"],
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
RARE = [{}] * 6 + [{"email_verified": "Yes"}, {"email_verified": "No"}, {"email_bounced": "Yes"}]
KIND = load_kind("person")
FIELDS = KIND.fields | {"Notes": Field("Notes", "Notes", "note")}
FIELDS |= derived_fields({"title": FieldCleaning(seniority_and_department=True)}, ())
SHARED = SharedContacts(phones=frozenset({"+12025550143"}))
HEADERS = [*CELLS, "email_verified", "email_bounced"]
DAYS = {1: "2026-02-01", 2: "2026-03-01"}


def source_of(name, headers, region):
    columns = [SourceColumn(each, each if each in KIND.fields else "note") for each in headers]
    return Source(name, KIND, columns, region=region)


SOURCES = [source_of("crm", [each for each in HEADERS if each != "full_name"], "US"), source_of("ads", HEADERS, "GB")]


def some_builder(random):
    def rule():
        sources = random.choice([[], [], ["ads"]])
        return FieldRule(rule=random.choice(list(RULES)), sources=sources, standardise=random.random() < 0.2)

    names = random.sample([name for name in CELLS if name != "opted_out"], random.choice([0, 0, 1, 4]))
    rules = Survivorship(default=rule() if random.random() < 0.3 else None, fields={name: rule() for name in names})
    return GoldenBuilder(FIELDS, rules, Policy(sources=random.choice([[], [], ["crm"]])), SHARED, some_cleaner(random))


def some_cleaner(random):
    rules = {}
    for name in random.sample([name for name in CELLS if name != "opted_out"], random.choice([0, 1, 3, 8])):
        added = {random.choice(CELLS[name]): random.choice(["", *CELLS[name]]) for _ in range(random.randint(0, 3))}
        standard = random.choice([None, *standards_suiting(FIELDS[name])])
        settings = {"picklist": CELLS[name][:2]} if standard == "picklist" else {"standard": standard}
        settings = {"seniority_and_department": True} if standard == SENIORITY_AND_DEPARTMENT else settings
        rules[name] = FieldCleaning(**settings).with_replacements(name, added)
    return Cleaner(rules)


def some_entity(random, first_id):
    """Its records, each with its packed form. They often agree, as duplicates do."""
    usual, likeness = {name: random.choice(cells) for name, cells in CELLS.items()}, random.choice([0, 0.7, 0.95])
    for number in range(first_id, first_id + random.randint(1, 4)):
        values = {name: usual[name] if random.random() < likeness else random.choice(CELLS[name]) for name in CELLS}
        values = {name: cell for name, cell in values.items() if random.random() < 0.7} | random.choice(RARE)
        source, as_of = random.choice(SOURCES), random.choice(["", "2025-01-01", "2026-01-01"])
        cells = [values.get(column.header, "") for column in source.columns]
        about = number, f"{random.choice('ab')}{number}", as_of, random.choice(list(DAYS)), random.random() < 0.2
        record = Record(number, source.name, about[1], source.values(cells), *about[2:], source.region)
        packed = PackedSource(source, *(json.dumps([each]) for each in (*about, cells)))
        yield replace(record, imported_on=DAYS[record.imported_in]), packed


def exported(builder, entities):
    members = [[record.id for record, _ in entity] for entity in entities]
    records = PackedRecords([packed for entity in entities for _, packed in entity], [])
    found = batch_rows(builder, Batch(members, ["auto"] * len(members), records, PackedHistory([], DAYS)))
    batch = GoldenBatch.of(RowPacker(builder).fields, found.packed_rows)
    return [why or row.values for row, why in zip(batch.rows(), batch.left_out, strict=True)]


@settings(max_examples=200)
@given(st.randoms(use_true_random=True))
def test_an_entity_has_the_same_values_in_any_batch_and_in_the_window(random):
    builder, entities = some_builder(random), [list(some_entity(random, 10 * n)) for n in range(1, 9)]

    for entity, values in zip(entities, exported(builder, entities), strict=True):
        records = [record for record, _ in entity]
        assert [values] == exported(builder, [entity])
        assert isinstance(values, str) == all(record.retired for record in builder.in_view(records))
        if not isinstance(values, str):
            shown = {name: chosen.value for name, chosen in builder.golden(records, {}).items() if chosen.value}
            assert {name: value for name, value in values.items() if value} == shown
