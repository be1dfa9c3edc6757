"""Cancelling, closing and failing in the middle of a write leave the workspace as it was."""

import sys
import threading
from typing import Any

import pytest

from steward.gui.app import report_errors_in
from steward.support.errors import CancelledError
from steward.support.progress import Progress
from steward.workspace import Workspace
from steward.workspace.browse import Figures
from steward.workspace.core import Core
from steward.workspace.exports import ExportService
from steward.workspace.history import HistoryService
from steward.workspace.matcher import MatchService
from steward.workspace.review.follow_ups import FollowUps
from tests.gui.people import CRM
from tests.gui.user import User


@pytest.fixture
def held(user: User, monkeypatch: pytest.MonkeyPatch) -> threading.Event:
    """Makes a match in the window pause, with most of its work written, until it is cancelled."""
    reached, match = threading.Event(), MatchService.run

    def slow_match(self: MatchService, refit: bool = False, progress: Progress | None = None) -> Any:
        def pause(step: str, done: float) -> None:
            if done > 0.85 and progress:
                job = user.window.backend.writing
                reached.set()
                job.cancelled.wait(60)
                progress(step, done)

        return match(self, refit, pause)

    monkeypatch.setattr(MatchService, "run", slow_match)
    return reached


def test_cancelling_a_first_import_leaves_no_workspace(user: User, held: threading.Event) -> None:
    user.start_import("crm.csv", CRM)
    user.button("Import and match").click()
    assert held.wait(60)
    user.press("Esc")
    assert "Cancelled. Nothing was changed." in user.sees()
    assert not list(user.folder.glob("*.steward*"))
    assert user.button("Import and match").isEnabled()


def test_cancelling_new_rules_keeps_the_old_ones_and_the_draft(reviewer: User, held: threading.Event) -> None:
    before = reviewer.workspace.revision()
    reviewer.press("Ctrl+5")
    reviewer.choose(reviewer.page.rules.cascade.preset, "email")
    reviewer.button("Apply and match").click()
    assert held.wait(60)
    reviewer.click("Cancel")
    assert reviewer.workspace.revision() == before
    assert reviewer.page.rules.has_changes


def test_closing_during_a_match_rolls_it_back(reviewer: User, held: threading.Event) -> None:
    path, before = reviewer.workspace.path, reviewer.workspace.revision()
    reviewer.press("Ctrl+Shift+R")
    reviewer.press_without_waiting("Return")
    assert held.wait(60)
    assert reviewer.window.close()
    assert not [each for each in threading.enumerate() if each.name.startswith("steward-")]
    with Workspace.open(path) as workspace:
        assert (workspace.revision(), workspace.entities.check()) == (before, [])


def test_closing_straight_after_a_decision_still_saves_it(reviewer: User) -> None:
    path = reviewer.workspace.path
    reviewer.press_without_waiting("A")
    reviewer.window.close()
    with Workspace.open(path) as workspace:
        assert workspace.history.actions(1)[0].type == "merge"


def fail(*_: object, **__: object) -> None:
    raise KeyError("-".join(["walt", "brisco"]))


def test_an_unexpected_error_in_a_write_is_shown_plainly(
    reviewer: User, monkeypatch: pytest.MonkeyPatch, caplog: pytest.LogCaptureFixture
) -> None:
    before = reviewer.workspace.revision()
    monkeypatch.setattr(Core, "finish", fail)
    reviewer.press("A")
    assert "Something unexpected went wrong (KeyError)" in reviewer.sees()
    assert "walt-brisco" not in caplog.text
    assert (reviewer.workspace.revision(), reviewer.workspace.entities.check()) == (before, [])


def test_running_out_of_memory_is_shown_plainly(reviewer: User, monkeypatch: pytest.MonkeyPatch) -> None:
    def exhaust_memory(*_: object) -> None:
        raise MemoryError

    before = reviewer.workspace.revision()
    monkeypatch.setattr(Core, "finish", exhaust_memory)
    reviewer.press("A")
    assert "There was not enough memory" in reviewer.sees()
    assert reviewer.workspace.revision() == before


def test_an_item_that_fails_to_load_cannot_be_decided(reviewer: User, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_errors_in(reviewer.window)
    monkeypatch.setattr(HistoryService, "notes_on", fail)
    reviewer.press_without_waiting("Down")
    reviewer.qtbot.waitUntil(lambda: reviewer.dialog is not None)
    assert "Something unexpected went wrong" in reviewer.sees()
    assert not reviewer.comparison.commands.accept.isEnabled()


@pytest.mark.parametrize(("key", "read"), [("Ctrl+0", "completeness"), ("Ctrl+6", "preview"), ("Ctrl+8", "read")])
def test_a_long_read_stops_when_its_screen_is_left(
    reviewer: User, monkeypatch: pytest.MonkeyPatch, key: str, read: str
) -> None:
    reached, left, stopped = threading.Event(), threading.Event(), threading.Event()

    def endless(_: object, *given: Any, **named: Any) -> None:
        reached.set()
        left.wait(60)
        try:
            (named.get("progress") or given[-1])("Reading", 0.5)
        except CancelledError:
            stopped.set()
            raise

    monkeypatch.setattr({"completeness": Figures, "preview": ExportService, "read": FollowUps}[read], read, endless)
    reviewer.press_without_waiting(key)
    reviewer.qtbot.waitUntil(reached.is_set, timeout=60_000)
    assert ("Counting…" in reviewer.sees()) == (read == "completeness")
    reviewer.press("Ctrl+2")
    left.set()
    assert stopped.wait(60)


def test_a_read_that_reports_no_progress_stops_at_its_next_query(reviewer: User) -> None:
    backend, reached, given_up, read = reviewer.window.backend, threading.Event(), threading.Event(), []

    def work(workspace: Workspace) -> None:
        reached.set()
        given_up.wait(60)
        read.append(workspace.review.queue.length())

    backend.read("", work, read.append)
    assert reached.wait(60)
    backend.stop_reading()
    given_up.set()
    backend.read("", lambda workspace: len(workspace.sources()), read.append)
    reviewer.wait()
    assert read == [2]
