from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QLineEdit, QTableView

from steward.workspace import Workspace
from tests.gui.people import CRM
from tests.gui.queues import choose_queue
from tests.gui.user import User


def everything_in_the_window(user: User) -> str:
    """Hidden screens too."""
    texts = [each.text() for kind in (QLabel, QLineEdit, QAction) for each in user.window.findChildren(kind)]
    return str([texts, [user.rows(each) for each in user.window.findChildren(QTableView)]]).lower()


def erase(user: User) -> None:
    user.click("Erase…")
    user.click("Erase for good")


def test_it_asks_first_and_lists_what_it_cannot_reach(reviewer: User) -> None:
    reviewer.press("Ctrl+3")
    reviewer.find("walt@")
    held = reviewer.export("held.csv", "Save everything held")
    assert ("record", "walt@larkmoor.example") in {(row["section"], row["value"]) for row in held}
    reviewer.click("Erase…")
    assert "This cannot be undone." in reviewer.sees()
    assert [row[0] for row in reviewer.rows()] == ["fair:1", "crm:1", "held.csv"]
    reviewer.press("Return")
    assert reviewer.dialog is None
    assert reviewer.workspace.browse.find("walt@")


def test_nothing_of_the_person_stays_and_an_old_file_cannot_bring_them_back(reviewer: User) -> None:
    reviewer.press("Ctrl+6")
    reviewer.export()
    reviewer.press("Ctrl+8")
    choose_queue(reviewer, "due")
    reviewer.press("Ctrl+5")
    reviewer.page.rules.refreshing.same_person.click()
    reviewer.find("voss")
    reviewer.press("A", "Ctrl+7", "Ctrl+3")
    erase(reviewer)
    assert [row[0] for row in reviewer.rows()] == ["out.csv"]
    reviewer.click("OK")
    reviewer.qtbot.waitUntil(lambda: "voss" not in everything_in_the_window(reviewer))
    assert reviewer.page.rules.has_changes
    assert "voss" not in (reviewer.folder / "settings.ini").read_text().lower()
    assert not [each for each in reviewer.folder.glob("people.steward*") if b"Voss" in each.read_bytes()]
    reviewer.import_file("crm.csv", CRM)
    assert "1 erased earlier" in reviewer.sees()
    assert reviewer.workspace.imports.source_summaries()[0].last_import.erased == 1


def test_undo_and_a_spot_check_cope_with_an_erasure(reviewer: User) -> None:
    choose_queue(reviewer, "spot-check")
    reviewer.click("Draw a sample")
    reviewer.press("Return", "Ctrl+3")
    reviewer.find("voss")
    reviewer.press("A")
    erase(reviewer)
    reviewer.press("Ctrl+Z", "Ctrl+2")
    choose_queue(reviewer, "spot-check")
    assert len(reviewer.page.review.list.ids) == 2
    assert "voss" not in everything_in_the_window(reviewer)


def test_the_last_entity_can_be_erased(keeper: User) -> None:
    keeper.press("Ctrl+3", "Return")
    erase(keeper)
    keeper.press("Return")
    erase(keeper)
    assert "No records yet" in keeper.sees()
    keeper.press(*(f"Ctrl+{number}" for number in "012456783"))
    assert keeper.dialog is None


def test_the_window_copes_when_another_program_erases_what_it_shows(reviewer: User) -> None:
    reviewer.find("brisco")
    reviewer.press("Ctrl+3")
    reviewer.find("walt@")
    with Workspace.open(reviewer.workspace.path) as other:
        other.privacy.erase("crm:1")
    reviewer.window.backend.notice_outside_changes()
    assert [record.ref for record in reviewer.comparison.view.records] == ["fair:1"]
    reviewer.press("Ctrl+2")
    assert reviewer.comparison.view is None
