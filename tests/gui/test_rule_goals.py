"""The three main choices that the Rules screen starts with."""

import pytest

from steward.gui.comparison.dialogs.lock_clash import ClashDialog
from steward.workspace.review import LockClashError
from tests.gui.user import User

HUBSPOT = """Record ID,First Name,Last Name,Email,Job Title,Contact owner,Spoke on,Create Date,Last Modified Date
101,Ilse,Varga,ilse@orchard.example,Buyer,,2025-06-01,2019-05-01,2021-01-05
102,Ilse,Varga,ilse@orchard.example,Head of Buying,Priya Nair,2023-06-01,2020-05-01,2024-03-09
103,Tomas,Brandt,tomas@quay.example,Pilot,,,2020-05-01,2024-03-09
"""


def start(user: User) -> None:
    user.import_file("hubspot.csv", HUBSPOT)
    user.press("Ctrl+5")


def master(user: User) -> str:
    return user.workspace.entities.get(["hubspot:101"])[0].master.source_id


def test_a_preset_names_its_column_and_the_preview_counts_the_survivors(user: User) -> None:
    start(user)
    assert not user.page.rules.tabs.isVisible()
    user.choose(user.page.rules.goals.survivor.choice, "oldest")
    assert "It goes by “Create Date” in hubspot." in user.reads()
    user.click("Apply")
    assert "1 survivor would change" in user.reads()
    assert user.rows() == [["Another survivor", "Ilse Varga", "hubspot:102 → 101 (oldest)"]]
    user.click("Apply")
    assert master(user) == "101"
    user.choose(user.page.rules.goals.survivor.choice, "usual")
    user.apply_rules()
    assert user.workspace.rules().survivorship.best_record is None


def test_a_preset_asks_for_a_column_that_it_cannot_find(user: User) -> None:
    start(user)
    goal = user.page.rules.goals.survivor
    user.choose(goal.choice, "activity")
    assert "No column was found for the last activity in hubspot." in user.reads()
    user.choose(goal.columns["activity"], "Spoke on")
    assert "No column was found" not in user.reads()
    user.apply_rules()
    assert master(user) == "101"


def test_the_values_can_follow_the_survivor(user: User) -> None:
    start(user)
    user.choose(user.page.rules.goals.survivor.choice, "oldest")
    user.choose(user.page.rules.goals.values.choice, "best_record")
    user.apply_rules()
    assert user.workspace.entities.get(["hubspot:101"])[0].values["title"] == "Buyer"


def test_how_sure_a_merge_must_be_follows_the_tabs_and_back(user: User) -> None:
    start(user)
    rules = user.page.rules
    user.choose(rules.goals.sureness.choice, "never")
    user.apply_rules()
    assert not user.are_together("hubspot:101", "hubspot:102")
    user.press("Ctrl+5")
    user.choose(rules.goals.sureness.choice, "careful")
    user.click("More rules")
    assert (rules.cascade.form.then.value, rules.cascade.form.merge_at.value()) == ("merge", 99)
    rules.cascade.form.merge_at.setValue(95)
    user.click("Back to the main choices")
    assert rules.goals.sureness.choice.currentText() == "When it is 95% sure"
    user.choose(rules.cascade.preset, "email")
    assert not rules.goals.sureness.choice.isEnabled()


def test_a_merge_of_two_chosen_records_asks_which_survives(user: User) -> None:
    start(user)
    review, refs = user.workspace.review, ["hubspot:101", "hubspot:103"]
    for ref in refs:
        review.locks.choose_survivor(ref)
    with pytest.raises(LockClashError) as clash:
        review.merge(refs)
    dialog = ClashDialog(user.window, clash.value.clashes, user.workspace.fields())
    dialog.ask(lambda: review.merge(refs, dialog.keep()))
    assert "Which record should survive?" in user.reads()
    user.click("“hubspot:101”, chosen by")
    user.click("Keep and merge")
    assert master(user) == "101"
