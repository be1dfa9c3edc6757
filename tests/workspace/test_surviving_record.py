"""A steward's choice of the record that survives."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from steward.support.errors import StewardError
from steward.workspace.backups import restore
from steward.workspace.review import LockClashError
from tests.desk import Desk, refused

HEADER = "id,first_name,last_name,email,title,updated_at"
OLD = "C1,Ilse,Varga,ilse@orchard.example,Buyer,2021-01-05"
NEW = "C2,Ilse,Varga,ilse@orchard.example,Head of Buying,2024-03-09"
OTHER = "C3,Tomas,Brandt,tomas@quay.example,Pilot,2022-02-02"


def table(*rows):
    return "\n".join([HEADER, *rows])


def plan(desk):
    return {(row["source_system"], row["survivor_id"], row["duplicate_id"]) for row in desk.export("merge-plan")}


@pytest.fixture
def merged(desk):
    desk.load(table(OLD, NEW, OTHER))
    assert plan(desk) == {("crm", "C2", "C1")}
    return desk


@pytest.fixture
def asked(desk):
    """Two records that wait in one review item."""
    desk.load(
        table("C1,Ilse,Varga,ilse@orchard.example,,2021-01-05", "C2,Greta,Varga,ilse@orchard.example,,2024-03-09")
    )
    assert desk.questions() == {"C1+C2"}
    return desk


def test_the_merge_plan_and_the_master_obey_a_choice(merged):
    outcome = merged.ws.review.locks.choose_survivor("crm:C1", note="has the history")
    survivor = merged.entity("crm:C2").survivor
    assert outcome.message == "Chose crm:C1 to survive for Ilse Varga."
    assert (survivor.record.ref, survivor.why, survivor.lock.note) == ("crm:C1", "chosen", "has the history")
    assert plan(merged) == {("crm", "C1", "C2")}
    assert [(row["id"], row["title"]) for row in merged.export("crm-updates")] == [("C1", "Head of Buying")]
    assert merged.ws.entities.check() == []


def test_a_choice_can_be_undone_redone_and_released(merged):
    merged.ws.review.locks.choose_survivor("crm:C1")
    merged.ws.history.undo()
    assert plan(merged) == {("crm", "C2", "C1")}
    merged.ws.history.redo()
    assert plan(merged) == {("crm", "C1", "C2")}
    merged.ws.review.locks.release_survivor("crm:C2")
    assert plan(merged) == {("crm", "C2", "C1")}
    with pytest.raises(StewardError, match="No record in crm was chosen"):
        merged.ws.review.locks.release_survivor("crm:C2")


def test_a_choice_is_never_a_column_or_a_locked_value(merged):
    before = list(merged.ws.fields()), merged.export("golden")
    merged.ws.review.locks.choose_survivor("crm:C1")
    assert (list(merged.ws.fields()), merged.export("golden")) == before
    assert not merged.entity("crm:C1").locks
    assert not merged.entity("crm:C1").typed


def test_choosing_again_in_a_review_item_replaces_the_first_choice(asked):
    asked.ws.review.locks.choose_survivor("crm:C2")
    assert "in place of crm:C2" in asked.ws.review.locks.choose_survivor("crm:C1").message
    assert asked.questions() == {"C1+C2"}
    asked.ws.review.merge(["crm:C1", "crm:C2"])
    assert plan(asked) == {("crm", "C1", "C2")}


def test_merging_two_choices_asks_which_and_a_split_brings_the_other_back(merged):
    review = merged.ws.review
    review.locks.choose_survivor("crm:C1")
    review.locks.choose_survivor("crm:C3")
    with refused(LockClashError, "“crm:C1” and “crm:C3”.*--keep"):
        review.merge(["crm:C1", "crm:C3"])
    review.merge(["crm:C1", "crm:C3"], {"survivor in crm": "crm:C1"})
    assert plan(merged) == {("crm", "C1", "C2"), ("crm", "C1", "C3")}
    review.split([["crm:C1"], ["crm:C2", "crm:C3"]], {"survivor in crm": "crm:C3"})
    assert plan(merged) == {("crm", "C3", "C2")}


def test_the_matcher_leaves_two_chosen_records_of_one_source_to_a_person(desk):
    desk.load(table(OLD, NEW), match=False)
    desk.ws.review.locks.choose_survivor("crm:C1")
    desk.ws.review.locks.choose_survivor("crm:C2")
    desk.ws.match()
    assert (desk.groups(), desk.questions()) == ({"C1", "C2"}, {"C1+C2"})
    assert desk.ws.entities.check() == []


def test_each_source_has_its_own_choice_and_the_latest_is_the_master(merged):
    merged.ws.review.locks.choose_survivor("crm:C1")
    merged.load(table(OLD.replace("C1", "M1"), NEW.replace("C2", "M2")), "mailer", match=False)
    merged.ws.review.locks.choose_survivor("mailer:M1")
    merged.ws.match()
    assert plan(merged) == {("crm", "C1", "C2"), ("mailer", "M1", "M2")}
    assert merged.entity("crm:C1").master.ref == "mailer:M1"


def test_a_lead_and_a_contact_are_chosen_apart(desk):
    ids = ["003000000000001", "003000000000002", "00Q000000000001", "00Q000000000002"]
    desk.load(table(*(row.replace(row[:2], each) for each, row in zip(ids, [OLD, NEW] * 2, strict=True))))
    desk.ws.review.locks.choose_survivor(f"crm:{ids[0]}")
    desk.ws.review.locks.choose_survivor(f"crm:{ids[2]}")
    assert {row["survivor_id"][:15] for row in desk.export("merge-plan")} == {ids[0], ids[2]}


def test_a_chosen_record_gives_the_values_that_come_from_the_best_record(merged):
    merged.use('[survivorship.fields]\ntitle = { rule = "best_record" }')
    merged.ws.review.approve(["crm:C1"])
    merged.ws.review.locks.choose_survivor("crm:C1")
    assert merged.golden("crm:C1")["title"] == merged.export("golden")[0]["title"] == "Buyer"
    assert not merged.entity("crm:C1").changed_since_approval
    assert merged.ws.entities.check() == []


def test_a_choice_outlasts_a_new_version_and_a_newer_duplicate(merged):
    merged.ws.review.locks.choose_survivor("crm:C1")
    merged.load(
        table(OLD.replace("Buyer", "Senior Buyer"), NEW, OTHER, NEW.replace("C2", "C4").replace("2024", "2025"))
    )
    merged.reopen()
    assert plan(merged) == {("crm", "C1", "C2"), ("crm", "C1", "C4")}


def test_no_rule_change_parts_a_chosen_record_from_its_duplicates(merged):
    merged.ws.review.locks.choose_survivor("crm:C1")
    merged.use('[[matching.steps]]\ntype = "learned"\nthen = "review"')
    assert plan(merged) == {("crm", "C1", "C2")}


def test_a_choice_lapses_while_its_record_is_gone_from_the_source(merged):
    later = NEW.replace("C2", "C4").replace("2024", "2025")
    merged.ws.review.locks.choose_survivor("crm:C1")
    merged.load(table(NEW, OTHER, later), snapshot=True)
    assert plan(merged) == {("crm", "C4", "C2")}
    assert merged.entity("crm:C1").master.ref == "crm:C4"
    with pytest.raises(StewardError, match="no longer in crm"):
        merged.ws.review.locks.choose_survivor("crm:C1")
    merged.load(table(OLD, NEW, OTHER, later), snapshot=True)
    assert plan(merged) == {("crm", "C1", "C2"), ("crm", "C1", "C4")}


def test_a_record_that_its_crm_has_deleted_is_not_the_master_even_if_chosen(merged):
    merged.ws.review.locks.choose_survivor("crm:C2")
    merged.load(f"{HEADER},IsDeleted\n{OLD},false\n{NEW},true")
    survivor = merged.entity("crm:C1").survivor
    assert (survivor.record.ref, survivor.why, survivor.lock) == ("crm:C1", "still in its source", None)


def test_an_erasure_takes_the_choice_with_it(merged):
    merged.ws.review.locks.choose_survivor("crm:C1", note="Ilse asked for it")
    merged.ws.review.locks.choose_survivor("crm:C3")
    merged.ws.privacy.erase("crm:C1")
    assert merged.entity("crm:C3").survivor.lock
    assert merged.ws.entities.check() == []
    merged.reopen()
    assert b"Ilse" not in merged.ws.path.read_bytes()


def test_a_restore_brings_back_the_choice_of_its_day(merged):
    merged.ws.review.locks.choose_survivor("crm:C1")
    merged.ws.backups.save(backup := merged.folder / "monday.steward-backup")
    merged.ws.review.locks.choose_survivor("crm:C2")
    restore(merged.ws.path, backup)
    assert plan(merged) == {("crm", "C1", "C2")}
    assert merged.ws.entities.check() == []


def test_a_bulk_accept_skips_an_item_with_two_choices(asked):
    for each in ("crm:C1", "crm:C2"):
        asked.ws.review.locks.choose_survivor(each, among=[])
    preview = asked.ws.review.bulk.preview(asked.ws.review.queue.ids(), True)
    assert "lock" in preview.skips


def test_the_import_of_a_chosen_record_is_not_undone_under_the_choice(merged):
    merged.load(table(OLD.replace("C1", "M1")), "mailer")
    imported = merged.ws.history.next_undo().id
    merged.ws.review.locks.choose_survivor("mailer:M1")
    with pytest.raises(StewardError, match="Later actions depend on this import"):
        merged.ws.history.undo(imported)


REFS = st.sampled_from(["crm:C1", "crm:C2", "crm:C3", "crm:C4"])
STEPS = st.tuples(st.sampled_from(["choose", "choose", "release", "merge", "split", "undo", "match"]), REFS, REFS)


@settings(max_examples=20, deadline=None, derandomize=True)
@given(steps=st.lists(STEPS, min_size=4, max_size=10))
def test_after_any_decisions_the_latest_choice_survives_and_nothing_differs_from_a_rebuild(tmp_path_factory, steps):
    with Desk(tmp_path_factory.mktemp("choices")) as desk:
        desk.load(table(OLD, NEW, OTHER, OTHER.replace("C3", "C4")))
        ws = desk.ws
        ws.review.locks.choose_survivor("crm:C1")
        for step, one, other in steps:
            with suppress(StewardError):
                match step:
                    case "choose":
                        ws.review.locks.choose_survivor(one, [other])
                    case "release":
                        ws.review.locks.release_survivor(one)
                    case "merge":
                        ws.review.merge([one, other], {"survivor in crm": one})
                    case "split":
                        ws.review.split([[one]])
                    case "undo":
                        ws.history.undo()
                    case _:
                        ws.match(refit=True)
            assert ws.entities.check() == []
            for entity in (each for each in ws.entities.load_all() if each.choices):
                latest = max(entity.choices, key=lambda lock: lock.id)
                assert [each.record.id for each in entity.survivors] == [latest.record]
