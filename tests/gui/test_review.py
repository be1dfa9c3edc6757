import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from steward.rules import Rules
from steward.workspace import Workspace
from tests.gui.people import RULES
from tests.gui.queues import choose_queue
from tests.gui.user import User


def decisions(user: User) -> list[str]:
    return [
        each.type
        for each in reversed(user.workspace.history.actions())
        if each.can_be_undone and each.type != "import" and each.type != "rules"
    ]


def test_a_decision_brings_the_next_item_and_undo_brings_it_back(reviewer: User) -> None:
    reviewer.press("Down")
    queue, second = reviewer.page.review.list.ids, reviewer.comparison.view.seen
    reviewer.press("A")
    assert reviewer.comparison.view.item.id == queue[2]
    reviewer.click("Undo (")
    assert reviewer.comparison.view.seen == second
    reviewer.click("Redo (")
    assert reviewer.page.current is reviewer.page.records
    assert reviewer.comparison.view.seen == [tuple(sorted(record for members in second for record in members))]


def test_later_sends_the_item_to_the_end_and_keeps_its_note(reviewer: User) -> None:
    first = reviewer.comparison.view.item.id
    reviewer.press("T")
    reviewer.type("ask sales, and all")
    reviewer.press("Return", "L")
    assert decisions(reviewer) == ["later"]
    assert reviewer.page.review.list.ids[-1] == first
    assert reviewer.comparison.note.text() == ""
    reviewer.press("Down", "Down", "Down")
    assert "“ask sales, and all”" in reviewer.sees()


def test_a_second_press_does_not_decide_an_item_that_was_not_shown(reviewer: User) -> None:
    reviewer.window.backend.changed.connect(lambda: reviewer.press_without_waiting("A"))
    reviewer.press_without_waiting("A")
    reviewer.press_without_waiting("A")
    reviewer.wait()
    assert decisions(reviewer) == ["merge"]


def test_a_held_key_decides_once(reviewer: User) -> None:
    for is_repeat in (False, True, True):
        QTest.simulateEvent(
            reviewer.page.review.list, True, Qt.Key.Key_A, Qt.KeyboardModifier.NoModifier, "a", is_repeat
        )
        reviewer.wait()
    assert decisions(reviewer) == ["merge"]


def test_a_repeat_that_x11_does_not_flag_is_kept_from_the_shortcuts(reviewer: User) -> None:
    def is_claimed(kind: QEvent.Type, timestamp: int) -> bool:
        event = QKeyEvent(kind, Qt.Key.Key_A, Qt.KeyboardModifier.NoModifier, "a")
        event.setTimestamp(timestamp)
        QApplication.sendEvent(reviewer.window.windowHandle(), event)
        return event.isAccepted()

    is_claimed(QEvent.Type.KeyRelease, 1000)
    assert is_claimed(QEvent.Type.ShortcutOverride, 1000)
    assert not is_claimed(QEvent.Type.ShortcutOverride, 1100)


@pytest.mark.parametrize("name", ["search", "chooser"])
def test_letters_do_not_decide_while_typing(reviewer: User, name: str) -> None:
    getattr(reviewer.page.review, name).setFocus()
    reviewer.type("ansel")
    reviewer.wait()
    assert decisions(reviewer) == []
    assert reviewer.dialog is None


@pytest.mark.parametrize("key", ["A", "N", "L", "P"])
def test_an_item_regrouped_elsewhere_is_not_decided(reviewer: User, key: str) -> None:
    reviewer.find("brisco")
    reviewer.click_cell("first_name", 1)
    with Workspace.open(reviewer.workspace.path) as other:
        other.review.merge(["crm:1", "crm:8"])
    reviewer.press(key)
    assert "regrouped since they were shown" in reviewer.sees()
    assert decisions(reviewer) == ["merge"]


def test_a_change_by_another_program_is_noticed(reviewer: User) -> None:
    with Workspace.open(reviewer.workspace.path) as other:
        other.review.merge(["crm:1", "fair:1"])
    reviewer.qtbot.waitUntil(lambda: "3 left" in reviewer.sees(), timeout=60_000)
    assert len(reviewer.page.review.list.ids) == 3


def test_a_picked_value_follows_its_record_and_can_be_unlocked(reviewer: User) -> None:
    reviewer.find("holm")
    assert reviewer.golden("title") == ("Driver", "newest · 2")
    reviewer.click_cell("title", 1)
    reviewer.press("P")
    assert reviewer.golden("title") == ("Analyst", "locked by you")
    assert [len(each.locks) for each in reviewer.workspace.entities.get(["crm:2", "fair:2"])] == [1, 0]
    reviewer.press("U")
    assert reviewer.golden("title") == ("Driver", "newest · 2")


def test_a_refused_value_comes_back_for_correction_and_a_value_can_be_cleared(reviewer: User) -> None:
    reviewer.find("holm")
    reviewer.click_cell("email", 1)
    reviewer.press("E")
    reviewer.dialog.typed.setFocus()
    reviewer.type("nonsense")
    reviewer.press("Return")
    assert "is not one email address" in reviewer.sees()
    assert reviewer.dialog.typed.text() == "nonsense"
    reviewer.dialog.options.setFocus()
    reviewer.press("End", "Return")
    assert reviewer.golden("email") == ("cleared", "locked by you")


def test_clashing_locks_ask_which_value_to_keep(reviewer: User) -> None:
    with Workspace.open(reviewer.workspace.path) as other:
        other.review.locks.edit("crm:4", "title", "Archivist")
        other.review.locks.edit("fair:5", "title", "Notary public and commissioner for oaths, Northern Region")
    reviewer.find("reyle")
    reviewer.press("A")
    assert not reviewer.dialog.confirm.isEnabled()
    longest = reviewer.button("“Notary")
    assert longest.width() >= longest.sizeHint().width()
    reviewer.click("“Archivist”")
    reviewer.click("Keep and merge")
    (merged,) = reviewer.workspace.entities.get(["crm:4", "fair:5"])
    assert merged.golden["title"].value == "Archivist"


def test_undoing_an_opt_out_asks_for_the_reason(reviewer: User) -> None:
    reviewer.find("holm")
    reviewer.press("E")
    reviewer.choose(reviewer.dialog.field, "opted_out")
    assert reviewer.dialog.options.currentItem().text() == "Yes, for Greta Holm (record 1)"
    reviewer.click("Save")
    assert reviewer.golden("opted_out")[0] == "Yes"
    reviewer.press("Ctrl+Z", "Return")
    assert reviewer.workspace.entities.get(["crm:2"])[0].opted_out
    reviewer.type("wrong person")
    reviewer.press("Return")
    assert not reviewer.workspace.entities.get(["crm:2"])[0].opted_out
    assert reviewer.workspace.history.actions(1)[0].note == "wrong person"


def test_the_breakdown_names_the_step_that_fired(reviewer: User) -> None:
    assert "Your rule “Same surname” asks first" in reviewer.sees()
    reviewer.press("B")
    assert "“Same surname” fired, and sends to review." in reviewer.sees()
    assert "“Same email” did not fire." in reviewer.sees()
    assert reviewer.comparison.headline.text() == "may be the same person"


def test_a_spot_check_reports_its_precision(reviewer: User) -> None:
    choose_queue(reviewer, "spot-check")
    reviewer.click("Draw a sample")
    reviewer.press("Return")
    assert len(reviewer.page.review.list.ids) == 3
    reviewer.press("A", "N", "Ctrl+Z", "N", "A")
    assert "2 of 3 merges checked were right: 66.7% (95% confidence: 20.8% to 93.9%)." in reviewer.sees()
    assert decisions(reviewer) == ["approve", "split", "approve"]


def test_an_emptied_queue_says_what_to_do_next(reviewer: User) -> None:
    reviewer.press("A", "A", "A", "A", "A")
    assert decisions(reviewer) == ["merge"] * 4
    reviewer.click("Go to Export")
    reviewer.click("Share the clean list")
    assert "8 rows to export" in reviewer.sees()


def test_an_item_from_a_teams_own_step_has_no_percentage(reviewer: User) -> None:
    with Workspace.open(reviewer.workspace.path) as other:
        other.ruleset.save(Rules.from_toml(RULES + '[[matching.steps]]\ntype = "learned"\n'))
        other.match()
    reviewer.window.backend.notice_outside_changes()
    reviewer.find("holm")
    assert reviewer.comparison.headline.text() == "may be the same person"
    assert "How the other records here compare" not in reviewer.sees()
    assert "%" not in reviewer.rows(reviewer.page.review.list)[0][0]
