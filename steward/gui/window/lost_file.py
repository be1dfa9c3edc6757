"""Noticing that the open workspace's file has been moved, deleted or replaced."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from steward.gui.backend import Backend
from steward.gui.widgets.dialogs import tell
from steward.gui.widgets.timers import timer

_LOOK_FOR_THE_FILE_MS = 1500


def watch_for_lost_file(
    window: QWidget, backend: Backend, close: Callable[[], object], open_: Callable[[Path], object]
) -> None:
    """Close the workspace whenever its file is displaced, and open whatever has taken its place."""

    def look() -> None:
        if not backend.is_open or backend.writing or not backend.workspace.is_displaced:
            return
        path = backend.workspace.path
        dialogs: Iterable[QDialog] = window.findChildren(QDialog)
        for dialog in dialogs:
            dialog.reject()
        close()
        if path.exists():
            open_(path)
            backend.said.emit("The workspace's file was replaced, so it has been opened again.", 0)
        else:
            message = f"{path.name} was moved or deleted. Open it from its new place, or restore a backup."
            tell(window, "The workspace is no longer there", message)

    timer(window, _LOOK_FOR_THE_FILE_MS, look, repeats=True).start()
