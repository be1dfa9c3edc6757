"""The default rule where it needs a workspace, and what counts as a change since approval."""

import pytest

from steward.golden import approval
from tests.desk import Desk

HEAD = "id,first_name,last_name,email,phone,company,updated_at"
DEE = "1,Dee,Lorne,dee@fen.example,415-555-0142,Fen,2024-01-05\n2,Dee,Lorne,dee@fen.example,212-555-0100,Fen,2026-01-05"
COLLEAGUES = [
    f"{n},{name},{name[:3].lower()}@fen.example,212-555-0100,Fen,2026-01-05"
    for n, name in enumerate(("Hal,Moxon", "Ivy,Noakes", "Kit,Arden"), 3)
]


def exported(desk, ref):
    (row,) = (each for each in desk.export("golden", pending="apart") if each["entity_id"] == desk.entity(ref).id)
    return row


@pytest.mark.parametrize("colleagues", [1, 3])
def test_an_own_number_beats_one_that_others_have(desk, colleagues):
    desk.load("\n".join([HEAD, DEE, *COLLEAGUES[:colleagues]]))
    assert desk.entity("crm:1").golden["phone"][:2] == ("415-555-0142", "not a shared number")
    assert (exported(desk, "crm:1")["phone"], exported(desk, "crm:1")["other_phones"]) == (
        "415-555-0142",
        "212-555-0100",
    )
    desk.ws.review.approve(["crm:1"])
    assert not desk.entity("crm:1").changed_since_approval
    desk.use('[matching]\ntrusted_values = { phone = ["+12125550100"] }')
    assert desk.golden("crm:1")["phone"] == "212-555-0100"


@pytest.mark.parametrize("rules", ['fields.company.rule = "longest"', "default.standardise = true"])
def test_an_own_number_is_exported_under_other_rules_too(desk, rules):
    desk.load("\n".join([HEAD, DEE, COLLEAGUES[0]]))
    desk.use(f"[survivorship]\n{rules}")
    assert exported(desk, "crm:1")["phone"].endswith("0142")


def test_an_unmerged_duplicate_does_not_make_a_number_shared(desk):
    desk.load(f"{HEAD}\n{DEE}\n3,D.,Lorne,,212-555-0100,,2026-01-05")
    desk.ws.review.split([["crm:1", "crm:2"], ["crm:3"]])
    assert desk.golden("crm:1")["phone"] == "212-555-0100"


def test_a_companys_inbox_is_its_own(tmp_path):
    with Desk(tmp_path, kind="company") as desk:
        desk.load("id,company,email,updated_at\n1,Fen,dee@fen.example,2024-01-05\n2,Fen,info@fen.example,2026-01-05")
        desk.ws.review.merge(["crm:1", "crm:2"])
        assert desk.golden("crm:1")["email"] == "info@fen.example"


@pytest.mark.parametrize(
    ("given", "whole", "parts"),
    [
        ("Mary Ann,Lloyd Webb", "Mary Ann Lloyd Webb", ("Mary Ann", "", "Lloyd Webb")),
        ("Mary Ann,Lloyd Webb", "Mary Ann Vance", ("Mary Ann", "", "Vance")),
        ("Mary,Lloyd", "Mary Ann Lloyd", ("Mary", "Ann", "Lloyd")),
        ("Mary,Lloyd", "Mary Lloyd Webb", ("Mary", "", "Lloyd Webb")),
        ("Wei,Zhang", "Zhang Wei", ("Wei", "", "Zhang")),
    ],
)
def test_given_parts_beat_a_guessed_split(desk, given, whole, parts):
    desk.load(f"id,first_name,last_name,email,updated_at\n1,{given},m@zinc.example,2024-01-05")
    desk.load(f"id,name,email,updated_at\n1,{whole},m@zinc.example,2026-01-05", "event")
    desk.ws.review.merge(["crm:1", "event:1"])
    assert tuple(exported(desk, "crm:1")[name] for name in ("first_name", "middle_name", "last_name")) == parts


def test_formatting_alone_withdraws_no_approval(desk):
    head = "id,first_name,last_name,email,phone,country,linkedin_url,date_of_birth,website"
    row = "1,DEE,lorne,Dee@Fen.example,020 7946 0018,United Kingdom,linkedin.com/in/dee/,2 June 1984,www.fen.example/a"
    desk.load(f"{head}\n{row}")
    desk.ws.review.approve(["crm:1"])
    desk.use("[survivorship]\ndefault = { standardise = true }")
    assert desk.golden("crm:1")["phone"] == "+442079460018" and len(desk.export("golden", approved=True)) == 1
    desk.use("")
    desk.load(f"{head}\n{row.replace('DEE', 'Dee').replace('020 ', '+44 20 ')}")
    assert not desk.entity("crm:1").changed_since_approval
    desk.load(f"{head}\n{row.replace('0018', '0019')}")
    assert desk.entity("crm:1").changed_fields == ["phone"]


def test_an_approval_of_values_as_written_survives_formatting_but_not_another_value(desk, monkeypatch):
    rows = "1,Dee,Lorne,dee@fen.example,415-555-0142,Fen,2024-01-05\n2,DEE,LORNE,dee@fen.example,,Fen,2026-01-05"
    rows += "\n3,Kevin,Okell,ko@tarn.example,,Tarn,2024-01-05\n4,Kvein,Okell,ko@tarn.example,,Tarn,2026-01-05"
    desk.load(f"{HEAD}\n{rows}")
    desk.load("id,name\n1,Ivy Noakes", "event")  # so that everyone has a full name
    desk.use('[survivorship]\ndefault = { rule = "newest" }')
    with monkeypatch.context() as as_in_format_1:
        as_in_format_1.setattr(approval, "_unformatted", lambda field, offer: offer.value)
        desk.ws.review.merge(["crm:1", "crm:2"])
        desk.ws.review.merge(["crm:3", "crm:4"])
    desk.use("[survivorship]\nfields.phone = { standardise = true }")
    (changed,) = desk.ws.review.reapproval.changed()
    assert changed.values == (("First name", "Kvein", "Kevin", "not a typo"),)


def test_changed_values_are_approved_in_bulk_but_not_a_newcomer_or_what_was_not_shown(desk):
    people = "1,Dee,Lorne,dee@fen.example,,{},2026-01-05\n2,Hal,Moxon,hal@fen.example,,{},2026-01-05"
    people += "\n3,Ivy,Noakes,ivy@fen.example,,Fen,2026-01-05"
    desk.load(f"{HEAD}\n{people.format('Fen', 'Fen')}")
    desk.ws.review.approve(["crm:1", "crm:2", "crm:3"])
    desk.load(f"{HEAD}\n{people.format('Tarn', 'Tarn')}\n4,Ivy,Noakes,ivy@fen.example,,Fen,2026-01-05")
    shown = desk.ws.review.reapproval.changed()
    assert [each.has_other_members for each in shown] == [False, False, True]
    assert shown[0].values[0][:3] == ("Company", "Fen", "Tarn")
    desk.load(f"{HEAD}\n{people.format('Tarn', 'Norvik')}\n4,Ivy,Noakes,ivy@fen.example,,Fen,2026-01-05")
    outcome = desk.ws.review.reapproval.approve(shown)
    assert outcome.message == "Approved the changed values of 1 person. Skipped 2, to be looked at one by one."
    assert [each.label for each in desk.ws.review.reapproval.changed()] == ["Hal Moxon", "Ivy Noakes"]
    desk.ws.history.undo(outcome.action)
    assert len(desk.ws.review.reapproval.changed()) == 3 and desk.ws.entities.check() == []


@pytest.mark.parametrize(("header", "said"), [("IsConverted", "true"), ("IsDeleted", "true"), ("MasterRecordId", "2")])
def test_a_record_that_its_crm_did_away_with_only_fills_gaps_however_new_its_date(desk, header, said):
    old, new = (
        "1,Ida,Okell,ida@old.example,415-555-0142,Oldco,2026-05-02",
        "2,Ida,Renwick,ida@tarn.example,,Tarn,2026-05-01",
    )
    desk.load(f"{HEAD},{header}\n{old},{said}\n{new},")
    desk.ws.review.merge(["crm:1", "crm:2"])
    row = exported(desk, "crm:1")
    assert [row[name] for name in ("last_name", "email", "company", "phone")] == [
        "Renwick",
        "ida@tarn.example",
        "Tarn",
        "415-555-0142",
    ]
    assert desk.entity("crm:1").golden["last_name"][:2] == ("Renwick", "still in its source")
