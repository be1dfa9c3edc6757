from pathlib import Path

from steward.files.reading.tables import read_table
from steward.workspace import jobs
from tests.gui.user import User


def test_two_searches_can_be_compared_explained_and_merged(reviewer: User) -> None:
    reviewer.press("Ctrl+3")
    reviewer.find("roth")
    reviewer.press("K")
    reviewer.type("greta")
    reviewer.press("Return", "W")
    assert "Not matched: none of the steps fires." in reviewer.sees()
    reviewer.press("A")
    assert reviewer.are_together("crm:8", "crm:2")
    reviewer.find("voss")
    assert len(reviewer.comparison.view.entities) == 1


def test_a_selection_can_be_marked_as_not_the_same(reviewer: User) -> None:
    reviewer.press("Ctrl+3")
    reviewer.find("holm")
    reviewer.press("Shift+Down", "N", "W")
    assert "Kept apart by" in reviewer.sees()


def test_the_status_filter_and_approval(reviewer: User) -> None:
    reviewer.press("Ctrl+3")
    reviewer.tick("status", "Merged automatically")
    assert "3 of 13 people" in reviewer.sees()
    reviewer.click("Open side by side")
    reviewer.press("A")
    assert reviewer.comparison.headline.text() == "ENT-0000005 · approved"
    assert "2 of 13 people" in reviewer.sees()


def test_one_old_decision_is_undone_and_redone_alone(reviewer: User) -> None:
    for surname in ("brisco", "reyle"):
        reviewer.find(surname)
        reviewer.press("A")
    reviewer.press("Ctrl+7", "Down")
    reviewer.click("Undo this action")
    assert not reviewer.are_together("crm:1", "fair:1")
    assert reviewer.are_together("crm:4", "fair:5")
    reviewer.click("Redo this action")
    reviewer.click("Show its records")
    assert reviewer.comparison.title.text() == "Walter Brisco"
    assert len(reviewer.comparison.view.entities) == 1


def test_long_lists_are_read_as_they_are_scrolled(user: User, tmp_path, monkeypatch) -> None:
    monkeypatch.setattr("steward.gui.screens.review.duplicates.FIRST_IDS", 20)
    user.open(Path(jobs.demo(tmp_path / "sample").workspace))
    queue, entities = user.workspace.review.queue.ids(), sorted(user.workspace.browse.find())
    for keys, everything in ((["Ctrl+2"], queue), (["Ctrl+3", "Return"], entities)):
        user.press(*keys)
        listing = user.page.current.list
        assert len(listing.ids) < len(everything) and f"{len(everything):,} " in user.sees()
        user.press("End")
        assert listing.ids == everything and listing.selected_ids() == everything[-1:]
    user.find("salesforce")
    assert f"{len(user.workspace.browse.find('salesforce')):,} of {len(entities):,} people" in user.sees()


def test_the_history_exports_as_a_workbook(reviewer: User) -> None:
    reviewer.press("Ctrl+7")
    reviewer.choose(reviewer.page.history.format, "xlsx")
    reviewer.will_pick(reviewer.folder / "history.xlsx")
    reviewer.click("Export…")
    assert "type" in read_table(reviewer.folder / "history.xlsx").headers
