import subprocess
import sys
from pathlib import Path

import pytest

from steward.gui import startup

pytestmark = pytest.mark.skipif(not sys.platform.startswith("linux"), reason="Only Linux can lack a display")


@pytest.fixture(autouse=True)
def no_display(monkeypatch: pytest.MonkeyPatch) -> None:
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(startup, "_loads", lambda _: True)


def test_it_does_not_load_qt() -> None:
    code = "import sys, steward.gui.startup; print('PySide6' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


def test_no_display_is_said_plainly() -> None:
    assert startup.why_no_window().startswith("There is no display.")


def test_a_chosen_platform_needs_no_display(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    assert startup.why_no_window() == ""


def test_an_x_display_that_does_not_answer(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("DISPLAY", "not-a-display")
    assert startup.why_no_window().startswith("Nothing answers at the display “not-a-display”")


def test_a_wayland_display_must_exist(monkeypatch: pytest.MonkeyPatch, tmp_path: Path) -> None:
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-9")
    assert startup.why_no_window().startswith("Nothing answers")
    (tmp_path / "wayland-9").touch()
    assert startup.why_no_window() == ""


def test_missing_libraries_are_named_by_their_packages(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("DISPLAY", "not-a-display")
    monkeypatch.setattr(startup, "_loads", lambda library: "icccm" not in library and "keysyms" not in library)
    assert startup.why_no_window().endswith("sudo apt install libxcb-icccm4 libxcb-keysyms1")
