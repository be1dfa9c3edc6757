"""Handing out part of the queue, and seeing who has what."""

from pathlib import Path

from PySide6.QtCore import Qt

from steward.gui.widgets import pickers
from steward.rules import Rules
from steward.rules.filters import ColumnFilter
from steward.workspace import Workspace
from tests.gui.people import RULES, write
from tests.gui.queues import choose_queue, pick_more
from tests.gui.team import hand_in, hand_out, save_the_files, see_the_shares, start_handing_out
from tests.gui.test_links_in_the_window import ACCOUNTS, PEOPLE
from tests.gui.user import User

OWNED = """id,First name,Last name,Email,Account Owner
1,Ines,Marl,ines@fen.example,005A
2,Inez,Marl,im@tarn.example,005A
3,Otto,Prys,otto@fen.example,Dana Weir
4,Oto,Prys,op@tarn.example,Dana Weir
5,Lev,Sund,lev@fen.example,Kit Lowe
6,Leo,Sund,ls@tarn.example,Kit Lowe
7,Pia,Toft,pia@fen.example,
8,Pea,Toft,pt@tarn.example,
"""


def surnames_in(path: Path) -> list[str]:
    with Workspace.open(path) as workspace:
        queue = workspace.review.queue
        return sorted(each.label.split()[-1] for each in queue.rows(queue.ids()).values())


def test_the_shares_are_shown_first_and_then_leave_the_queue(reviewer: User) -> None:
    assert "handed out" not in reviewer.sees()
    start_handing_out(reviewer, "Robin, Sam")
    assert [row[:2] for row in reviewer.rows()] == [["Robin", "2"], ["Sam", "2"]]
    reviewer.dialog.form.count.setValue(1)
    assert not reviewer.dialog.confirm.isEnabled()
    see_the_shares(reviewer)
    assert [row[:2] for row in reviewer.rows()] == [["Robin", "1"], ["Sam", "1"]]
    assert not list(reviewer.folder.glob("Hand-out*"))
    save_the_files(reviewer, reviewer.folder)
    assert [len(surnames_in(each)) for each in reviewer.folder.glob("Hand-out*")] == [1, 1]
    assert len(reviewer.page.review.list.ids) == 2
    assert "2 handed out" in reviewer.sees() and "4 left, 2 of them handed out" in reviewer.sees()
    reviewer.click("Show")
    listed = [row[0] for row in reviewer.rows(reviewer.page.review.list)]
    assert len(listed) == 4 and sum("Robin, since" in each for each in listed) == 1


def test_one_file_for_each_owner_who_is_ticked_under_a_name_that_was_typed(user: User) -> None:
    with Workspace.create(user.folder / "owned.steward") as workspace:
        workspace.import_files([workspace.plan_import(write(user.folder, "owned.csv", OWNED))])
        workspace.ruleset.save(Rules.from_toml(RULES))
        workspace.match()
    user.open(workspace.path)
    start_handing_out(user)
    user.choose(user.dialog.form.way, True)
    see_the_shares(user)
    assert [row[0] for row in user.rows()] == ["005A", "Dana Weir", "Kit Lowe"]
    assert "With no value in that column: 1" in user.sees()
    user.dialog.shares.item(0, 0).setText("Robin")
    user.dialog.shares.item(2, 0).setCheckState(Qt.CheckState.Unchecked)
    save_the_files(user, user.folder)
    assert {each.name: surnames_in(each) for each in user.folder.glob("Hand-out*")} == {
        "Hand-out for Robin.steward": ["Marl"],
        "Hand-out for Dana Weir.steward": ["Prys"],
    }


def test_what_the_queue_shows_or_a_segment_can_be_handed_out(reviewer: User) -> None:
    reviewer.workspace.table.segments.save("Holms", {"last_name": ColumnFilter(values=["Holm"])})
    reviewer.search("Okell")
    assert surnames_in(hand_out(reviewer, "Robin", reviewer.folder / "robin.steward")) == ["Okell"]
    start_handing_out(reviewer, "Sam")
    part = reviewer.dialog.form.part
    reviewer.choose(part, part.findText("Segment: Holms"))
    save_the_files(reviewer, reviewer.folder / "sam.steward")
    assert surnames_in(reviewer.folder / "sam.steward") == ["Holm"]


def test_the_choices_outlast_a_cancelled_picker_and_a_file_that_exists(reviewer: User, monkeypatch) -> None:
    start_handing_out(reviewer, "Robin")
    monkeypatch.setattr(pickers, "destination", lambda *_: None)
    reviewer.click("Save")
    reviewer.will_pick(taken := write(reviewer.folder, "taken.steward", "answers"))
    reviewer.click("Save")
    assert "already exists" in reviewer.sees() and taken.read_text() == "answers"
    assert not reviewer.workspace.exchange.hand_outs()
    save_the_files(reviewer, reviewer.folder / "robin.steward")
    assert reviewer.workspace.review.queue.held() == 4


def test_nothing_claims_to_be_done_while_others_hold_the_queue(reviewer: User) -> None:
    hand_out(reviewer, "Robin", reviewer.folder / "robin.steward")
    assert "4 items are still handed out" in reviewer.sees() and "Nothing left" not in reviewer.sees()
    reviewer.press("Ctrl+0")
    assert "Next: Get back 4 items that you handed out" in reviewer.sees()
    reviewer.click("See who has what")
    assert [reviewer.rows()[0][each] for each in (0, 2, 3, 6)] == ["Robin", "4", "4", "Not yet"]


def test_an_item_or_a_whole_hand_out_is_taken_back(reviewer: User) -> None:
    hand_out(reviewer, "Robin", reviewer.folder / "robin.steward")
    reviewer.click("Who has what")
    reviewer.click("Show their items")
    assert "Handed out to Robin on" in reviewer.sees()
    reviewer.click("Take it back")
    assert reviewer.workspace.review.queue.held() == len(reviewer.page.review.list.ids) == 3
    pick_more(reviewer, "Who has what…")
    reviewer.click("Take them all back")
    assert len(reviewer.page.review.list.ids) == 4
    reviewer.press("Ctrl+Z")
    assert reviewer.workspace.review.queue.held() == 3


def test_a_holders_name_is_not_kept_in_the_preferences(reviewer: User) -> None:
    hand_out(reviewer, "Robin", reviewer.folder / "out.steward")
    reviewer.click("Who has what")
    reviewer.click("Show their items")
    path = reviewer.workspace.path
    reviewer.press("Ctrl+W")
    assert "Robin" not in reviewer.window.preferences.view_state(path)


def test_questions_about_links_go_out_and_come_back(user: User) -> None:
    user.will_pick(write(user.folder, "accounts.csv", ACCOUNTS), write(user.folder, "people.csv", PEOPLE))
    user.press("Ctrl+I")
    user.click("Import and match")
    main, out = user.workspace.path, user.folder / "robin.steward"
    user.press("Ctrl+2")
    start_handing_out(user, "Robin")
    user.click("Include questions")
    see_the_shares(user)
    assert "1 question about links to Robin" in user.sees()
    user.press("Esc")
    choose_queue(user, "links")
    hand_out(user, "Robin", out)
    assert "1 question is still handed out" in user.sees()
    user.click("Who has what")
    user.click("Show their items")
    assert "Handed out to Robin" in user.sees() and "Where does Cleo Sayle work?" in user.sees()
    user.open(out)
    assert "1 left" in user.sees() and "Where does Cleo Sayle work?" in user.sees()
    user.press("2")
    assert "You have answered everything" in user.sees()
    user.open(main)
    assert "1 link" in hand_in(user, out)
    assert user.workspace.entities.links.question_count() == 0
