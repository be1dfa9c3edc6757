"""What the table shows and allows while its threads are still at work."""

from collections.abc import Iterator
from threading import Event

import pytest
from PySide6.QtWidgets import QApplication

from steward.rules.filters import ColumnFilter
from steward.workspace.table.reading import TableReader
from tests.gui.contacts import EVERYONE, click_at, grid, make_contacts, marks
from tests.gui.user import User


class Gate:
    """Holds up each call of one of the reader's methods until it is opened."""

    def __init__(self, monkeypatch: pytest.MonkeyPatch, name: str) -> None:
        self.opened, self.calls = Event(), 0
        original = getattr(TableReader, name)

        def held(reader, *arguments, **options):
            if name != "suppression" or arguments[0] is None:
                self.calls += 1
                self.opened.wait(60)
            return original(reader, *arguments, **options)

        monkeypatch.setattr(TableReader, name, held)


@pytest.fixture
def check(user: User, monkeypatch: pytest.MonkeyPatch) -> Iterator[Gate]:
    """At the table, with the consent check still running."""
    gate = Gate(monkeypatch, "suppression")
    user.open(make_contacts(user.folder))
    user.press_without_waiting("Ctrl+3")
    user.qtbot.waitUntil(lambda: gate.calls == 1)
    yield gate
    gate.opened.set()


def test_rows_sort_before_the_consent_check_ends_and_nobody_looks_unsuppressed(user: User, check: Gate) -> None:
    feed = user.page.records.feed
    feed.change(sort_by="first_name")
    user.qtbot.waitUntil(lambda: feed.is_answered)
    assert user.listed() == sorted(EVERYONE)
    assert marks(user, "Greta") == marks(user, "Walt") == "Checking the suppression lists."
    feed.filter("suppressed", ColumnFilter(filled=False))
    user.qtbot.waitUntil(lambda: grid(user).is_faded)
    assert not feed.is_current
    check.opened.set()
    user.wait()
    assert "Greta" not in user.listed() and check.calls == 1


def test_a_copy_before_the_check_ends_is_marked_all_the_same(user: User, check: Gate) -> None:
    click_at(user, "Greta", "email")
    user.press_without_waiting("Ctrl+C")
    user.qtbot.waitUntil(lambda: "Copied 1 row" in user.sees())
    assert QApplication.clipboard().text() == "greta@larkmoor.example\tSuppressed: Unsubscribed"
    assert user.window.backend.table_checker.job


def test_leaving_stops_the_work_and_a_decision_elsewhere_starts_none(user: User, check: Gate) -> None:
    user.press("Ctrl+2", "A")
    check.opened.set()
    assert check.calls == 1 and len(user.listed()) == 8
    user.press("Ctrl+3")
    assert len(user.listed()) == 7 and marks(user, "Greta") == "Suppressed: Unsubscribed."


def test_nothing_is_changed_in_rows_that_are_not_yet_the_filters(lister: User, monkeypatch) -> None:
    feed, revision = lister.page.records.feed, lister.workspace.revision()
    lister.click("Change all in view")
    menu, gate = QApplication.activePopupWidget(), Gate(monkeypatch, "view")
    feed.filter("country", ColumnFilter(values=["France"]))
    next(each for each in menu.actions() if each.text() == "Approve…").trigger()
    menu.close()
    lister.window.activateWindow()
    lister.qtbot.waitUntil(grid(lister).hasFocus)
    for key in ("Del", "X"):
        lister.press_without_waiting(key)
    assert "still catching up" in lister.sees()
    gate.opened.set()
    lister.wait()
    assert lister.dialog is None and lister.workspace.revision() == revision


def test_a_key_after_a_search_is_not_for_whoever_is_still_on_the_desk(lister: User, monkeypatch) -> None:
    lister.press("Return", "Ctrl+F")
    gate, revision = Gate(monkeypatch, "view"), lister.workspace.revision()
    lister.type("lind")
    for key in ("Return", "A"):
        lister.press_without_waiting(key)
    gate.opened.set()
    lister.wait()
    assert lister.comparison.title.text() == "Gus Lind" and lister.workspace.revision() == revision
