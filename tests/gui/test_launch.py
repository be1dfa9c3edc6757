"""Starting the window from the desktop, with files, and with nowhere to print."""

import logging
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from steward.gui import app, launch
from tests.gui.people import make_workspace


@pytest.fixture
def shown(monkeypatch, tmp_path):
    """The messages that the system is asked to show, in a program on Windows with no standard streams."""
    messages = []
    system = SimpleNamespace(platform="win32", stdout=None, stderr=None, argv=["steward-app"], exit=sys.exit)
    user32 = SimpleNamespace(MessageBoxW=lambda _owner, text, _title, _icon: messages.append(text))
    monkeypatch.setattr(launch, "sys", system)
    monkeypatch.setattr(launch, "ctypes", SimpleNamespace(windll=SimpleNamespace(user32=user32)))
    monkeypatch.setattr(launch, "why_no_window", lambda: "")
    monkeypatch.setattr(launch, "user_log_path", lambda *_, **__: tmp_path)
    monkeypatch.setattr(logging.getLogger("steward"), "handlers", [])
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    yield messages
    for each in (system.stdout, system.stderr, *logging.getLogger("steward").handlers):
        each.close()


@pytest.fixture
def new_file(tmp_path):
    (path := tmp_path / "Zoë's #1 list.csv").write_text("Id,Name,Email\n1,Bo Fenwick,bo@fen.example\n")
    return path


def test_the_arguments_are_a_workspace_and_files(shown, monkeypatch, tmp_path):
    started = []
    monkeypatch.setattr(app, "run", lambda *given: started.append(given))
    launch.sys.argv += ["a.csv", "TEAM.STEWARD", "b.xlsx"]
    launch.main()
    assert started == [(Path("TEAM.STEWARD"), [Path("a.csv"), Path("b.xlsx")])]
    assert launch.sys.stdout.write("harmless") and not shown and not (tmp_path / "faults.log").exists()


def test_a_failure_at_the_start_is_shown_and_logged(shown, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "steward.gui.app", None)
    with pytest.raises(SystemExit, match="1"):
        launch.main()
    assert shown[0].startswith("ModuleNotFoundError") and str(tmp_path / "faults.log") in shown[0]
    assert "Traceback" in (tmp_path / "faults.log").read_text()


def test_a_missing_library_is_shown_by_the_desktops_own_tool(shown, monkeypatch, tmp_path):
    (tool := tmp_path / "zenity").write_text(f'#!/bin/sh\necho "$@" > "{tmp_path}/said"')
    tool.chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(launch, "why_no_window", lambda: "Qt needs libegl1")
    launch.sys.platform = "linux"
    with pytest.raises(SystemExit, match="1"):
        launch.main()
    assert (tmp_path / "said").read_text().endswith("--text Qt needs libegl1\n")


def test_a_file_is_offered_for_import_into_the_workspace(user, tmp_path, new_file):
    app.open_at_start(user.window, path := make_workspace(tmp_path), [new_file])
    user.wait()
    assert user.workspace.path == path and "1 row" in user.sees()


def test_no_file_is_offered_if_its_workspace_does_not_open(user, tmp_path, new_file):
    app.open_at_start(user.window, tmp_path / "gone.steward", [new_file])
    assert user.window.import_page is None and "gone.steward" in user.sees()


def test_a_file_alone_starts_a_new_workspace(user, new_file, monkeypatch):
    monkeypatch.chdir(new_file.parent)
    app.open_at_start(user.window, None, [Path(new_file.name)])
    user.wait()
    assert "1 row" in user.sees()


def test_a_workspace_from_the_system_opens_unless_a_question_is_waiting(user, tmp_path):
    path = make_workspace(tmp_path)
    user.window.show_failure("Read this first.")
    user.window.take_files([path])
    assert user.window.workspace_page is None
    user.click("OK")
    user.window.take_files([path])
    assert user.workspace.path == path


def test_the_file_that_macos_sends_as_an_event_is_opened(tmp_path):
    """In a process of its own, since there can be only one application."""
    script = """if True:
        import sys
        from PySide6.QtGui import QFileOpenEvent
        from steward.gui import app

        def exec_once(running):
            running.sendEvent(running, QFileOpenEvent(sys.argv[1]))
            (window,) = (each for each in running.topLevelWidgets() if isinstance(each, app.MainWindow))
            print(window.backend.workspace.path.name)
            window.close()

        app.Application.exec = exec_once
        app.run(None)
    """
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(tmp_path), "HOME": str(tmp_path)}
    command = [sys.executable, "-c", script, path := make_workspace(tmp_path)]
    assert subprocess.run(command, env=environment, capture_output=True, text=True).stdout == f"{path.name}\n"
