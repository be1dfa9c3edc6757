"""Whose an action is, and whose an undo takes back."""

import os
from pathlib import Path

import pytest

from steward.support.errors import StewardError
from steward.workspace.core import Names
from tests.stewards.office import BRISCO, HOLM, OKELL


def test_the_login_name_serves_until_one_is_stated_and_a_script_outranks_both(office, monkeypatch):
    names = office[None].history.names
    assert (names.own, names.is_stated) == ("tester", False)
    Names().state("  Zoë   Adair ")
    assert (names.own, names.is_stated) == ("Zoë Adair", True)
    monkeypatch.setenv("STEWARD_NAME", "Nightly run")
    office[None].review.merge(BRISCO)
    assert office[None].history.actions(1)[0].author == "Nightly run"
    assert office["Ann"].history.author == "Ann"
    with pytest.raises(StewardError, match="STEWARD_NAME"):
        names.state("Zoë")


@pytest.mark.parametrize("name", ["", "  ", "x" * 81, "Ann\x1b[2J"])
def test_a_name_that_is_no_name_is_refused(name):
    with pytest.raises(StewardError, match="Give a name"):
        Names().state(name)
    assert not Names().is_stated


def test_damaged_settings_stop_no_work():
    Path(os.environ["STEWARD_SETTINGS"], "name.json").write_bytes(b'{"name": [\xff')
    assert Names().own == "tester"
    assert Names().state("Ann") == Names().own == "Ann"


def test_undo_and_redo_take_your_own_and_say_whose_the_last_is(office):
    ann, bob = office["Ann"], office["Bob"]
    own, others = ann.review.merge(BRISCO), bob.review.merge(OKELL)
    said = ann.history.undo().message
    assert said.startswith(f"Undid action {own.action}: Merged")
    assert said.endswith(f"The last action, number {others.action}, is Bob's, and it stands.")
    assert {"1", "2", "3+4"} <= office.desk.groups()
    with pytest.raises(StewardError, match=r"You, Ann, have nothing of your own to undo.*Bob's.*give its number"):
        ann.history.undo()
    with pytest.raises(StewardError, match="nothing to redo"):
        bob.history.redo()
    bob.review.reject(HOLM)
    ann.history.redo()
    assert {"1+2", "3+4"} <= office.desk.groups()
    assert ann.history.undo(others.action).message.startswith(f"Undid Bob's action {others.action}")
    assert (ann.history.next_redo().id, bob.history.next_redo()) == (others.action, None)


def test_work_under_a_login_or_a_former_name_stays_yours_for_everyone(office):
    me = office[None]
    first = me.review.merge(BRISCO)
    me.history.names.state("Jo")
    second = me.review.merge(OKELL)
    me.history.names.state("Jo Marsh")
    assert [me.history.undo().message.partition(":")[0] for _ in "12"] == [
        f"Undid action {each.action}" for each in (second, first)
    ]
    colleague = office["Bob"].history
    assert colleague.names.everyone() == ["Jo Marsh"]
    assert {each.author for each in colleague.search(by="jo marsh")} == {"tester", "Jo", "Jo Marsh"}
    assert colleague.search(by="Jo") == colleague.search(by="Jo Marsh")


def test_someone_else_at_the_same_computer_does_not_inherit_the_work(office):
    me = office[None]
    me.history.names.state("Ann")
    merged = me.review.merge(BRISCO)
    me.history.names.state("Bob", is_someone_else=True)
    assert me.history.next_undo() is None
    me.history.names.state("ann", is_someone_else=True)
    assert me.history.next_undo().id == merged.action


def test_the_history_and_its_export_filter_by_person(office):
    office["Ann"].review.merge(BRISCO, note="same desk")
    office["Bob"].review.merge(OKELL, note="same desk")
    assert [each.author for each in office["Ann"].history.search("desk", by="bob")] == ["Bob"]
    assert [row["author"] for row in office.desk.export("history", by="Ann")] == ["Ann"]
    with pytest.raises(StewardError, match=r"Nobody called “Cy”.*Ann, Bob, tester"):
        office.desk.export("history", by="Cy")
