"""The consent check says of a batch just what it says of each row."""

from hypothesis import given, settings
from hypothesis import strategies as st

from steward.consent.check import ConsentCheck, values_of
from steward.consent.coverage import Coverage
from steward.consent.details import contact_details
from steward.consent.replaced import ReplacedContacts
from steward.consent.values import digest, listed_in
from steward.consent.verdict import Verdict
from steward.model.entities import Entity, Status
from steward.model.entries import HOLDS, REASONS, Entry
from steward.model.golden_rows import GoldenBatch, GoldenRow
from steward.model.records import Record

ADDRESSES = [
    *("ana@alder.example", "Ana+news@Alder.example", "info@alder.example", "moss@eu.fen.example", "k@yew.example"),
    *("abel@xn--bcher-kva.example", "abel@bücher.example", "k@\uff59ew.example", "a.b@gmail.com", "ab@googlemail.com"),
]
MESSY = ["Ana <ana@alder.example>", "mailto:k@yew.example", "an a@alder.example", "k@yew.example,", "none@none.com"]
MESSY += ["n/a", "k\u200b@yew.example", "ana@alder.example, k@yew.example", "free@else.example k@yew.example", ""]
MESSY += ["k@yew.example_DONOTEMAIL", "DNC-ana@alder.example", "k@yew,example", "k@yew.example.invalid"]
NUMBERS = ["202-555-0101", "+1 202 555 0101 x4", "020 7946 0102", "+44 20 7946 0102", "555-0101", "none", ""]
LISTED = [*ADDRESSES, *NUMBERS[:5], "alder.example", "fen.example", "bücher.example", digest("k@yew.example", "md5")]
RECORDS = range(1, 7)


PLAIN = {"email": "free@else.example", "other_emails": "", "phone": "303-555-0188", "other_phones": "", "Notes": ""}
PLAIN |= {"Status": "Active", "Active": "yes", "opted_out": "no"}


def several(random, values):
    return "; ".join(random.choices(values, k=random.choice([0, 1, 1, 1, 1, 2, 3])))


def some_cell(random, name):
    if "email" in name:
        return several(random, random.choice([ADDRESSES, ADDRESSES, ADDRESSES + MESSY]))
    if "phone" in name:
        return several(random, NUMBERS)
    if name == "Notes":
        return f"Try {random.choice([*ADDRESSES, *NUMBERS, '2025-01-05'])}\nfirst"
    return random.choice(["", "yes", "no", "Not active", "INACTIVE"])


def some_entry(random):
    listed = listed_in(random.choice(random.choice([LISTED, LISTED[-4:]])), "US")[0]
    entry_type = random.choice([*[listed.type] * 6, "erased", "entity"])
    reason = random.choice(["unsubscribe", random.choice([*REASONS, *HOLDS])])
    return Entry(
        entry_type, listed.value, listed.key, reason, "", "", "", record=random.choice([None] * 6 + [*RECORDS])
    )


def some_check(random):
    entities, people = [], []
    for number in RECORDS:
        cells = {"first_name": random.choice("AB")} | {name: some_cell(random, name) for name in ("email", "phone")}
        people.append(contact_details(number, [Record(number, "", "", cells, region=random.choice(["US", "GB"]))]))
        entities.append(Entity(number, (number,), Status.SINGLE, number, random.choice([None, 1])))
    coverage = Coverage([some_entry(random) for _ in range(random.randint(0, 3))], people, lambda key: [key])
    swaps = {"email": dict([random.sample(ADDRESSES, 2)]), "phone": dict([random.sample(NUMBERS, 2)])}
    replaced = ReplacedContacts(random.choice([{}, swaps]))
    return ConsentCheck(coverage, entities, random.choice([(), (), ["Status"]]), replaced)


def some_row(random):
    """Return a row that is plain but for a cell or two, so that each must be noticed by itself."""
    odd = {name: some_cell(random, name) for name in random.choices([*PLAIN, "email"], k=random.randint(0, 2))}
    # A snapshot's row may have the records of several of today's entities, or of none.
    members = tuple(random.sample(range(1, 25), random.randint(1, 2)))
    return GoldenRow(members[0], Status.SINGLE, False, members, PLAIN | odd)


def filled(values):
    return {name: cell for name, cell in values.items() if cell}


@settings(max_examples=300, deadline=None)
@given(st.randoms(use_true_random=True))
def test_a_batch_gets_the_answers_of_its_rows(random):
    fields = random.choice([list(PLAIN), list(PLAIN), random.sample(list(PLAIN), 4)])
    batch = GoldenBatch.of_rows(fields, [some_row(random) for _ in range(80)])
    check, today = some_check(random), random.choice([{}, {7: {"Active": "no"}}])
    sendable = map(check.sendable_in(batch, "US", today).get, range(len(batch.entities)))
    answers = check.suppressed_reasons_in(batch, today), sendable
    for row, reasons, checked, heeded in zip(batch.rows(), *answers, check.overridden_in(batch).rows(), strict=True):
        others = values_of(row.members, today)
        assert reasons == check.suppressed_reasons(row.members, row.values, *others)
        alone = check.sendable(row.members, row.values, "US", *others)
        if isinstance(alone, Verdict):
            assert checked == alone
        else:
            assert filled(row.values if checked is None else checked) == filled(alone)
        overridden = check.overridden(row.members, row.values)
        assert heeded.values == {name: overridden.get(name, cell) for name, cell in row.values.items()}
