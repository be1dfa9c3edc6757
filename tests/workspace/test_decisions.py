import pytest

from steward.support.errors import StewardError
from steward.workspace import Workspace
from steward.workspace.core import StaleError
from steward.workspace.history import ReasonNeededError
from steward.workspace.review import LockClashError
from tests.desk import write_csv

HEADER = "id,first_name,last_name,email,title,updated_at,opted_out"
ROWS = [
    "1,Ida,Renwick,ida@tarn.example,Buyer,2026-01-01,",
    "2,Ida,Renwick,ida@tarn.example,Head of Buying,2026-02-01,",
    "3,Sam,Ferrowby,,Analyst,2026-01-01,",
    "4,Sam,Ferrowby,,Analyst,2026-03-01,Yes",
    "5,Lars,Okonma,lars@weir.example,Chef,2026-01-01,",
]


def week(*more, replacing=("", "")):
    return "\n".join([HEADER, *ROWS, *more]).replace(*replacing)


@pytest.fixture
def desk(desk):
    desk.load(week())
    assert (desk.groups(), desk.questions()) == ({"1+2", "3", "4", "5"}, {"3+4"})
    yield desk
    assert desk.ws.entities.check() == []


def rerun(desk, text):
    desk.load(text)
    desk.ws.match(refit=True)
    desk.reopen()


def test_statuses(desk):
    desk.load(week("6,Nia,Vale,nia@weir.example,,,"), match=False)
    assert [row["status"] for row in desk.export("crosswalk")] == [
        "auto",
        "auto",
        "review",
        "review",
        "single",
        "unmatched",
    ]


def test_an_accepted_cluster_stays_together_whatever_its_records_become(desk):
    desk.ws.review.merge(["crm:3", "crm:4"])
    before = desk.entity("crm:4").id
    rerun(desk, week(replacing=("4,Sam,Ferrowby,", "4,Sam,Tolland,st@weir.example")))
    assert "3+4" in desk.groups() and not desk.questions() and desk.entity("crm:4").id == before


def test_a_rejected_question_never_returns_and_confirms_nothing(desk):
    desk.ws.review.reject(["crm:3", "crm:4"])
    rerun(desk, week(replacing=("Ferrowby,", "Ferrowby,sam@tarn.example")))
    assert {"3", "4"} <= desk.groups() and not desk.questions()
    assert desk.entity("crm:3").status == "single"


def test_a_record_like_both_sides_of_a_split_bridges_nothing(desk):
    desk.ws.review.split([["crm:1"], ["crm:2"]])
    rerun(desk, week("6,Ida,Renwick,ida@tarn.example,,,"))
    assert {"1", "2", "6"} <= desk.groups()
    (question,) = desk.questions() - {"3+4"}
    assert question in ("1+6", "2+6")
    assert [desk.entity(f"crm:{n}").status for n in (1, 2, 6)] == ["approved", "approved", "review"]


def test_a_later_decision_supersedes_an_earlier_one_until_it_is_undone(desk):
    split = desk.ws.review.split([["crm:1"], ["crm:2"]])
    merge = desk.ws.review.merge(["crm:1", "crm:2"])
    assert f"replaces action {split.action}" in merge.message and "1+2" in desk.groups()
    desk.ws.history.undo()
    assert {"1", "2"} <= desk.groups()


def test_the_oldest_id_survives_and_a_retired_one_returns(desk):
    old, young = desk.entity("crm:1").id, desk.entity("crm:5").id
    desk.ws.review.merge([young, old])
    assert desk.entity(young).id == old
    desk.ws.review.split([["crm:5"]])
    assert (desk.entity("crm:2").id, desk.entity("crm:5").id) == (old, young)


def test_undo_and_redo_work_after_a_restart_and_on_any_one_action(desk):
    first = desk.ws.review.merge(["crm:3", "crm:4"])
    desk.ws.review.locks.edit("crm:5", "title", "Head Chef")
    desk.reopen()
    desk.ws.history.undo(first.action)
    assert desk.questions() == {"3+4"} and desk.golden("crm:5")["title"] == "Head Chef"
    desk.reopen()
    desk.ws.history.redo()
    assert "3+4" in desk.groups()
    with pytest.raises(StewardError, match="nothing to redo"):
        desk.ws.history.redo()


def test_a_lock_outlasts_newer_values_until_it_is_unlocked(desk):
    desk.ws.review.locks.edit("crm:1", "title", "Chief Buyer")
    desk.ws.review.locks.edit("crm:1", "email", "")
    rerun(desk, week(replacing=("Head of Buying,2026-02", "Director,2026-09")))
    assert (desk.golden("crm:2")["title"], desk.golden("crm:2")["email"]) == ("Chief Buyer", "")
    assert "other_emails" not in desk.golden("crm:2")
    desk.ws.review.locks.unlock("crm:2", "title")
    assert desk.golden("crm:2")["title"] == "Director"


def test_a_lock_follows_its_record_through_a_split(desk):
    desk.ws.review.locks.edit("crm:2", "title", "Chief Buyer")
    desk.ws.review.split([["crm:1"], ["crm:2"]])
    assert [desk.golden(f"crm:{n}")["title"] for n in (1, 2)] == ["Buyer", "Chief Buyer"]


def test_the_matcher_never_separates_a_locked_entity(desk):
    desk.ws.review.locks.edit("crm:1", "title", "Chief Buyer")
    rerun(desk, week(replacing=("2,Ida,Renwick,ida@tarn.example", "2,Ida,Moss,moss@weir.example")))
    assert "1+2" in desk.groups()


def test_undoing_a_merge_parts_it_even_after_an_edit(desk):
    merge = desk.ws.review.merge(["crm:1", "crm:5"])
    desk.ws.review.locks.edit("crm:5", "title", "Owner")
    desk.ws.history.undo(merge.action)
    assert {"1+2", "5"} <= desk.groups() and desk.golden("crm:5")["title"] == "Owner"


def test_clashing_locks_stop_the_matcher_and_ask_a_person(desk):
    desk.ws.review.locks.edit("crm:3", "title", "Lead")
    desk.ws.review.locks.edit("crm:4", "title", "Chief")
    rerun(desk, week(replacing=("Ferrowby,", "Ferrowby,sam@tarn.example")))
    assert desk.ws.browse.review_item("crm:3").item.reason == "locked values clash"
    with pytest.raises(LockClashError):
        desk.ws.review.merge(["crm:3", "crm:4"])
    desk.ws.review.merge(["crm:3", "crm:4"], keep={"title": "Lead"})
    assert desk.golden("crm:4")["title"] == "Lead"


def test_approval_lapses_when_sources_change_but_not_for_the_stewards_own_edit(desk):
    def approved():
        return [row["first_name"] for row in desk.export("golden", approved=True)]

    desk.ws.review.approve(["crm:1", "crm:5"])
    desk.ws.review.locks.edit("crm:5", "title", "Head Chef")
    rerun(desk, week())
    assert approved() == ["Ida", "Lars"]
    rerun(desk, week("6,Ida,Renwick,ida@tarn.example,,,"))
    assert "1+2+6" in desk.groups() and approved() == ["Lars"]
    rerun(desk, week(replacing=("lars@weir", "lars@tarn")))
    assert approved() == []


def test_two_approved_entities_are_never_merged_unseen(desk):
    desk.ws.review.approve(["crm:3", "crm:4"])
    rerun(desk, week(replacing=("Ferrowby,", "Ferrowby,sam@tarn.example")))
    assert {"3", "4"} <= desk.groups() and desk.questions() == {"3+4"}


def test_later_sends_an_item_to_the_end(desk):
    desk.load(week("6,Una,Brightwell,,,,", "7,Una,Brightwell,,,,"))
    first, second = desk.ws.review.queue.ids()
    desk.ws.review.postpone(first)
    desk.ws.match(refit=True)
    assert desk.ws.review.queue.ids() == [second, first]


def test_an_opt_out_cannot_be_edited_unlocked_or_imported_away(desk):
    assert desk.ws.browse.review_item("crm:3").consequences == [
        "Record 2 opted out. A merge extends that to the other records."
    ]
    desk.ws.review.merge(["crm:3", "crm:4"])
    for attempt in (
        lambda: desk.ws.review.locks.edit("crm:3", "opted_out", "No"),
        lambda: desk.ws.review.locks.edit("crm:3", "opted_out", ""),
        lambda: desk.ws.review.locks.unlock("crm:3", "opted_out"),
    ):
        with pytest.raises(StewardError):
            attempt()
    rerun(desk, week(replacing=("2026-03-01,Yes", "2026-09-01,No")))
    assert desk.golden("crm:3")["opted_out"] == "Yes"


def test_an_opt_out_set_by_hand_survives_a_split_and_needs_a_reason_to_undo(desk):
    edit = desk.ws.review.locks.edit("crm:1", "opted_out", "yes")
    desk.ws.review.split([["crm:1"], ["crm:2"]])
    assert desk.entity("crm:1").opted_out and desk.entity("crm:2").opted_out
    with pytest.raises(ReasonNeededError):
        desk.ws.history.undo(edit.action)
    desk.ws.history.undo(edit.action, "Wrong person")
    assert not desk.entity("crm:1").opted_out and desk.ws.history.actions(1)[0].note == "Wrong person"


def test_a_decision_on_a_stale_view_saves_nothing(desk):
    view = desk.ws.browse.review_item("crm:3")
    with Workspace.open(desk.ws.path) as other:
        other.review.merge(["crm:4", "crm:5"])
    with pytest.raises(StaleError):
        desk.ws.review.merge(["crm:3", "crm:4"], seen=view.seen)
    assert {"3", "4+5"} <= desk.groups()


def answer(desk, *answers, what="review-sheet"):
    rows = [row | {"answer": each} for row, each in zip(desk.export(what), answers, strict=True)]
    return write_csv(desk.folder / "answers.csv", rows)


def test_a_sheet_is_one_action_and_never_overrides_a_newer_decision(desk):
    sheet = answer(desk, "a", " A")
    assert desk.ws.review.sheets.apply(sheet).applied == 1 and "3+4" in desk.groups()
    desk.ws.history.undo()
    desk.ws.review.reject(["crm:3", "crm:4"])
    assert "decided or regrouped" in desk.ws.review.sheets.apply(sheet).skipped["1"] and "3" in desk.groups()


@pytest.mark.parametrize("answers", [("B", "b"), ("1", "1"), ("Group 2", "group 2"), ("P0545",) * 2, ("same", "Same")])
def test_a_shared_group_name_merges(desk, answers):
    assert desk.ws.review.sheets.apply(answer(desk, *answers)).merged == 1


@pytest.mark.parametrize(
    "answers",
    [
        *(("", ""), ("No", "no"), ("yes", ""), ("yes", "same"), ("A", "ask her"), ("unsure", "maybe")),
        *(
            (each, each)
            for each in ("?", "n", "0", "keep both", "ask Kim", "check", "fragen", "same?", "A?", "3.4.26", "待定")
        ),
    ],
)
def test_unclear_answers_leave_an_item_open(desk, answers):
    assert desk.ws.review.sheets.apply(answer(desk, *answers)).applied == 0
    assert desk.questions() == {"3+4"}


def test_a_spot_check_counts_right_and_wrong_merges(sample):
    sample.ws.review.spot_checks.draw(20, seed=1)
    wrong, *right = sample.ws.review.spot_checks.latest().open
    assert {sample.entity(members[0]).status for members in right} == {"auto"}
    sample.ws.review.split([wrong[:1]])
    sample.ws.review.sheets.apply(answer(sample, *["A"] * sum(map(len, right)), what="spot-check"))
    result = sample.ws.review.spot_checks.latest()
    assert (result.right, result.wrong, result.open) == (19, 1, [])
    assert result.interval == pytest.approx((0.764, 0.991), abs=0.001)


def test_why_says_where_two_records_stand(desk):
    def outcome(one, other):
        return desk.ws.matcher.explainer.why(f"crm:{one}", f"crm:{other}").outcome

    assert outcome(1, 2) == "Merged by the step “Learned model”."
    assert outcome(3, 4).startswith("Waiting for review")
    assert outcome(1, 5).startswith("Never compared")
    desk.load(week("6,Lars,Tove,lt@gorse.example,Pilot,,", "7,Kim,Tove,kim@fen.example,Vet,,"), match=False)
    assert "has not weighed this yet" in outcome(6, 7)
    desk.ws.match()
    assert outcome(6, 7).startswith("Not matched: the evidence is too weak")
    desk.ws.review.reject(["crm:3", "crm:4"])
    assert outcome(3, 4).startswith("Kept apart by tester")
