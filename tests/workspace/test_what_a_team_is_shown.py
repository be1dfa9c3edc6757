"""What a hand-out and a clash say, where that could differ from the main workspace."""

import pytest

from steward.workspace import Workspace
from steward.workspace.exchange import Share
from tests.team import PEOPLE, Team, bytes_of

FIRMS = """
    Account ID,Account Name,Account Type,Website,City
    a,Tarn Timber,Customer,tarn.example,Leeds
    b,Tarn Timber,Prospect,tarn-timber.example,York
"""


@pytest.fixture
def team(desk):
    desk.load(PEOPLE)
    with Team(desk) as team:
        yield team


def test_cover_through_an_account_is_not_shown_as_their_own(team):
    team.desk.load(FIRMS, "firms")
    team.ws.review.links.link("crm:4", "firms:a")
    ours, theirs = (each.browse.review_item("crm:4") for each in (team.ws, team.give("Robin", "crm:4")))
    assert theirs.side_effects == ours.side_effects == []
    assert {(each.reason, each.tie) for each in theirs.entries} == {("customer", "works at Tarn Timber")}


def test_opposite_parents_are_named_and_are_no_agreement(team):
    team.desk.load(FIRMS, "firms")
    firms = team.ws.of_kind("company")
    robin, sam = (team.give(to, "firms:a") for to in ("Robin", "Sam"))
    robin.review.links.link("firms:a", "firms:b")
    sam.review.links.link("firms:b", "firms:a")
    team.take(robin, sam)
    assert [each.agree for each in team.ws.exchange.answers()] == [False]
    assert {each.says for clash in firms.exchange.clashes(["firms:a"]) for each in clash.answers} == {
        "The parent of Tarn Timber (firms:a) is Tarn Timber (firms:b).",
        "The parent of Tarn Timber (firms:b) is Tarn Timber (firms:a).",
    }


def test_a_reopened_clash_has_each_steward_once(team):
    robin, sam, both = team.give("Robin", "crm:4"), team.give("Sam", "crm:4"), ["crm:4", "crm:5"]
    for each in (robin, sam):
        each.review.reject(both)
    for each in (robin, sam):
        team.ws.review.merge(both)
        team.take(each)
    (clash,) = team.ws.exchange.clashes(both)
    assert sorted(each.author for each in clash.answers) == ["Robin", "Sam", "tester"]


def test_a_question_goes_out_without_the_outsiders_that_it_names(team):
    question = "Is Jon Varga (jon@varga.example) the brother of cleo sayle, cleo@sayle.example or cs@home.example?"
    team.ws.review.flags.ask(["crm:4"], question, "Robin")
    robin = team.give("Robin", "crm:4")
    assert [each.question for each in robin.review.flags.on()] == [
        "Is Jon Varga (jon@varga.example) the brother of [someone else], [someone else] or [someone else]?"
    ]
    assert b"sayle" not in bytes_of(robin.path)


def test_what_waits_is_counted_as_given(team):
    share = Share("Robin", (), waiting=((team.desk.entity("crm:3").entity.id,),))
    assert team.ws.exchange.hand_out(share, team.desk.folder / "robin.steward").size == 1


def test_a_question_that_a_merge_closed_says_that_it_was_decided(team):
    team.ws.review.flags.ask(["crm:4"], "Twins?", "tester")
    team.ws.review.merge(["crm:4", "crm:5"])
    share = Share("Robin", (), waiting=((team.desk.entity("crm:4").entity.id,),))
    with Workspace.open(team.ws.exchange.hand_out(share, team.desk.folder / "robin.steward").path) as robin:
        assert [each.answer for each in robin.review.flags.on()] == ["Decided these records."]
