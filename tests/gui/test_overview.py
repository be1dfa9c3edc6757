import pytest

from steward.store import facts
from tests.gui.user import User


def test_the_figures_lead_to_their_records(reviewer: User) -> None:
    reviewer.press("Ctrl+0")
    overview, listed = reviewer.page.overview, reviewer.page.records.table
    tiles = (overview.records, overview.entities, overview.duplicates, overview.backlog, overview.precision)
    assert [each.figure.text() for each in tiles] == ["16", "13", "3", "4", "–"]
    assert reviewer.rows(overview.overlap) == [
        ["In both crm and fair", "3"],
        ["Only in crm", "5"],
        ["Only in fair", "5"],
    ]
    for tile, entities in ((overview.duplicates, 3), (overview.entities, 13)):
        tile.click()
        reviewer.wait()
        assert (listed.isVisible(), len(reviewer.listed())) == (True, entities)
        reviewer.press("Ctrl+0")
    overview.overlap.setFocus()
    overview.overlap.selectRow(2)
    reviewer.press("Return")
    assert "Those only in fair" in reviewer.sees()
    assert len(reviewer.listed()) == 5
    reviewer.press("Ctrl+0")
    overview.precision.click()
    assert reviewer.page.current.queue.name == "spot-check"


def test_gaps_and_the_last_match_are_there_after_a_restart(reviewer: User) -> None:
    reviewer.import_file("web.csv", "id,First name,Last name,Email\n1,Ivo,Penn,n/a\n2,Uma,Roth,uma@larkmoor.example\n")
    reviewer.restart()
    reviewer.click("people")
    reviewer.press("Ctrl+0")
    table = reviewer.page.overview.completeness
    table.setFocus()
    table.selectRow(reviewer.rows(table).index(["Email", "92%", "", "1"]))
    reviewer.press("Return", "Return")
    assert reviewer.comparison.title.text() == "Ivo Penn"
    reviewer.press("Ctrl+0")
    reviewer.click("Gained new records: 1 person")
    reviewer.press("Return")
    assert reviewer.comparison.title.text() == "Uma Roth"


def test_completeness_is_the_same_in_batches_and_reports_each(reviewer: User, monkeypatch: pytest.MonkeyPatch) -> None:
    at_once, shares = reviewer.workspace.browse.figures.completeness(), []
    monkeypatch.setattr(facts, "_BATCH", 4)
    assert reviewer.workspace.browse.figures.completeness(lambda _, done: shares.append(done)) == at_once
    assert shares == [0, 0.25, 0.5, 0.75]
