"""No cleaning rule can edit consent, or take anyone off a list."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.rules import Rules
from steward.support.errors import StewardError
from steward.workspace.lists import EntryOptions
from tests.desk import Desk

PEOPLE = """
    id,First Name,Last Name,Email,Phone,Company,Website
    1,Ada,Quill,ada@quill.example,202-555-0143,Quill,
    2,Bram,Roke,bram@gmail.com,202-555-0144,Rival,
    3,Cleo,Sayle,info@sayle.example,,Sayle,
    4,Dov,Tull,info@sayle.example,,Sayle,
    5,Eli,Voss,eli@gmail.com,+44 20 7946 0018,,voss.example
    """


def sent(desk):
    """By first name, the rows of the send list. The window must say the same of everyone."""
    rows = {row["first_name"]: row for row in desk.export("send-list", repeat_addresses=True, pending="apart")}
    for entity in desk.ws.entities.load_all():
        (verdict,) = desk.ws.browse.cluster([entity.id]).verdicts
        assert (not verdict.reasons) == (entity.values["first_name"] in rows)
    return rows


@pytest.mark.parametrize(
    "field",
    ["opted_out", "do_not_call", "Opt In", "email_bounced", "email_verified", "Notes"],
)
def test_what_bears_on_consent_is_refused(desk, field):
    desk.load(
        "id,Name,Email,State,Opt In,contact_status,Active,Notes\n"
        "1,Ada Quill,ada@quill.example,CA,yes,Inactive,no,Do not contact"
    )
    cleaning = desk.ws.ruleset.cleaning
    assert cleaning.check_can_be_cleaned("State or region").name == "region"
    for attempt in (
        lambda: cleaning.replace(field, {"Inactive": "Active"}),
        lambda: cleaning.standardise(field, "picklist", ["Active"]),
        lambda: desk.ws.ruleset.save(Rules.from_dict({"cleaning": {field: {"replace": {"no": "yes"}}}})),
    ):
        with pytest.raises(StewardError, match="cannot be changed in bulk or by a rule"):
            attempt()


@pytest.mark.parametrize(
    ("listed", "reason", "field", "old", "new"),
    [
        ("ada@quill.example", "unsubscribe", "email", "ada@quill.example", "ada@new.example"),
        ("ada@quill.example", "bounce", "email", "ada@quill.example", "ada@new.example"),
        ("info@sayle.example", "unsubscribe", "email", "info@sayle.example", "hello@sayle.example"),
        ("quill.example", "competitor", "email", "ada@quill.example", "ada@new.example"),
        ("202-555-0143", "unsubscribe", "phone", "202-555-0143", ""),
        ("rival.example", "competitor", "company", "Rival", "Friend"),
        ("voss.example", "competitor", "domain", "voss.example", ""),
    ],
)
def test_whoever_was_held_back_stays_so(desk, listed, reason, field, old, new):
    desk.load(PEOPLE)
    desk.ws.lists.add_text(listed, EntryOptions(reason))
    before = sent(desk).keys()
    desk.ws.ruleset.cleaning.replace(field, {old: new})
    assert len(before) < 5 and sent(desk).keys() == before
    desk.ws.match()
    assert sent(desk).keys() == before


def test_a_new_address_that_is_blocked_is_not_written_to(desk):
    desk.load(PEOPLE)
    desk.ws.lists.add_text("ada@new.example", EntryOptions("unsubscribe"))
    desk.ws.lists.add_entities(["crm:5"], EntryOptions("unsubscribe"))
    desk.ws.ruleset.cleaning.replace(
        "email", {"ada@quill.example": "ada@new.example", "bram@gmail.com": "eli@gmail.com"}
    )
    assert sent(desk).keys() == {"Cleo", "Dov"}
    assert [each.column for each in desk.ws.exports.preview("crm-updates").changes] == ["opted_out"]


def test_a_bounce_does_not_block_an_address_that_they_really_have(desk):
    desk.load("id,Name,Email\n1,Ada Quill,ada@qiull.example\n2,Ada Quill,ada@quill.example")
    desk.ws.review.merge(["crm:1", "crm:2"])
    desk.ws.lists.add_text("ada@qiull.example", EntryOptions("bounce"))
    desk.ws.ruleset.cleaning.replace("email", {"ada@qiull.example": "ada@quill.example"})
    assert sent(desk)["Ada"]["email"] == "ada@quill.example"


def test_a_number_stays_blocked_in_any_form(desk):
    desk.load(PEOPLE)
    desk.ws.lists.add_text("202-555-0143\n202-555-0199\n+44 20 7946 0018", EntryOptions("do-not-call"))
    desk.ws.ruleset.cleaning.replace("phone", {"202-555-0143": "202-555-0150", "202-555-0144": "202-555-0199"})
    desk.ws.ruleset.cleaning.standardise("phone", "national")
    assert {row["phone"] for row in sent(desk).values()} == {""}


def test_no_replacement_changes_which_records_status_counts(desk):
    desk.load(
        "id,Name,Email,Tier,City,contact_status\n1,Ada Quill,ada@quill.example,B,,Active\n"
        "2,Ada Quill,ada@quill.example,A,x1,Inactive"
    )
    desk.ws.ruleset.cleaning.replace("city", {"x1": ""})
    assert sent(desk) == {}
    desk.use(
        """
        cleaning.Tier.replace = {A = "C"}
        survivorship.fields.contact_status.rule = "best_record"
        survivorship.best_record.order = [{by = "values", field = "Tier", values = ["A", "B"]}]
        """
    )
    assert sent(desk) == {}


ADDRESSES = ["ada@quill.example", "bram@gmail.com", "info@sayle.example", "eli@gmail.com", "new@rival.example"]
VALUES = {"email": ADDRESSES, "company": ["Quill", "Rival", "Sayle"], "phone": ["202-555-0143", "202-555-0144"]}
LISTED = [*ADDRESSES, "rival.example", "quill.example", "202-555-0143"]


@settings(max_examples=12)
@given(st.randoms(use_true_random=False))
def test_no_replacements_put_anyone_on_the_send_list(tmp_path_factory, random):
    with Desk(tmp_path_factory.mktemp("cleaning")) as desk:
        desk.load(PEOPLE)
        for listed in random.sample(LISTED, 2):
            reason = random.choice(["unsubscribe", "bounce"]) if "@" in listed else "competitor"
            desk.ws.lists.add_text(listed, EntryOptions(reason))
        before = sent(desk).keys()
        for field in random.choices(["email", *VALUES], k=3):
            desk.ws.ruleset.cleaning.replace(field, {random.choice(VALUES[field]): random.choice(["", *VALUES[field]])})
            assert sent(desk).keys() <= before


@pytest.mark.parametrize(("column", "off"), [("Club Status", "Inactive"), ("Active", "no")])
def test_a_status_column_can_be_cleaned_but_nobody_made_active(desk, column, off):
    desk.load(f"id,Name,Email,{column}\n1,Ada Quill,ada@quill.example,{off}\n2,Bo Roke,bo@roke.example,yes")
    cleaning, edits = desk.ws.ruleset.cleaning, desk.ws.table.edits
    cleaning.replace(column, {"yes": "Yes"})
    with pytest.raises(StewardError, match="keeps people off the send list"):
        cleaning.replace(column, {off.upper(): "Yes"})
    with pytest.raises(StewardError, match="keeps people off the send list"):
        desk.ws.ruleset.save(Rules.from_dict({"cleaning": {column: {"replace": {off: ""}}}}))
    edits.apply(edits.preview_set([1, 2], column, "Y"))

    assert [(row["email"], row[column]) for row in desk.export("send-list")] == [("bo@roke.example", "Y")]


def test_a_column_with_a_remark_can_be_cleaned_and_the_remark_stays_in_the_crm(desk):
    desk.load(
        "id,Name,Email,Company\n1,Ada Quill,ada@quill.example,TARN - DO NOT CONTACT\n2,Bo Roke,bo@roke.example,FEN"
    )
    desk.ws.ruleset.cleaning.replace("company", {"TARN - DO NOT CONTACT": "Tarn", "FEN": "Fen Ltd"})

    assert [row["email"] for row in desk.export("send-list")] == ["bo@roke.example"]
    changes = desk.ws.exports.preview("crm-updates").changes
    assert [(each.record, each.new) for each in changes if each.column == "Company"] == [("2", "Fen Ltd")]
