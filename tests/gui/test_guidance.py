"""The window says what to do when it is empty, and never nudges or counts wrongly."""

from datetime import date, timedelta

import pytest

from steward.gui.comparison.wording import measured_probability
from steward.gui.window import status_bar
from steward.workspace import Workspace
from steward.workspace.review import queue
from tests.gui.queues import choose_queue
from tests.gui.user import User


def test_every_queue_and_goal_of_an_empty_workspace_leads_to_importing(user: User) -> None:
    Workspace.create(user.folder / "empty.steward").close()
    user.open(user.folder / "empty.steward")
    assert user.button("Import files").isEnabled()
    user.press("Ctrl+2")
    for name in ("patterns", "spot-check", "disputes", "due", "job-changes", "duplicates"):
        choose_queue(user, name)
        assert "Import a" in user.sees() and user.button("Import files").isEnabled()
    user.press("Ctrl+6")
    for goal in ("Update the CRM", "Share the clean list", "Send a campaign"):
        user.click(goal)
        assert "Import a" in user.sees() and not user.button("Export…").isEnabled()


def test_the_days_tally_starts_again_at_midnight(reviewer: User, monkeypatch: pytest.MonkeyPatch) -> None:
    class Tomorrow(date):
        @classmethod
        def today(cls) -> date:
            return date.today() + timedelta(days=1)

    reviewer.press("N")
    assert "1 decided today" in reviewer.sees()
    for module in (status_bar, queue):
        monkeypatch.setattr(module, "date", Tomorrow)
    reviewer.window.status.keep_current()
    assert "0 decided today" in reviewer.sees()


def test_accept_is_the_blue_button_only_for_a_likely_item(user: User) -> None:
    user.click("Try the sample")
    blue = {}
    items = user.workspace.review.queue.ids(order="likeliest")
    for item in (items[0], items[-1], items[1]):
        user.page.routes.review.emit([item])
        user.wait()
        chance = measured_probability(user.comparison.view.item, user.workspace.rules())
        blue[item] = chance >= 0.5, user.button("Accept").property("role") == "primary"
    assert list(blue.values()) == [(True, True), (False, False), (True, True)]
