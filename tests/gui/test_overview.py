import threading
from datetime import date, timedelta

import pytest

from steward.gui.screens.overview import screen
from steward.support.errors import StewardError
from steward.workspace import Workspace
from steward.workspace.browse import Figures, next_steps
from tests.gui.people import write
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
    table = reviewer.page.overview.gaps.table
    table.setFocus()
    table.selectRow(reviewer.rows(table).index(["Email", "92%", "", "1"]))
    reviewer.press("Return", "Return")
    assert reviewer.comparison.title.text() == "Ivo Penn"
    reviewer.press("Ctrl+0")
    reviewer.click("Gained new records: 1 person")
    reviewer.press("Return")
    assert reviewer.comparison.title.text() == "Uma Roth"


def test_the_next_step_leads_from_review_to_the_report(reviewer: User) -> None:
    def next_is(title: str) -> None:
        reviewer.press("Ctrl+0")
        assert reviewer.page.overview.next_step.title.text() == f"Next: {title}"

    next_is("Review 4 possible duplicates")
    reviewer.press("Space", "N", "N", "N", "N")
    next_is("Load your list of unsubscribes")
    reviewer.will_pick(write(reviewer.folder, "unsubscribed.csv", "Email\numa@larkmoor.example\n"))
    reviewer.press("Space")
    assert reviewer.page.current is reviewer.page.suppression and "unsubscribed.csv" in reviewer.sees()
    reviewer.press("Esc", "Ctrl+0")
    reviewer.click("Go to Export")
    reviewer.export()
    next_is("Report on the results")
    reviewer.will_pick(reviewer.folder / "report.pdf")
    reviewer.press("Space")
    assert "The report is saved" in reviewer.sees() and (reviewer.folder / "report.pdf").read_bytes()[:4] == b"%PDF"


def test_the_last_match_follows_decisions(reviewer: User) -> None:
    reviewer.find("reyle")
    reviewer.press("A", "Ctrl+0")
    assert "involving 7 people" in reviewer.sees()
    reviewer.click("Put in doubt then, and still waiting: 7 people")
    assert len(reviewer.listed()) == 7


def test_old_figures_go_as_soon_as_another_program_writes(reviewer: User, monkeypatch: pytest.MonkeyPatch) -> None:
    reviewer.press("Ctrl+0")
    overview, may_count, count = reviewer.page.overview, threading.Event(), Figures.overview
    monkeypatch.setattr(Figures, "overview", lambda figures: may_count.wait(60) and count(figures))
    with Workspace.open(reviewer.workspace.path) as other:
        other.review.merge(["crm:4", "fair:5"])
    overview.keep_current()
    while_counting = overview.entities.figure.text(), reviewer.rows(), "Review 4" in reviewer.sees()
    may_count.set()
    reviewer.wait()
    assert while_counting == ("…", [], False) and overview.entities.figure.text() == "12"


def test_a_week_passes_with_the_window_open(reviewer: User, monkeypatch: pytest.MonkeyPatch) -> None:
    class NextWeek(date):
        @classmethod
        def today(cls) -> date:
            return date.today() + timedelta(7)

    reviewer.press("Ctrl+0")
    for module in (screen, next_steps):
        monkeypatch.setattr(module, "date", NextWeek)
    reviewer.page.overview.keep_current()
    reviewer.wait()
    assert reviewer.button("Run again").isEnabled()


def test_counting_goes_on_after_other_work_took_its_place(reviewer: User) -> None:
    reviewer.window.go_to("Overview")
    reviewer.window.backend.read("", Workspace.sources, bool)
    reviewer.qtbot.waitUntil(lambda: bool(reviewer.rows(reviewer.page.overview.gaps.table)), timeout=60_000)
    assert "Counting…" not in reviewer.sees()


def test_a_failure_to_count_is_shown_once_and_can_be_retried(reviewer: User, monkeypatch: pytest.MonkeyPatch) -> None:
    def refuse(*_: object) -> None:
        raise StewardError("The disk is away.")

    with monkeypatch.context() as failing:
        failing.setattr(Figures, "completeness", refuse)
        reviewer.press("Ctrl+0")
        reviewer.page.overview.keep_current()
        assert "The disk is away." in reviewer.sees() and not reviewer.window.backend.is_working
    reviewer.click("Try again")
    assert reviewer.page.overview.records.figure.text() == "16"


def test_lesser_fields_are_folded_away(user: User) -> None:
    user.import_file("crm.csv", "Id,Name,Email\n1,Ida Renwick,ida@tarn.example\n2,Bo Fenwick,\n")
    user.press("Ctrl+0")
    table = user.page.overview.gaps.table
    assert [row[:2] for row in user.rows(table)] == [["Email", "50%"], ["First name", "100%"], ["Last name", "100%"]]
    user.click("Show 3 other fields")
    assert ["Middle name", "0%", "", "2"] in user.rows(table)
