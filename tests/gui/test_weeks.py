"""What a steward meets as newer files come in: disputes, timelines, snapshots and imports to undo."""

import pytest

from tests.gui.more_exports import pick_export
from tests.gui.people import STACKS
from tests.gui.queues import choose_queue, export_queue
from tests.gui.user import User

NEXT_WEEK = STACKS.replace("Chemist,Fen,North,C,Active,Kim,,2025-03-01", "Director,Fen,North,C,Active,Kim,,2025-06-01")


@pytest.mark.parametrize(("key", "title", "note"), [("Y", "Lead", "Asked her"), ("C", "Director", "")])
def test_a_disputed_lock_is_listed_and_answered(keeper: User, key: str, title: str, note: str) -> None:
    keeper.find("bell")
    keeper.press("T")
    keeper.type("Asked her")
    keeper.press("Return", "E")
    keeper.choose(keeper.dialog.field, "title")
    keeper.dialog.typed.setFocus()
    keeper.type("Lead")
    keeper.press("Return")
    keeper.import_file("stacks.csv", NEXT_WEEK)
    keeper.press("Ctrl+8")
    assert [row["source_value"] for row in export_queue(keeper)] == ["Director"]
    assert keeper.rows(keeper.page.review.list) == [["Una Bell, Title: now “Director”"]]
    assert keeper.golden("title") == ("Lead", "⚠ disputed · locked by you")
    assert "stacks says “Director” as of 1 Jun 2025" in keeper.sees()
    assert "“Asked her”" in keeper.sees()
    keeper.press(key)
    assert "No lock is disputed" in keeper.sees()
    keeper.press("Ctrl+3")
    keeper.find("bell")
    assert keeper.golden("title") == (title, "locked by you")
    assert keeper.comparison.view.golden["title"].lock.note == note


def test_a_job_change_leads_to_its_timeline_and_the_origins(keeper: User) -> None:
    keeper.press("Ctrl+8")
    choose_queue(keeper, "job-changes")
    assert "Moved to Norvik (1 Feb 2025)\nPromoted to Senior Buyer (20 Jan 2025)" in keeper.sees()
    assert "Planner, Norvik\nFeb 2025\n→ Job change\nSenior Buyer, Tarn\nJan 2025\n↑ Promotion" in keeper.sees()
    keeper.press("O")
    assert ["Owner", "Bo", "Newest", "stacks", "1 Feb 2025", "2 (id C11)"] in keeper.rows()


def take_snapshot(user: User, name: str) -> None:
    user.press("Ctrl+6")
    pick_export(user, "Frozen copies")
    user.click("Freeze today")
    user.type(name)
    user.press("Return")


def test_snapshots_are_taken_exported_compared_and_dropped(keeper: User) -> None:
    take_snapshot(keeper, "March")
    keeper.import_file("stacks.csv", NEXT_WEEK)
    keeper.press("Ctrl+6")
    keeper.click("Export this one")
    assert [row["title"] for row in keeper.export()] == ["Planner", "Chemist"]
    pick_export(keeper, "Frozen copies")
    keeper.click("Compare")
    changes = keeper.export()
    assert [(row["before"], row["after"]) for row in changes if row["field"] == "title"] == [("Chemist", "Director")]
    take_snapshot(keeper, "June")
    keeper.choose(keeper.page.export.snapshots.other, "March")
    keeper.click("Compare")
    assert keeper.export() == changes
    pick_export(keeper, "Frozen copies")
    keeper.click("Drop")
    assert [row[0] for row in keeper.rows()] == ["March"]
    keeper.press("Ctrl+Shift+Z")
    assert [row[0] for row in keeper.rows()] == ["June", "March"]


def test_the_history_is_searched_and_exported(keeper: User) -> None:
    take_snapshot(keeper, "March")
    keeper.press("Ctrl+7")
    keeper.find("snapshot march")
    assert len(keeper.rows()) == 1
    keeper.click("Undo this action")
    assert keeper.workspace.exports.snapshots.taken() == []
    assert [row["type"] for row in keeper.export()] == ["import", "rules", "match", "snapshot", "undo"]


def test_undoing_an_import_asks_first(keeper: User) -> None:
    keeper.import_file("stacks.csv", NEXT_WEEK)
    keeper.find("bell")
    keeper.press("Ctrl+Z", "Return")
    assert keeper.golden("title")[0] == "Director"
    keeper.press("Ctrl+Z")
    keeper.click("Undo the import")
    assert keeper.golden("title")[0] == "Chemist"
    keeper.press("Ctrl+Shift+Z")
    assert keeper.golden("title")[0] == "Director"


@pytest.mark.parametrize("screen", "012345678")
def test_every_screen_copes_when_the_first_import_is_undone(reviewer: User, screen: str) -> None:
    choose_queue(reviewer, "spot-check")
    reviewer.click("Draw a sample")
    reviewer.press("Return", "Ctrl+3", "K", "Esc", "Ctrl+1", "Down", "Ctrl+Z", f"Ctrl+{screen}", "Ctrl+Z")
    reviewer.click("Undo the import")
    assert reviewer.workspace.sources() == []
    for number in "012345678":
        reviewer.press(f"Ctrl+{number}")
        assert reviewer.dialog is None
        assert "Voss" not in reviewer.sees() + str(reviewer.rows())
    reviewer.press("Ctrl+Shift+Z")
    assert reviewer.workspace.browse.figures.summary().records == 16
