"""Fixtures that keep tests away from the real keyring and the real clock. tests/conftest.py gives them to all."""

import os

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail

# For the programs that tests start.
os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.entries = {}

    def get_password(self, service, username):
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        self.entries[service, username] = password

    def delete_password(self, service, username):
        del self.entries[service, username]


@pytest.fixture
def memory_keyring():
    """A keyring for one test. Without it, the computer seems to have none."""
    keyring.set_keyring(backend := MemoryKeyring())
    yield backend
    keyring.set_keyring(fail.Keyring())


@pytest.fixture
def pauses(monkeypatch):
    """Makes every wait for a CRM pass at once. Its sum is the seconds that would have passed."""
    seconds = []
    monkeypatch.setattr("steward.remote.crm.waiting._sleep", seconds.append)
    return seconds


@pytest.fixture
def any_callback_port(monkeypatch):
    """Lets a sign-in through the browser listen on a free port."""
    monkeypatch.setattr("steward.remote.crm.salesforce.browser._PORT", 0)
