"""The `steward-app` program: the window, started from the desktop, where no terminal shows what went wrong."""

import ctypes
import logging
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import user_log_path

from steward.gui.startup import why_no_window

_TITLE = "Steward could not start"
_ERROR_ICON = 0x10
_LARGEST_LOG = 200_000


def main() -> None:
    """Open the window. The arguments are a workspace, files to import, or both; or a backup to restore."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # as on Windows, with no console
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Steward multiplies no matrices
    log = _keep_a_log()
    try:
        if not (failure := why_no_window()):
            _run([Path(each) for each in sys.argv[1:]])
    except Exception as error:
        logging.getLogger("steward").exception(_TITLE)
        details = f" The details are in {log}" if log else ""
        failure = f"{type(error).__name__}: {error}\n\nNo workspace was changed. Try installing Steward again.{details}"
    if failure:
        print(f"{_TITLE}. {failure}", file=sys.stderr)
        _show_without_qt(failure)
        sys.exit(1)


def _run(files: list[Path]) -> None:
    from steward.gui.app import run

    workspaces = [file for file in files if file.suffix.lower() == ".steward"]
    run(workspaces[0] if workspaces else None, [file for file in files if file not in workspaces])


def _keep_a_log() -> Path | None:
    """Send Steward's own faults to a file, made at the first of them, and return its path if there can be one."""
    try:
        path = user_log_path("Steward", appauthor=False, ensure_exists=True) / "faults.log"
    except OSError:
        return None
    handler = RotatingFileHandler(path, maxBytes=_LARGEST_LOG, backupCount=1, encoding="utf-8", delay=True)
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
    logging.getLogger("steward").addHandler(handler)
    return path


def _show_without_qt(message: str) -> None:
    """Show a message by the system's own means, since Qt may be what failed."""
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, _TITLE, _ERROR_ICON)
        return
    alert = "on run given\ndisplay alert (item 1 of given) message (item 2 of given) as critical\nend run"
    commands = (
        ["osascript", "-e", alert, _TITLE, message],
        ["zenity", "--error", "--no-markup", "--title", _TITLE, "--text", message],
        ["kdialog", "--title", _TITLE, "--error", message],
        ["xmessage", "-center", f"{_TITLE}. {message}"],
    )
    if command := next((each for each in commands if shutil.which(each[0])), None):
        with suppress(OSError):
            subprocess.run(command, check=False, stderr=subprocess.DEVNULL)
