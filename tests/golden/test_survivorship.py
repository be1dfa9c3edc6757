import itertools

from steward.golden.survivorship import GoldenBuilder
from steward.model.decisions import Lock
from steward.model.kinds import load_kind
from steward.model.records import Record
from steward.rules import Rules

CHOOSER = GoldenBuilder(load_kind("person").fields, Rules().survivorship, Rules().policy(None))


def golden(*oldest_first, **locked):
    records = [Record(n, "crm", str(n), values, f"2026-01-{n:02}") for n, values in enumerate(oldest_first, 1)]
    locks = {field: Lock(1, 1, 1, field, value) for field, value in locked.items()}
    return {name: each.value for name, each in CHOOSER.golden(records, locks).items()}


def test_the_newest_real_value_survives():
    old = {"first_name": "Kate", "last_name": "Lind", "email": "k@x.example", "phone": "202-555-0143"}
    assert golden(
        old, {"first_name": "Katherine", "last_name": "n/a", "email": "none@none.com", "phone": "0000000000"}
    ) == old | {"first_name": "Katherine", "full_name": "Katherine Lind"}


def test_a_whole_name_that_no_source_gives_is_made_from_its_parts():
    parts = {"first_name": "Kate", "middle_name": "M", "last_name": "Lind"}
    assert golden(parts)["full_name"] == "Kate M Lind"
    assert golden(parts, last_name="Moss")["full_name"] == "Kate M Moss"
    assert golden(parts, full_name="")["full_name"] == ""
    assert golden({"full_name": "Dr Kate Lind"}, parts)["full_name"] == "Dr Kate Lind"
    assert "full_name" not in golden({"last_name": "Lind"})


def test_any_opt_out_survives():
    assert golden({"opted_out": "TRUE", "do_not_call": "1"}, {"opted_out": "false", "do_not_call": "0"}) == {
        "opted_out": "TRUE",
        "do_not_call": "1",
    }


def test_other_emails_and_phones_are_kept_once_each():
    found = golden(
        {"email": "a@x.example; B@x.example", "phone": "202-555-0143"},
        {"email": "b@x.example", "phone": "+12025550143"},
    )
    assert found == {"email": "b@x.example", "other_emails": "a@x.example", "phone": "+12025550143"}


def test_a_verified_email_wins_and_its_flag_goes_only_with_it():
    records = {"email": "a@x.example", "email_verified": "yes"}, {"email": "b@x.example"}
    assert golden(*records) == {"email": "a@x.example", "email_verified": "yes", "other_emails": "b@x.example"}
    assert "email_verified" not in golden(*records, email="b@x.example")


def test_an_address_survives_as_a_unit():
    old = {"address": "4 Tern Row", "city": "Hull", "postcode": "HU1 1AA"}
    assert golden(old, {"address": "9 Weir Lane", "city": "York"}) == {"address": "9 Weir Lane", "city": "York"}
    assert golden(old, {"city": "York"}) == {"city": "York"}
    assert golden(old, {"address": "4 Tern Row."}) == old | {"address": "4 Tern Row."}
    assert golden(old, {"address": "9 Weir Lane", "city": "York"}, address="4 Tern Row") == old


def test_a_title_stays_with_its_company():
    old = {"company": "Larkmoor Inc.", "title": "Buyer"}
    assert golden(old, {"company": "Norvik"}) == {"company": "Norvik"}
    assert golden(old, {"company": "Larkmoor"}) == {"company": "Larkmoor", "title": "Buyer"}
    assert golden(old, {"title": "Director"}) == old | {"title": "Director"}


def test_ties_break_the_same_way_in_any_order():
    records = [Record(n, source, "1", {"title": source}) for n, source in enumerate("abc")]
    assert {CHOOSER.golden(order, {})["title"].value for order in itertools.permutations(records)} == {"a"}


def test_an_initial_does_not_replace_a_name_and_a_written_out_blank_stays_blank():
    assert golden({"first_name": "Ana", "phone": "null"}, {"first_name": "A.", "last_name": "Null"}) == {
        "first_name": "Ana",
        "last_name": "Null",
        "full_name": "Ana Null",
    }
