"""Two windows on one backlog: out, answered, and in again."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from PySide6.QtWidgets import QAbstractButton, QApplication, QMenu

from steward.gui.shared.own_name import ask_for_name
from steward.rules import Rules
from steward.workspace import Workspace
from steward.workspace.exchange import Choice
from tests.gui.people import CRM, RULES, make_stacks, write
from tests.gui.queues import pick_more
from tests.gui.team import go_to_item, hand_in, hand_out, save_the_files, start_handing_out
from tests.gui.test_links_in_the_window import ACCOUNTS, PEOPLE, linked
from tests.gui.user import User


@pytest.fixture
def robin(reviewer: User, monkeypatch: pytest.MonkeyPatch) -> Iterator[User]:
    """In a second window, on a hand-out of the reviewer's whole queue."""
    (folder := reviewer.folder / "robin").mkdir()
    path = hand_out(reviewer, "Robin", folder / "robin.steward")
    made = User(reviewer.qtbot, folder, monkeypatch)
    made.drop(path)
    yield made
    made.leave()


def mailed(sender: User, to: User, name: str = "back.steward") -> Path:
    """The file alone, while its window is still open."""
    to.wait()
    return Path(shutil.copyfile(sender.workspace.path, to.folder / name))


def answer(user: User, words: str, key: str, note: str = "") -> None:
    user.wait()
    go_to_item(user, words)
    if note:
        user.press("T")
        user.type(note)
        user.press("Return")
    user.press(key)
    assert not user.dialog
    user.page.review.search.clear()
    user.page.review.refresh()


def keep_the_answer_with(user: User, words: str) -> None:
    (keep,) = (each for each in user.window.findChildren(QAbstractButton) if words in each.accessibleName())
    keep.click()
    user.wait()


def two_overlapping(user: User) -> list[Path]:
    """Each holds the whole queue."""
    start_handing_out(user, "Robin, Sam")
    user.dialog.form.overlap.setValue(100)
    save_the_files(user, user.folder)
    return sorted(user.folder.glob("Hand-out*.steward"))


def test_answers_go_from_an_open_window_to_the_main_one_and_undo_takes_them_back(reviewer: User, robin: User) -> None:
    assert "Hand-out for Robin: 4 left" in robin.sees()
    answer(robin, "Brisco", "A", "I know him")
    answer(robin, "Holm", "N")
    assert "Hand-out for Robin: 2 left" in robin.sees()
    reviewer.drop(back := mailed(robin, reviewer))
    assert "1 merge, 1 rejection and 1 note" in reviewer.reads()
    assert not reviewer.are_together("crm:1", "fair:1")
    reviewer.click("Hand in")
    assert reviewer.are_together("crm:1", "fair:1") and "2 items are still handed out" in reviewer.sees()
    reviewer.drop(back)
    assert "Nothing new to hand in" in reviewer.sees()
    reviewer.click("OK")
    reviewer.press("Ctrl+Z")
    assert not reviewer.are_together("crm:1", "fair:1") and reviewer.workspace.review.queue.length() == 4


def test_the_recipient_is_told_what_to_do_at_the_end_and_is_left_no_copies(robin: User) -> None:
    robin.press("N", "N", "N", "N")
    assert "You have answered everything" in robin.sees() and "all answered" in robin.sees()
    robin.click("Send it back")
    assert "robin.steward" in robin.sees() and "Attach it" in robin.sees()
    robin.click("OK")
    backups = robin.window.backups.automatic
    backups.back_up_if_due()
    robin.qtbot.waitUntil(lambda: backups.job is None)
    robin.press("Ctrl+W")
    robin.qtbot.waitUntil(lambda: not list(robin.folder.glob("*-wal")))
    assert {each.name for each in robin.folder.iterdir()} <= {"robin.steward", "settings.ini"}


def test_a_hand_out_offers_nothing_that_it_refuses(robin: User) -> None:
    def offered(menu: QMenu) -> list[str]:
        return [each.iconText() for each in menu.actions() if each.isVisible() and each.text()]

    file = offered(robin.window.menus.recent.parent())
    assert file == [
        "New workspace…",
        "Open a workspace…",
        "Open recent",
        "Try the sample",
        "Close the workspace",
        "Quit",
    ]
    assert list(robin.page.sidebar.buttons) == ["Review", "Records", "History"]
    robin.press("Ctrl+0", "Ctrl+1", "Ctrl+4", "Ctrl+5", "Ctrl+6", "Ctrl+8", "Ctrl+E", "Ctrl+R")
    assert robin.page.current is robin.page.review and not robin.dialog
    chooser = robin.page.review.chooser
    assert [chooser.itemText(each) for each in range(chooser.count())] == ["Duplicates (4)", "Duplicates by pattern"]
    robin.page.review.more.click()
    assert "Hand out…" not in offered(QApplication.activePopupWidget())
    QApplication.activePopupWidget().close()
    robin.wait()
    robin.press("Ctrl+3", "Return")
    buttons = " ".join(each.text() for each in robin.window.findChildren(QAbstractButton) if each.isVisible())
    assert "Erase" in buttons and "Save" not in buttons and "Show entries" not in buttons
    robin.drop(write(robin.folder, "more.csv", "id,Email\n1,a@fen.example\n"))
    assert "A hand-out takes no more files" in robin.sees()
    robin.click("OK")
    robin.press("Ctrl+W")
    assert robin.window.menus.import_files.isVisible()


def test_two_files_at_once_show_their_clash_which_the_usual_keys_answer(reviewer: User) -> None:
    main, files = reviewer.workspace.path, two_overlapping(reviewer)
    for path, key, note in zip(files, "AN", ("Same voice", "Brothers"), strict=True):
        reviewer.open(path)
        answer(reviewer, "Brisco", key, note)
    reviewer.open(main)
    assert "since stewards disagree: 1 item" in hand_in(reviewer, *files)
    reviewer.click("1 sent back")
    said = reviewer.reads()
    assert all(each in said for each in ("Robin", "Records 1 and 2 are the same person. “Same voice”"))
    assert all(each in said for each in ("Sam", "Records 1 and 2 are different people. “Brothers”"))
    assert "Handed out to" not in said and not reviewer.are_together("crm:1", "fair:1")
    reviewer.press("A")
    assert reviewer.are_together("crm:1", "fair:1") and "sent back" not in reviewer.sees().casefold()
    reviewer.press("Ctrl+Z")
    assert "Stewards disagree" in reviewer.sees()


def test_a_clash_on_a_lock_is_answered_by_keeping_one_value(reviewer: User) -> None:
    files = two_overlapping(reviewer)
    for path, title in zip(files, ("Chief", "Intern"), strict=True):
        with Workspace.open(path) as workspace:
            workspace.review.locks.edit("crm:2", "title", title)
    hand_in(reviewer, *files)
    reviewer.click("1 sent back")
    assert "is “Chief”" in reviewer.sees() and "is “Intern”" in reviewer.sees()
    keep_the_answer_with(reviewer, "Intern")
    assert reviewer.workspace.entities.get(["crm:2"])[0].values["title"] == "Intern"
    assert not reviewer.workspace.exchange.clashing_items()


def test_a_clash_on_a_link_is_answered_by_keeping_one_company(user: User) -> None:
    user.will_pick(write(user.folder, "accounts.csv", ACCOUNTS), write(user.folder, "people.csv", PEOPLE))
    user.press("Ctrl+I")
    user.click("Import and match")
    people = user.workspace.of_kind("person")
    plan = people.exchange.plan(["Robin", "Sam"], Choice(duplicates=False, links=True, overlap=1))
    files = [Path(each.path) for each in people.exchange.hand_out_all(plan.shares, user.folder)]
    for path, account in zip(files, ("accounts:A3", "accounts:A4"), strict=True):
        with Workspace.open(path) as workspace:
            workspace.review.links.link("people:P3", account)
    hand_in(user, *files)
    user.page.routes.review_kind("person")
    user.wait()
    user.click("1 sent back")
    assert linked(user, "people:P3") is None
    keep_the_answer_with(user, "accounts:A4")
    assert linked(user, "people:P3") == "A4" and not people.exchange.clashing_items()


def test_a_stranger_and_a_damaged_file_are_refused_by_name_and_the_rest_goes_in(reviewer: User, robin: User) -> None:
    answer(robin, "Holm", "N")
    back, stranger = mailed(robin, reviewer), reviewer.folder / "stranger.steward"
    (cut := reviewer.folder / "robin.steward").write_bytes(back.read_bytes()[:20_000])
    with Workspace.open(make_stacks(reviewer.folder)) as other:
        other.import_files([other.plan_import(write(reviewer.folder, "b.csv", "id,First name,Last name\n1,Al,Bell\n"))])
        other.match()
        other.exchange.hand_out(other.exchange.plan("Kit").shares[0], stranger)
    before = reviewer.workspace.revision()
    for path, why in ((cut, "is damaged"), (stranger, "another workspace")):
        reviewer.drop(path)
        assert "That cannot be handed in" in reviewer.sees() and why in reviewer.sees()
        reviewer.click("OK")
    assert reviewer.workspace.revision() == before
    reviewer.will_pick(cut, back, stranger)
    reviewer.window.menus.hand_in.trigger()
    reviewer.wait()
    reviewer.click("Hand in 1 file")
    assert reviewer.workspace.review.queue.length() == 3
    reviewer.drop(stranger)
    reviewer.click("Open it")
    assert "Hand-out for Kit" in reviewer.sees()


def test_an_erasure_waits_until_it_is_declined_or_confirmed(reviewer: User, robin: User) -> None:
    for words in ("Nils", "Tom"):
        robin.wait()
        robin.press("Ctrl+3")
        robin.find(words)
        robin.click("Erase")
        assert "asked to erase them from the main workspace" in robin.sees()
        robin.click("Erase for good")
    assert "2 erasure requests" in hand_in(reviewer, mailed(robin, reviewer))
    reviewer.press("Ctrl+1")
    assert "2 requests to erase someone, from Robin" in reviewer.sees()
    reviewer.click("Confirm or decline")
    assert [row[0] for row in reviewer.rows()] == ["Nils Holm", "Tom Okell"]
    reviewer.click("Decline")
    reviewer.click("Confirm or decline")
    reviewer.click("Erase")
    assert "robin.steward" in str(reviewer.rows())
    reviewer.click("Erase for good")
    reviewer.click("OK")
    assert "to erase someone" not in reviewer.sees()
    assert "Nils" in reviewer.listed() and "Tom" not in reviewer.listed()


def test_all_who_were_erased_as_one_are_erased_by_one_confirmation(reviewer: User, robin: User) -> None:
    robin.workspace.review.merge(["crm:1", "fair:1"])
    robin.workspace.privacy.erase("crm:1")
    hand_in(reviewer, mailed(robin, reviewer))
    reviewer.click("Confirm or decline")
    assert reviewer.rows()[0][3] == "crm:1, fair:1" and "if you decline, answer those again" in reviewer.sees()
    reviewer.click("Erase")
    assert "2 records to erase" in reviewer.sees()
    for step in ("Erase for good", "OK"):
        reviewer.click(step)
    assert "to erase someone" not in reviewer.sees()


def test_an_answer_on_a_changed_record_comes_back_with_its_author(reviewer: User, robin: User) -> None:
    answer(robin, "Brisco", "A", "Same man")
    reviewer.wait()
    reviewer.import_file("crm.csv", CRM.replace("walt@larkmoor", "walter.b@larkmoor"))
    assert "since the records have changed: 1 item" in hand_in(reviewer, mailed(robin, reviewer))
    reviewer.press("Ctrl+2")
    reviewer.click("1 sent back")
    assert "The records changed after they were handed out" in reviewer.sees() and "“Same man”" in reviewer.sees()


def test_a_hand_out_of_second_approvals_opens_at_them(reviewer: User) -> None:
    workspace, path = reviewer.workspace, reviewer.folder / "robin.steward"
    workspace.ruleset.save(Rules.from_toml(f'{RULES}\n[team]\nsecond_approval = ["all"]'))
    workspace.review.merge(["crm:1", "fair:1"])
    workspace.exchange.hand_out(
        workspace.exchange.plan("Robin", Choice(duplicates=False, waiting=True)).shares[0], path
    )
    reviewer.open(path)
    assert "Hand-out for Robin: 1 left" in reviewer.sees()
    reviewer.press("Y")
    assert "all answered" in reviewer.sees() and "You have answered everything" in reviewer.sees()


def test_hand_outs_dropped_with_no_workspace_are_not_imported(reviewer: User) -> None:
    files = two_overlapping(reviewer)
    pick_more(reviewer, "Who has what…")
    assert [row[0] for row in reviewer.rows()] == ["Robin", "Sam"]
    reviewer.press("Esc", "Ctrl+W")
    reviewer.drop(*files)
    assert "first open the workspace that they came from" in reviewer.sees()


@pytest.mark.parametrize(("name", "robins_work_is"), [("Tess", "Robin"), ("Robin Hale", "Robin Hale")])
def test_whoever_is_passed_a_hand_out_does_not_inherit_its_recipients_work(robin: User, name, robins_work_is) -> None:
    answer(robin, "Holm", "N")
    ask_for_name(robin.window, robin.window.backend)
    robin.type(name)
    robin.press("Return")
    names = robin.workspace.history.names
    assert names.own == name and names.stewards().today("Robin") == robins_work_is
