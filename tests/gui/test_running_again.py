"""A newcomer's first import, and the weeks after it."""

import pytest
from PySide6.QtWidgets import QCheckBox, QLabel, QPushButton

from steward.gui.widgets.controls import TextBox
from steward.workspace import jobs
from tests.gui.people import write
from tests.gui.user import User

CRM = """id,First name,Last name,Email,Opted Out
501,Ida,Renwick,ida@tarn.example,no
502,Una,Bell,una@fen.example,no
503,Olaf,Brandt,olaf@weir.example,yes
"""
NEWCOMER = "504,Mira,Voss,mira@weir.example,{}\n"
FAIR = "Name,Email\nIda Renwick,ida@tarn.example\nTom Ashby,tom@ashby.example\n"


@pytest.fixture
def regular(user: User) -> User:
    """With a source, and a list that was loaded from the import's report."""
    user.import_file("crm-2027-01-01.csv", CRM)
    user.will_pick(write(user.folder, "left.csv", "tom@ashby.example"))
    user.click("Load a list")
    user.choose(user.dialog.reason, "unsubscribe")
    for step in ("Preview", "Load", "OK"):
        user.click(step)
    assert "Does your mailer" not in user.sees()
    return user


def test_two_files_become_a_workspace_in_its_own_folder_by_enter_alone(user: User, monkeypatch) -> None:
    monkeypatch.setattr(jobs, "workspaces_folder", lambda: user.folder / "Steward")
    user.will_pick(write(user.folder, "crm.csv", CRM), write(user.folder, "fair.csv", FAIR))
    user.press("Ctrl+N")
    assert "Id column" not in user.sees() and not (user.folder / "Steward").exists()
    user.press("Return")
    assert "5 records make 4 people" in user.sees()
    user.press("Return")
    assert (user.page.current.title, user.workspace.path) == ("Export", user.folder / "Steward" / "People.steward")
    user.press("Ctrl+N")
    user.click("More settings")
    assert "Id column" in user.sees()
    user.click("Import and match")
    assert user.workspace.path.name == "People 2.steward"


def test_choosing_no_files_for_a_new_workspace_keeps_the_open_one(reviewer: User) -> None:
    reviewer.will_pick()
    reviewer.press("Ctrl+N")
    assert reviewer.workspace.path.name == "people.steward"


def test_the_files_are_shown_before_they_are_taken(regular: User) -> None:
    regular.click("Run again")
    assert "Nothing new" in regular.sees() and "left.csv: It is the same" in regular.sees()
    write(regular.folder, "crm-2027-01-08.csv", CRM + NEWCOMER.format("no"))
    write(regular.folder, "left (2).csv", "una@fen.example")
    revision = regular.workspace.revision()
    regular.press("Ctrl+Shift+I")
    source, listed = regular.dialog.findChildren(QCheckBox)
    assert source.text().startswith("crm-2027-01-08.csv") and regular.workspace.revision() == revision
    listed.click()
    assert "Opt-outs may be missing" in regular.sees() and regular.dialog.confirm.text() == "Take 1 file"
    listed.click()
    regular.press("Return")
    assert "4 records make 4 people" in regular.sees() and regular.workspace.entities.get(["ENT-4"])
    assert regular.workspace.lists.sizes() == {"Unsubscribed": 3}


def test_what_was_held_back_stays_in_view_until_each_file_is_settled(regular: User) -> None:
    write(regular.folder, "crm-2027-01-08.csv", CRM + NEWCOMER.format("on leave"))
    (regular.folder / "left.csv").unlink()
    regular.click("Run again")
    assert "could not take left.csv" in regular.sees() and "not understand: “on leave”" in regular.sees()
    regular.click("Check it")
    assert "will update the source “crm-2027-01-01”" in regular.sees()
    assert regular.window.import_page.tabs.tabText(0).endswith("(needs a look)")
    regular.click("Import and match")
    assert "could not take left.csv" in regular.sees() and "Go to Export" not in buttons_in_view(regular)
    regular.will_pick(write(regular.folder, "left 2.csv", "una@fen.example"))
    regular.click("Choose the file")
    for step in ("Preview", "Load", "OK"):
        regular.click(step)
    assert "These need you" not in regular.sees() and "Go to Export" in buttons_in_view(regular)


def test_a_list_that_was_needed_once_can_be_stopped(regular: User) -> None:
    (regular.folder / "left.csv").unlink()
    regular.click("Run again")
    regular.click("Stop taking it")
    regular.click("Run again")
    assert "Opt-outs may be missing" not in regular.sees() and regular.workspace.lists.sizes() == {"Unsubscribed": 2}


def test_a_missed_list_is_warned_of_after_a_restart_until_it_is_stopped(regular: User) -> None:
    path = regular.workspace.path
    regular.press("Ctrl+0", "Ctrl+1")
    (regular.folder / "left.csv").unlink()
    regular.click("Run again")
    for restarts in (False, True):
        if restarts:
            regular.restart()
            regular.open(path)
        for key in "160":
            regular.press(f"Ctrl+{key}")
            assert "Opt-outs may be missing" in regular.sees()
    regular.click("Run again")
    regular.click("Stop taking it")
    for key in "160":
        regular.press(f"Ctrl+{key}")
        assert "Opt-outs may be missing" not in regular.sees()


def test_how_a_file_was_read_is_no_caution(user: User) -> None:
    user.import_file("crm.csv", CRM + "505,Tom,Ashby,not an address,no\n")
    roles = {each.text()[:14]: each.property("role") for each in user.page.sources.findChildren(QLabel)}
    assert (roles["Read as people"], roles["Could not be r"]) == ("muted", "caution")


def test_a_source_is_renamed_and_next_weeks_file_follows(reviewer: User) -> None:
    for key in "23451":
        reviewer.press(f"Ctrl+{key}")
    reviewer.press("F2")
    reviewer.type("Fair")
    assert "Another source is called “fair”" in reviewer.sees() and not reviewer.dialog.confirm.isEnabled()
    reviewer.type(" <b>CRM")
    reviewer.press("Return")
    assert reviewer.rows()[0][0] == "Fair <b>CRM"
    for key in "23451":
        reviewer.press(f"Ctrl+{key}")
    assert not reviewer.page.screens.changed_rules()
    reviewer.drop(reviewer.folder / "crm.csv")
    assert "will update the source “Fair <b>CRM”" in reviewer.sees()
    reviewer.click("Cancel")
    reviewer.press("Ctrl+Z")
    assert reviewer.rows()[0][0] == "crm"


def test_a_link_is_worked_out_from_a_pasted_address(regular: User) -> None:
    regular.click("Link to your CRM")
    address = regular.dialog.findChild(TextBox)
    address.setText("https://crm.example/people/999")
    assert "none of the ids" in regular.sees() and not regular.dialog.confirm.isEnabled()
    address.setText("https://crm.example/people/503?tab=2")
    assert "Ida Renwick will open at https://crm.example/people/501" in regular.reads()
    regular.press("Return")
    assert "Its records open at https://crm.example/people/{id}" in regular.sees()


def test_learning_again_says_what_it_does_before_it_runs(reviewer: User) -> None:
    revision = reviewer.workspace.revision()
    reviewer.press("Ctrl+Shift+R")
    assert "Whatever you decided stays" in reviewer.sees() and reviewer.workspace.revision() == revision
    reviewer.press("Return")
    assert "compared afresh, because you asked for it" in reviewer.sees()


def buttons_in_view(user: User) -> list[str]:
    return [each.text() for each in user.front.findChildren(QPushButton) if each.isVisible()]


def test_the_weekly_report_counts_the_new_opt_outs(regular: User) -> None:
    write(
        regular.folder, "crm-2027-01-08.csv", CRM.replace("fen.example,no", "fen.example,yes") + NEWCOMER.format("yes")
    )
    regular.press("Ctrl+Shift+I", "Return")
    assert "2 new opt-outs came with these records." in regular.sees()


def test_enter_presses_the_button_that_has_the_keyboard(regular: User) -> None:
    write(regular.folder, "crm-2027-01-08.csv", CRM + NEWCOMER.format("no"))
    revision = regular.workspace.revision()
    for text in ("Run again", "Cancel"):
        assert (regular.dialog is None) == (text == "Run again")
        regular.button(text).setFocus()
        regular.press("Return")
    assert regular.dialog is None and regular.workspace.revision() == revision
