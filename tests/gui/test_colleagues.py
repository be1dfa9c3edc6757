"""Several stewards at one workspace: names, undo, questions and second approvals."""

from pathlib import Path

import pytest

from steward.workspace import Workspace
from steward.workspace.core import Names
from tests.gui.people import make_workspace
from tests.gui.user import User

BRISCO, HOLM, REYLE = ["crm:1", "fair:1"], ["crm:2", "fair:2"], ["crm:4", "fair:5"]


@pytest.fixture
def ann(tmp_path: Path):
    """A colleague, who has the workspace open somewhere else."""
    with Workspace.open(make_workspace(tmp_path), author="Ann") as workspace:
        yield workspace


def queues(user: User) -> list[str]:
    chooser = user.page.review.chooser
    return [chooser.itemText(each).partition(" (")[0] for each in range(chooser.count())]


def test_someone_who_works_alone_meets_none_of_it(reviewer: User) -> None:
    reviewer.press("N")
    assert "login name" not in reviewer.sees()
    assert not {"Questions for you", "Second approval"} & set(queues(reviewer))
    reviewer.press("Ctrl+7")
    assert not reviewer.page.history.who.isVisible()


def test_the_name_is_asked_once_when_there_is_a_colleague(user: User, ann: Workspace) -> None:
    ann.review.merge(REYLE)
    user.open(ann.path)
    assert "under your login name, “tester”" in user.sees()
    user.press("N")
    user.click("Give your name")
    user.type("Bob")
    user.press("Return")
    assert "login name" not in user.sees()
    assert (user.button("Working as").text(), Names().own) == ("Working as Bob", "Bob")
    user.press("Ctrl+Z")
    assert user.workspace.history.actions(1)[0].author == "Bob"
    assert user.window.status.message.text().startswith("Undid action 5: Kept apart")
    user.restart()
    user.open(ann.path)
    assert "login name" not in user.sees()


def test_undo_passes_over_a_colleague_and_history_can_undo_theirs(user: User, ann: Workspace) -> None:
    Names().state("Bob", is_someone_else=True)
    ann.review.merge(REYLE)
    user.open(ann.path)
    user.press("Ctrl+Z")
    assert "nothing of your own to undo. The last action, number 4, is Ann's" in user.window.status.message.text()
    user.press("N")
    ann.review.locks.edit("crm:8", "title", "Judge")
    user.press("Ctrl+Z")
    assert "number 6, is Ann's, and it stands" in user.sees()
    user.press("Return")
    assert [each.id for each in ann.history.actions() if each.undone] == [5]

    user.press("Ctrl+7")
    user.choose(user.page.history.who, "Ann")
    assert [row[0] for row in user.rows()] == ["6", "4"]
    assert [row["action"] for row in user.export()] == ["4", "6"]
    assert "This is Ann's work" in user.sees()
    user.click("Undo this action")
    assert user.window.status.message.text().startswith("Undid Ann's action 6")


def test_a_question_goes_to_a_colleague_and_comes_back(user: User, ann: Workspace) -> None:
    ann.review.merge(REYLE)
    user.open(ann.path)
    first = user.comparison.view.item.id
    user.press("Q")
    user.type("Bob")
    user.press("Return")
    user.type("Are they related?")
    user.press("Tab", "Down", "Return")
    assert user.comparison.view.item.id != first
    (flag,) = ann.review.flags.for_me()
    assert (flag.by, flag.asked, flag.question) == ("Bob", "Ann", "Are they related?")

    ann.review.flags.answer(flag.number, "Cousins")
    ann.review.flags.ask(["crm:8"], "Is she still with us?", to="Bob")
    user.press("Ctrl+0")
    assert "Next: Answer 1 question" in user.sees()
    user.click("See your questions")
    assert "Ann asked you" in user.sees() and "Is she still with us?" in user.sees()
    user.press("R")
    user.type("Yes")
    user.press("Return")
    assert "Ann answered: “Cousins”" in user.sees()
    user.press("Ctrl+Z")
    assert "Is she still with us?" in user.sees()
    assert [each.question for each in ann.review.flags.on() if each.is_open] == ["Is she still with us?"]


def test_a_second_steward_agrees_with_one_key_or_overturns(user: User, ann: Workspace) -> None:
    Names().state("Bob")
    user.open(ann.path)
    user.press("Ctrl+5")
    user.choose(user.page.rules.goals.second_approval.choice, "all")
    user.apply_rules()
    ann.review.merge(REYLE, note="Same desk")
    ann.review.merge(HOLM)
    ann.review.reject(BRISCO)
    user.press("Ctrl+0")
    user.click("Give second approvals")
    assert "Ann merged these records" in user.sees() and "Same desk" in user.sees()
    assert "awaiting a second approval" in user.comparison.headline.text()
    user.press("A", "Y")
    assert [row["last_name"] for _, row in ann.exports.frame("golden", approved=True).iterrows()] == ["Reyle"]
    user.press("Ctrl+Z")
    assert "Same desk" in user.sees() and user.page.current is user.page.review
    user.press("Y", "N")
    assert not user.are_together(*HOLM)
    assert "Ann kept these apart" in user.sees()
    user.press("Y")
    assert "1 decision of yours waits for someone else" in user.sees()
    assert [each.by for row in ann.review.second.waiting() for each in row.decisions] == ["Bob"]


def test_a_bulk_answer_can_be_agreed_with_whole(user: User, ann: Workspace) -> None:
    Names().state("Bob")
    rules = ann.rules()
    ann.ruleset.save(rules.model_copy(update={"team": rules.team.model_copy(update={"second_approval": ["all"]})}))
    ann.review.bulk.decide(ann.review.bulk.preview([2, 4], accept=True))
    user.open(ann.path)
    user.choose(user.page.review.chooser, "second-approval")
    user.click("Agree with all 2")
    user.click("Agree with all")
    assert "Nothing waits for your approval" in user.sees()
    assert ann.review.second.waiting() == []


def test_a_colleague_approves_from_a_hand_out_and_overview_shows_the_team(user: User, ann: Workspace) -> None:
    Names().state("Ann")
    rules, path = ann.rules(), user.folder / "for Bob.steward"
    ann.ruleset.save(rules.model_copy(update={"team": rules.team.model_copy(update={"second_approval": ["all"]})}))
    ann.review.merge(REYLE)
    ann.review.merge(HOLM)
    user.open(ann.path)
    user.press("Ctrl+0")
    assert "The team" not in user.sees()
    user.press("Ctrl+2")
    user.choose(user.page.review.chooser, "second-approval")
    user.will_pick(path)
    user.click("Hand to a colleague")
    user.type("Bob")
    user.press("Return")
    user.click("OK")

    user.open(path)
    user.press("Ctrl+2")
    assert user.button("Working as").text() == "Working as Bob"
    user.press("Y", "N")
    ann.exchange.hand_in(path)
    user.open(ann.path)
    user.press("Ctrl+0")
    assert user.rows(user.page.overview.team.table) == [["Ann", "2", "0", "1"], ["Bob", "1", "0", "0"]]
    user.click("See 1 overturned decision")
    assert sorted(user.listed()) == ["Greta", "Nils"]
