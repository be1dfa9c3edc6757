"""A real window, offscreen, whose settings and data stay in a temporary folder."""

from collections.abc import Iterator
from pathlib import Path

import pytest
from pytestqt.qtbot import QtBot

from steward.gui.widgets import decision_delay
from steward.workspace import jobs
from tests.gui.contacts import make_contacts
from tests.gui.people import make_stacks, make_workspace
from tests.gui.user import User


@pytest.fixture(scope="session")
def qapp_args() -> list[str]:
    """Not through the environment, which the command line's tests would inherit."""
    return ["steward", "-platform", "offscreen"]


@pytest.fixture
def user(qtbot: QtBot, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[User]:
    """At the welcome screen."""
    monkeypatch.setattr(jobs, "user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.setattr(jobs, "workspaces_folder", lambda: tmp_path)
    monkeypatch.setattr(decision_delay, "DELAY_MS", 0)
    made = User(qtbot, tmp_path, monkeypatch)
    yield made
    made.leave()


@pytest.fixture
def reviewer(user: User, tmp_path: Path) -> User:
    """At the queue of the workspace that people.py describes."""
    user.open(make_workspace(tmp_path))
    return user


@pytest.fixture
def keeper(user: User, tmp_path: Path) -> User:
    """In the workspace where three systems tell of Ida Renwick."""
    user.open(make_stacks(tmp_path))
    return user


@pytest.fixture
def lister(user: User, tmp_path: Path) -> User:
    """At the table of the people that contacts.py describes."""
    user.open(make_contacts(tmp_path))
    user.press("Ctrl+3")
    return user
