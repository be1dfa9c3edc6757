"""Looking up a list in the window."""

import pytest

from steward.fields.consent import Meaning
from tests.desk import read_csv
from tests.gui.people import make_workspace, write

SHOW = """\
Badge,Name,Email
1,Uma Roth,uma@larkmoor.example
2,Wanda Brisco,wanda@post.example
3,Fenna Tarn,fenna@post.example
4,Cleo Sayle,cleo@sayle.example
5,Cleo Sayle,cleo@sayle.example
"""


@pytest.fixture
def steward(user):
    user.open(make_workspace(user.folder))
    user.press("Ctrl+1")
    user.will_pick(write(user.folder, "show.csv", SHOW))
    return user


def answer(user, *keys):
    for key in keys:
        user.qtbot.waitUntil(lambda: user.dialog.is_ready)
        user.press(key)


def test_a_list_is_looked_up_settled_and_saved_and_the_workspace_stays_as_it_was(steward):
    revision = steward.workspace.revision()
    steward.click("Look up a list")
    assert "show.csv: 5 rows" in steward.reads()
    steward.click("Look up")
    assert "Known 1 already here Possible 2 may be here New 2 not here Duplicates 1" in steward.reads()
    steward.choose(steward.dialog.shown, "Suppressed")
    assert [row[:4] for row in steward.rows()] == [["3", "Wanda Brisco", "possible", "unsubscribe"]]

    steward.click("Settle the possible")
    assert "The same person as Walt" in steward.reads()
    assert "wanda@post.example" in str(steward.rows())
    answer(steward, "A", "Ctrl+Z", "N")
    assert "Walter Brisco must not be contacted (unsubscribe)" in steward.reads()
    answer(steward, "N", "A")
    assert "Known 2 already here Possible 0 may be here New 3" in steward.reads()

    steward.press("Escape")
    assert "3 answers would be lost" in steward.reads()
    steward.press("Escape")
    steward.will_pick(steward.folder / "out.csv")
    steward.click("Save the list")
    assert "5 rows read: 2 known, 0 possible, 3 new. 0 suppressed" in steward.reads()
    assert [row["crm_id"] for row in read_csv(steward.folder / "out.csv")] == ["8", "", "6", "", ""]
    assert steward.workspace.revision() == revision


def test_a_dropped_file_can_be_looked_up_instead_and_a_refusal_is_answered_in_the_column_check(steward):
    steward.drop(write(steward.folder, "show.csv", "Badge,Email\n1,uma@larkmoor.example\n"))
    steward.click("Only look it up")
    steward.choose(steward.dialog.targets["Email"], "note")
    steward.click("Look up")
    assert "has no column of names" in steward.reads()
    steward.choose(steward.dialog.targets["Email"], "email")
    steward.click("Look up")
    assert "Known 1" in steward.reads()
    steward.click("Save the list")
    assert "is the file that is looked up" in steward.reads()
    steward.press("Escape")
    assert (steward.dialog, len(steward.workspace.sources())) == (None, 2)


def test_a_match_that_is_due_is_offered_first(steward):
    workspace = steward.workspace
    workspace.import_files(
        [workspace.plan_import(write(steward.folder, "more.csv", "Name,Email\nCy Ash,cy@ash.example\n"))]
    )
    steward.click("Look up a list")
    steward.click("Match, then look up")
    assert "show.csv: 5 rows" in steward.reads()


def test_an_unknown_consent_value_is_answered_for_this_list_alone(steward):
    write(steward.folder, "show.csv", "Name,Email,Opt In\nCy Ash,cy@ash.example,Kod 7\nDi Elm,di@elm.example,Kod 8\n")
    steward.click("Look up a list")
    steward.choose(steward.dialog.values.choices["Opt In", "Kod 7"], Meaning.MAY_MAIL)
    assert "does not understand “Kod 8”." in steward.reads()
    steward.click("Look up")
    assert [row[3] for row in steward.rows()] == ["", "unknown value"]
    assert steward.workspace.lists.meanings.answers() == []
