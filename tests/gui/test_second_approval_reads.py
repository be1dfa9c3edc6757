"""The whole list of second approvals is slow to make, so no screen or decision key waits for it."""

import threading

import pytest

from steward.rules import Rules
from steward.workspace import Workspace
from steward.workspace.exchange import Choice
from steward.workspace.review import second_approval
from tests.gui.people import RULES
from tests.gui.user import User


@pytest.fixture
def reads(monkeypatch: pytest.MonkeyPatch) -> list[str]:
    """For each reading of decisions: "near" some records, or all of them on the "window" thread or "elsewhere"."""
    found, unconfirmed = [], second_approval.unconfirmed

    def noted(store, stewards, records):
        is_window = threading.current_thread() is threading.main_thread()
        found.append("near" if records is not None else "window" if is_window else "elsewhere")
        return unconfirmed(store, stewards, records)

    monkeypatch.setattr(second_approval, "unconfirmed", noted)
    return found


def require_and_decide(user: User) -> None:
    with Workspace.open(user.workspace.path, author="Ann") as ann:
        ann.ruleset.save(Rules.from_toml(f'{RULES}\n[team]\nsecond_approval = ["all"]'))
        ann.review.merge(["crm:1", "fair:1"])
        ann.review.merge(["crm:2", "fair:2"])
    user.window.backend.notice_outside_changes()
    user.wait()


def test_with_no_rule_nothing_is_read(reviewer: User, reads: list[str]) -> None:
    reviewer.press("N", "Ctrl+Z", "Ctrl+1", "Ctrl+4")
    assert reads == []


def test_no_screen_reads_it_all_on_the_windows_thread(reviewer: User, reads: list[str]) -> None:
    require_and_decide(reviewer)
    reviewer.press("N")
    reviewer.choose(reviewer.page.review.chooser, "second-approval")
    reviewer.press("Y", "Ctrl+Z", *(f"Ctrl+{number}" for number in range(1, 8)))
    assert set(reads) == {"near", "elsewhere"}


def test_in_a_hand_out_a_key_does_not_read_it_all(reviewer: User, reads: list[str]) -> None:
    require_and_decide(reviewer)
    exchange, path = reviewer.workspace.exchange, reviewer.folder / "robin.steward"
    exchange.hand_out(exchange.plan("Robin", Choice(duplicates=False, waiting=True)).shares[0], path)
    reviewer.open(path)
    reads.clear()
    reviewer.press("Y")
    assert "Hand-out for Robin: 1 left" in reviewer.sees()
    assert set(reads) == {"near"}
