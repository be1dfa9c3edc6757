"""The dialogs for choosing files."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from steward.gui.widgets import pickers
from tests.gui.people import make_workspace
from tests.gui.user import User


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the dialogs are the system's own")
def test_listing_the_workspaces_folder_keeps_its_lock(user: User) -> None:
    """Without it, a command that ends would delete the journal under the open window."""
    path = make_workspace(user.folder)
    user.window.open_workspace(path)
    user.press("N")
    for ask in (
        lambda: pickers.destination(user.window, "Save", user.folder / "out.csv"),
        lambda: pickers.one_file(user.window, "Open", "All files (*)", user.folder),
    ):
        QTimer.singleShot(300, lambda: QApplication.activeModalWidget().reject())
        assert ask() is None
    subprocess.run([sys.executable, "-m", "steward", "history", path], check=True, capture_output=True)
    assert path.with_name("people.steward-wal").exists()
