"""The dialogs for replacements, spellings and standards."""

import pytest

from steward.gui.cleaning import offer_replacement, offer_spelling_groups, offer_standard, standards_for
from tests.desk import Desk


@pytest.fixture
def cleaner(user, tmp_path):
    with Desk(tmp_path) as desk:
        desk.load(
            """
            id,Name,Email,State,Company,Opted Out
            1,Ada Quill,ada@quill.example,Calif.,Tarn Mills,no
            2,Bram Roke,bram@roke.example,California,TARN MILLS,no
            3,Cleo Sayle,cleo@sayle.example,Calif.,Tarn Milks,no
            4,Dov Tull,dov@tull.example,<b>Oz</b>,Tarn Mills,no
            """
        )
    user.open(desk.ws.path)
    return user


def offer(user, dialog, field, *more):
    dialog(user.window, user.window.backend, user.workspace.fields()[field], *more)
    user.wait()


def rules(user):
    return [each.says for each in user.workspace.ruleset.cleaning.rules()]


def test_replacing_by_keyboard(cleaner):
    offer(cleaner, offer_replacement, "region", ["Calif."])
    assert cleaner.rows() == [["Calif.", "2"], ["<b>Oz</b>", "1"], ["California", "1"]]
    cleaner.type("CA")
    cleaner.dialog.search.setFocus()
    cleaner.type("forn")
    cleaner.press("Return", "Space", "Return")
    assert cleaner.rows() == [["Calif.", "CA", "2"], ["California", "CA", "1"]] and rules(cleaner) == []
    cleaner.press("Return")
    assert cleaner.dialog is None and len(rules(cleaner)) == 2
    cleaner.press("Ctrl+Z")
    assert rules(cleaner) == []


def test_a_refusal_is_shown_where_it_can_be_mended(cleaner):
    offer(cleaner, offer_replacement, "email", ["ada@quill.example"])
    cleaner.type("ada")
    cleaner.click("Preview")
    assert "not one email address" in cleaner.sees()
    cleaner.press("Escape")
    offer(cleaner, offer_replacement, "opted_out")
    assert "it is read for consent" in cleaner.reads()


def test_groups_are_applied_as_one_action(cleaner):
    offer(cleaner, offer_spelling_groups, "company")
    dialog, revision = cleaner.dialog, cleaner.workspace.revision()
    assert [row[2] for row in cleaner.rows()] == ["Same letters", "Nearly the same"] and dialog.rows.ticked == {0}
    cleaner.press("Down", "Tab", "Ctrl+A")
    cleaner.type("Tarn Ltd")
    cleaner.click("Preview")
    cleaner.click("Back")
    assert cleaner.dialog is dialog
    cleaner.click("Preview")
    cleaner.click("Apply")
    assert cleaner.workspace.ruleset.cleaning.counts("company") == [("Tarn Ltd", 4)]
    assert cleaner.workspace.revision() == revision + 1


def test_a_picklist_lists_what_fails_it_and_can_be_removed_from_the_rules_screen(cleaner):
    assert list(standards_for(cleaner.workspace.fields()["region"])) == ["state code", "state name", "picklist"]
    offer(cleaner, offer_standard, "region", "picklist")
    assert not cleaner.dialog.confirm.isEnabled()
    cleaner.type("CALIF")
    cleaner.click("Preview")
    assert cleaner.rows() == [["Calif.", "CALIF", "2"], ["<b>Oz</b>", "1"], ["California", "1"]]
    cleaner.click("Apply")

    cleaner.press("Ctrl+5")
    cleaner.click("Cleaning rules")
    cleaner.click("Show what it cannot read")
    assert cleaner.rows() == [["<b>Oz</b>", "1"], ["California", "1"]]
    cleaner.click("OK")
    cleaner.click("Remove")
    cleaner.click("Apply")
    assert cleaner.rows() == [] and "none yet" in cleaner.sees()


def test_a_draft_on_the_rules_screen_keeps_the_cleaning_rules(cleaner):
    cleaner.press("Ctrl+5")
    cleaner.page.rules.draft.change_section("refresh", email_on_bounce=False)
    offer(cleaner, offer_standard, "region")
    cleaner.click("Preview")
    cleaner.click("Apply")
    cleaner.apply_rules()
    assert len(rules(cleaner)) == 1 and not cleaner.workspace.rules().refresh.email_on_bounce
