"""Review's queues: answering by pattern, the lists to follow up, and the ways to them."""

import pytest

from steward.rules import Rules
from steward.workspace import Workspace
from tests.alike import RULES, WORDS, pairs
from tests.gui.people import write
from tests.gui.queues import choose_queue, pick_more
from tests.gui.user import User


@pytest.fixture
def checker(user: User) -> User:
    """At the first of seven items that were drawn from twenty alike."""
    with Workspace.create(user.folder / "alike.steward") as workspace:
        workspace.import_files([workspace.plan_import(write(user.folder, "crm.csv", pairs(20)))])
        workspace.ruleset.save(Rules.from_toml(RULES))
        workspace.match()
    user.open(workspace.path)
    pick_more(user, "Answer by pattern")
    assert user.rows(user.page.review.patterns.page.table) == [
        ["20", WORDS, "", "None. Accepting takes 12, rejecting 7"]
    ]
    user.press("Return")
    return user


def test_a_group_is_checked_and_accepted_from_the_keyboard_across_a_restart(checker: User) -> None:
    checker.press(*"AAA")
    shown = checker.comparison.view.seen
    checker.restart()
    checker.click("alike")
    assert "3 of 7 checked: all the same." in checker.sees()
    assert list(checker.comparison.view.seen) == list(shown)
    checker.press(*"AAAA")
    assert "Up to 5 of the other 13 could be wrong merges" in checker.sees()
    assert "If 5 more checks also agree, that falls to 2 of 8." in checker.sees()
    checker.press("Return", *"AAAAA")
    assert "You can accept the rest" in checker.sees()
    checker.press("Ctrl+Z")
    assert "11 of 12 checked" in checker.sees()
    checker.press("A", "Return")
    assert "Up to 2 of the other 8 could be wrong merges" in checker.sees()
    checker.click("Accept 8 items")
    assert checker.workspace.browse.count() == 20
    checker.press("Ctrl+Z")
    assert checker.workspace.review.queue.length() == 8
    checker.click("← All groups")
    assert checker.rows(checker.page.review.patterns.page.table) == [["8", WORDS, "", "12 of 12"]]


def test_a_sample_that_disagrees_leaves_the_rest_to_be_answered_one_by_one(checker: User) -> None:
    checker.press(*"AN")
    assert "They disagree, so the rest cannot be accepted at once." in checker.sees()
    checker.press(*"AAAAA")
    assert "One answer does not suit this group" in checker.sees()
    checker.press("Return")
    assert len(checker.page.review.list.ids) == 13


def test_an_item_left_for_later_holds_the_rest_back_until_it_is_answered(checker: User) -> None:
    checker.press(*"LLLNNNN")
    assert "Some are left for later" in checker.sees()
    checker.press("Return", *"NNN")
    assert "You can reject the rest" in checker.sees()


def test_with_no_common_pattern_it_says_what_the_place_is_for(reviewer: User) -> None:
    choose_queue(reviewer, "patterns")
    assert "When ten or more items have the same evidence" in reviewer.sees()
    reviewer.click("Answer one by one")
    assert reviewer.page.review.chooser.currentText() == "Duplicates (4)"


def test_opening_the_chooser_counts_every_list(keeper: User) -> None:
    keeper.press("Ctrl+2")
    chooser = keeper.page.review.chooser
    chooser.showPopup()
    keeper.wait()
    chooser.hidePopup()
    counted = [chooser.itemText(position) for position in range(chooser.count())][-3:]
    assert counted == ["Disputed locks (0)", "Due for refresh (2)", "Job changes (1)"]


def test_stale_values_are_searched_confirmed_and_undone_on_the_desk(keeper: User) -> None:
    keeper.page.routes.queue.emit("due")
    keeper.wait()
    keeper.search("bell")
    listed = keeper.page.review.list
    assert keeper.rows(listed) == [["Una Bell, +1, Email may be out of date"]]
    keeper.press("E")
    assert keeper.dialog.field.value == "email"
    keeper.press("Return")
    assert keeper.rows(listed) == [["Una Bell, Company may be out of date"]]
    keeper.press("E")
    assert keeper.dialog.field.value == "company"
    keeper.press("Esc", "Ctrl+Z")
    assert keeper.rows(listed) == [["Una Bell, +1, Email may be out of date"]]
    pick_more(keeper, "Show them under Records")
    assert keeper.listed() == ["Una"]


def test_the_keys_lead_back_to_each_kind_of_queue_where_it_was_left(reviewer: User) -> None:
    review = reviewer.page.review
    reviewer.press("Down")
    left_at = review.list.selected_ids()
    reviewer.press("Ctrl+8")
    assert "No lock is disputed" in reviewer.sees()
    reviewer.click("See job changes")
    reviewer.press("Ctrl+2")
    assert (review.queue.name, review.list.selected_ids()) == ("duplicates", left_at)
    reviewer.press("Ctrl+8")
    assert review.queue.name == "job-changes"


@pytest.mark.parametrize("name", ["duplicates", "patterns", "spot-check", "disputes", "due", "job-changes"])
def test_every_queue_has_a_route_and_leaves_the_room_to_the_records(reviewer: User, name: str) -> None:
    reviewer.press("Ctrl+0")
    reviewer.page.routes.queue.emit(name)
    reviewer.wait()
    review = reviewer.page.current
    assert (review.chooser.value, review.list.hasFocus()) == (name, True)
    assert review.pages.x() <= 216


def test_rules_and_history_are_behind_more_until_they_are_wanted(reviewer: User) -> None:
    sidebar = reviewer.page.sidebar

    def listed() -> list[str]:
        return [title for title, each in sidebar.buttons.items() if each.isVisible()]

    usual = ["Overview", "Sources", "Review", "Records", "Suppression", "Export"]
    assert listed() == usual
    reviewer.press("Ctrl+7")
    assert listed() == [*usual, "History"]
    reviewer.press("Ctrl+2")
    sidebar.more.click()
    assert listed() == [*usual, "Rules", "History"]
