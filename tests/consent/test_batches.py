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
NUMBERS = ["202-555-0101", "+1 202 555 0101 x4", "020 7946 0102", "+44 20 7946 0102", "555-0101", "none", ""]
LISTED = [*ADDRESSES, *NUMBERS[:5], "alder.example", "fen.example", "bücher.example", digest("k@yew.example", "md5")]
RECORDS = range(1, 7)


def several(values):
    one = st.sampled_from(values)
    return st.just("") | one | one | st.lists(one, max_size=3).map("; ".join)


emails = several([*ADDRESSES, *MESSY]) | st.sampled_from(["free@else.example", *ADDRESSES])
CELLS = {
    "email": emails,
    "other_emails": st.just("") | emails,
    "phone": several(NUMBERS),
    "other_phones": st.just("") | several(NUMBERS),
    "Notes": st.just("") | st.sampled_from([*ADDRESSES, *NUMBERS, "2025-01-05"]).map("Try {}\nfirst".format),
    "Status": st.sampled_from(["", "Active", "Active", "Not active", "INACTIVE"]),
    "Active": st.sampled_from(["", "yes", "yes", "no"]),
    "opted_out": st.sampled_from(["", "no", "yes"]),
}


@st.composite
def entries(draw):
    (listed, *_), reason = listed_in(draw(st.sampled_from(LISTED)), "US"), draw(st.sampled_from([*REASONS, *HOLDS]))
    entry_type = draw(st.sampled_from([listed.type, listed.type, listed.type, "erased", "entity"]))
    record = draw(st.none() | st.sampled_from(RECORDS))
    return Entry(entry_type, listed.value, listed.key, reason, "", "", "", record=record)


@st.composite
def checks(draw):
    entities, people = [], []
    for number in draw(st.sets(st.sampled_from(RECORDS))):
        cells = {"email": draw(emails), "phone": draw(several(NUMBERS)), "first_name": draw(st.sampled_from("AB"))}
        people.append(
            contact_details(number, [Record(number, "", "", cells, region=draw(st.sampled_from(["US", "GB"])))])
        )
        entities.append(Entity(number, (number,), Status.SINGLE, number, draw(st.sampled_from([None, None, 1]))))
    coverage = Coverage(draw(st.lists(entries(), max_size=3)), people, str)
    swaps = {
        name: draw(st.dictionaries(st.sampled_from(values), st.sampled_from(values), max_size=2))
        for name, values in (("email", ADDRESSES), ("phone", NUMBERS))
    }
    return ConsentCheck(coverage, entities, draw(st.sets(st.just("Status"))), ReplacedContacts(swaps))


@st.composite
def batches(draw):
    lacking = draw(st.sets(st.sampled_from(list(CELLS)), max_size=4))
    values = st.fixed_dictionaries({name: cells for name, cells in CELLS.items() if name not in lacking})
    # A snapshot's row may have the records of several of today's entities, or of none.
    members = st.lists(st.integers(1, 14), min_size=1, max_size=2).map(tuple)
    rows = draw(
        st.lists(
            st.builds(GoldenRow, st.just(1), st.just(Status.SINGLE), st.just(False), members, values),
            min_size=1,
            max_size=12,
        )
    )
    return GoldenBatch.of_rows(list(rows[0].values), rows)


def filled(values):
    return {name: cell for name, cell in values.items() if cell}


@settings(max_examples=300, deadline=None)
@given(checks(), batches(), st.dictionaries(st.sampled_from(RECORDS), st.just({"Active": "no"}), max_size=1))
def test_a_batch_gets_the_answers_of_its_rows(check, batch, today):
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
