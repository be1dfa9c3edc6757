"""Decisions that contradict each other are suspended until a person answers."""

import shutil

import pytest

from steward.workspace import Workspace
from steward.workspace.exchange import DISAGREE, Share
from steward.workspace.review import LockClashError
from tests.linked import Linked
from tests.team import PEOPLE, Team, bytes_of, queue_of

SAME, DIFFERENT = "The same person: crm:1 and crm:2.", "Different people: crm:1 | crm:2."
FIRMS = """
    id,company,website,city
    a,Tarn Tools,tarn.example,Leeds
    b,Tarn Timber,tarn.example,York
    c,Quarrel Glass,quarrel.example,Hull
"""


@pytest.fixture
def team(desk):
    desk.load(PEOPLE)
    with Team(desk) as team:
        yield team


@pytest.fixture
def two(team):
    return team.give("Robin", "crm:1", "crm:4"), team.give("Sam", "crm:1", "crm:4")


def test_both_answers_are_suspended_until_a_person_answers(team, two):
    robin, sam = two
    robin.review.merge(["crm:1", "crm:2"], note="One voice")
    sam.review.reject(["crm:1", "crm:2"], note="Twins")
    for each in two:
        each.review.merge(["crm:4", "crm:5"])
    assert team.take(sam, robin).clashes == 1
    team.ws.match(refit=True)
    assert team.desk.groups() == {"1", "2", "3", "4+5", "6", "7"} and queue_of(team.ws) == {"1+2", "6+7"}
    assert team.says("crm:1") == {"Robin": SAME, "Sam": DIFFERENT}
    assert {each.note for each in team.ws.exchange.clashes(["crm:2"])[0].answers} == {"One voice", "Twins"}
    assert team.ws.review.queue.reasons()[DISAGREE] == team.ws.exchange.plan("Kim").clashing == 1
    assert not team.ws.review.bulk.preview([1], accept=True).answered
    assert [(each.item, each.agree) for each in team.ws.exchange.answers()] == [(1, False), (4, True)]
    team.ws.review.approve(["crm:1"])
    team.ws.review.postpone("crm:1")
    assert team.ws.exchange.clashing_items() == [1]
    team.ws.review.merge(["crm:1", "crm:2"])
    assert team.together("crm:1", "crm:2") and team.ws.exchange.clashing_items() == []
    assert {to: each.is_overturned for to, each in team.ws.exchange.answers()[0].answers.items()} == {
        "Robin": False,
        "Sam": True,
    }
    team.ws.history.undo()
    assert team.says("crm:1") == {"Robin": SAME, "Sam": DIFFERENT}
    sam.history.undo(sam.exchange.label.action + 1)
    team.take(sam)
    assert team.ws.exchange.clashing_items() == []


def test_only_the_contradicted_item_of_a_bulk_answer_is_suspended(team):
    robin = team.give("Robin")
    robin.review.reject(["crm:1", "crm:2"])
    ids = team.ws.exchange.holders(None)
    team.ws.review.bulk.decide(team.ws.review.bulk.preview(list(ids), accept=False))
    robin.review.merge(["crm:4", "crm:5"])
    team.take(robin)
    assert queue_of(team.ws) == {"4+5"} and team.says("crm:4").keys() == {"Robin", "tester"}


def test_a_contradiction_through_a_third_record_is_found(team, two):
    robin, _ = two
    team.ws.review.merge(["crm:2", "crm:3"])
    team.ws.review.reject(["crm:1", "crm:6"])
    team.ws.review.merge(["crm:3", "crm:6"])
    robin.review.merge(["crm:1", "crm:2"])
    team.take(robin)
    assert not team.together("crm:1", "crm:2") and team.says("crm:1").keys() == {"Robin", "tester"}
    view = team.ws.browse.review_item(1)
    team.ws.review.reject([each.entity.id for each in view.entities])
    assert team.ws.exchange.clashing_items() == [] and team.ws.entities.check() == []


def test_two_merges_never_overturn_an_earlier_no_between_them(desk):
    desk.load(PEOPLE.replace("3,Cleo,Sayle,,", "3,Mika,Okell,2001-04-09,4 Tern Row"))
    with Team(desk) as team:
        robin, sam = team.give("Robin", "crm:1"), team.give("Sam", "crm:1")
        robin.review.merge(["crm:1", "crm:2"])
        sam.review.merge(["crm:2", "crm:3"])
        team.ws.review.reject(["crm:1", "crm:3"])
        team.take(robin, sam)
        assert {"1", "2", "3"} <= desk.groups() and team.says("crm:2").keys() == {"Robin", "Sam", "tester"}


def test_changing_ones_own_mind_or_an_answer_that_one_has_seen_is_no_clash(team, two):
    robin, sam = two
    robin.review.reject(["crm:1", "crm:2"])
    robin.review.merge(["crm:1", "crm:2"])
    sam.review.merge(["crm:1", "crm:2"])
    assert team.take(robin, sam).clashes == 0
    team.ws.review.split([["crm:1"], ["crm:2"]])
    assert team.ws.exchange.clashing_items() == [] and not team.together("crm:1", "crm:2")


def test_two_copies_of_one_hand_out_can_disagree(team):
    robin = team.give("Robin")
    with Workspace.open(shutil.copy(robin.path, team.desk.folder / "copy.steward"), "Sam") as sam:
        robin.review.reject(["crm:1", "crm:2"])
        sam.review.merge(["crm:4", "crm:5"])
        sam.review.merge(["crm:1", "crm:2"])
        team.take(robin, sam)
    assert team.says("crm:1") == {"Robin": DIFFERENT, "Sam": SAME} and team.together("crm:4", "crm:5")


def test_clashing_locks_are_suspended_and_equal_ones_are_not(team):
    team.ws.review.locks.edit("crm:1", "title", "Before")
    robin, sam = team.give("Robin", "crm:1"), team.give("Sam", "crm:1")
    for each, title, anchor in ((robin, "Pilot", "crm:1"), (sam, "Cook", "crm:2")):
        each.review.merge(["crm:1", "crm:2"])
        each.review.locks.edit(anchor, "title", "First try")
        each.review.locks.edit(anchor, "title", title)
        each.review.locks.edit(anchor, "city", "Tarn")
    team.take(robin, sam)
    assert [team.desk.golden("crm:1")[each] for each in ("title", "city")] == ["Before", "Tarn"]
    assert team.says("crm:1") == {"Robin": "Title is “Pilot”.", "Sam": "Title is “Cook”."}
    team.ws.review.locks.edit("crm:1", "title", "Cook")
    assert team.says("crm:1") == {} and team.desk.golden("crm:1")["title"] == "Cook" and team.together("crm:1", "crm:2")
    team.ws.review.locks.unlock("crm:1", "title")
    assert [each.field for each in team.desk.entity("crm:1").locks] == ["city", "city"]


def test_two_choices_of_survivor_clash(team, two):
    for each, ref in zip(two, ("crm:1", "crm:2"), strict=True):
        each.review.merge(["crm:1", "crm:2"])
        each.review.locks.choose_survivor(ref)
    team.take(*two)
    assert not team.desk.entity("crm:1").choices and team.says("crm:1")["Sam"] == "The survivor in crm is “crm:2”."


def test_a_merge_never_chooses_between_locks_that_its_author_did_not_see(team, two):
    robin, sam = two
    robin.review.merge(["crm:1", "crm:2"])
    sam.review.locks.edit("crm:1", "title", "Pilot")
    sam.review.locks.edit("crm:2", "title", "Cook")
    team.take(robin, sam)
    assert not team.together("crm:1", "crm:2")
    with pytest.raises(LockClashError):
        team.ws.review.merge(["crm:1", "crm:2"])
    team.ws.review.merge(["crm:1", "crm:2"], keep={"title": "Pilot"})
    assert team.says("crm:1") == {} and team.desk.golden("crm:2")["title"] == "Pilot"


def test_erasing_one_side_ends_a_clash_and_leaves_nothing_of_them(team, two):
    robin, sam = two
    robin.review.merge(["crm:1", "crm:2"], note="Mira confirmed it")
    robin.review.locks.edit("crm:1", "title", "Falconer")
    sam.review.reject(["crm:1", "crm:2"])
    sam.review.locks.edit("crm:1", "title", "Hawker")
    team.take(robin, sam)
    team.ws.privacy.erase("crm:1")
    assert team.ws.entities.check() == [] and team.ws.exchange.clashing_items() == []
    assert [each for each in (b"mira", b"falconer", b"hawker") if each in bytes_of(team.ws.path)] == []
    assert team.take(robin, sam).is_empty


@pytest.fixture
def asked(team):
    team.desk.load(FIRMS, "firms", kind="company")
    team.desk.load("id,first_name,last_name,email\n1,Ida,Renwick,ida@tarn.example", "fair")
    question = Linked(team.desk).links.question(Linked(team.desk).id("fair:1"))
    assert len(question.candidates) == 2
    made = team.ws.exchange.hand_out_all(
        [Share(to, (), (question.entity,)) for to in ("Robin", "Sam")], team.desk.folder
    )
    return question, *(team.enter_context(Workspace.open(each.path)) for each in made)


def test_a_question_about_a_link_goes_out_with_its_candidates(team, asked):
    question, robin, sam = asked
    links = team.ws.entities.links
    assert robin.entities.links.questions() == [question] and b"quarrel" not in bytes_of(robin.path)
    assert (links.question_ids(), links.question_ids(holder="Sam"), links.held_questions()) == (
        [],
        [question.entity],
        1,
    )
    robin.review.links.unlink("fair:1", "firms:b")
    assert [len(each.candidates) for each in robin.entities.links.questions()] == [1]
    for each in (robin, sam):
        each.review.links.link("fair:1", "firms:a")
        assert each.entities.links.questions() == [] and each.entities.check() == []
    assert team.take(robin, sam).counts == {"links": 1}
    assert Linked(team.desk).state("fair:1") == ("a", set(), set()) and team.ws.exchange.answers()[0].agree


def test_erasing_someone_in_a_hand_out_ends_their_question(asked):
    _, robin, sam = asked
    robin.privacy.erase("fair:1")
    sam.privacy.erase("firms:b")
    assert robin.entities.links.questions() == [] and b"renwick" not in bytes_of(robin.path)
    assert robin.entities.check() == sam.entities.check() == [] and b"timber" not in bytes_of(sam.path)


def test_clashing_links_are_suspended(team, asked):
    _, robin, sam = asked
    robin.review.links.link("fair:1", "firms:a")
    sam.review.links.link("fair:1", "firms:b")
    team.take(robin, sam)
    assert Linked(team.desk).state("fair:1") == (None, set(), {"a", "b"})
    assert team.says("fair:1")["Sam"] == "Ida Renwick is linked to Tarn Timber (firms:b)."
    team.ws.review.links.link("fair:1", "firms:b")
    assert Linked(team.desk).state("fair:1") == ("b", set(), set()) and team.says("fair:1") == {}


def test_two_parents_that_would_make_a_cycle_are_suspended(team, asked):
    _, robin, sam = asked
    robin.review.links.link("firms:a", "firms:b")
    sam.review.links.link("firms:b", "firms:a")
    team.take(robin, sam)
    firms = team.ws.of_kind("company")
    assert team.ws.entities.links.parents() == {} and firms.exchange.clashing_items()
    firms.review.links.link("firms:b", "firms:a")
    assert Linked(team.desk).state("firms:b")[0] == "a" and firms.exchange.clashing_items() == []
