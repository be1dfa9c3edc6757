"""Starting the application."""

import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QEvent, QSettings, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from steward.gui.backend.interpreter import tune_for_window
from steward.gui.backend.worker import as_steward_error
from steward.gui.window import MainWindow
from steward.gui.window.preferences import Preferences


class Application(QApplication):
    """The application, which macOS tells of a double-clicked file by an event, not by an argument."""

    file_opened = Signal(object)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(Path(event.file()))
            return True
        return super().event(event)


def run(path: Path | None, files: Sequence[Path] = ()) -> None:
    """Show the window until it is closed, with the workspace if one is given, and take any files as if dropped."""
    tune_for_window()
    # macOS also sends each argument as a file to open, and Qt leaves out only those that it was given.
    app = Application(sys.argv if sys.platform == "darwin" else sys.argv[:1])
    app.setApplicationName("Steward")
    app.setDesktopFileName("steward")
    window = MainWindow(Preferences(QSettings("Steward", "Steward")))
    app.setWindowIcon(window.windowIcon())
    app.file_opened.connect(lambda file: window.take_files([file]))
    report_errors_in(window)
    # Ctrl+C in the terminal ends it at once. Every write is a transaction, so that is safe.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.show()
    QTimer.singleShot(0, lambda: open_at_start(window, path, files))
    app.exec()


def open_at_start(window: MainWindow, path: Path | None, files: Sequence[Path]) -> None:
    """Open a workspace, and offer to import files into it. With none, the files are taken as if dropped."""
    if path is None:
        window.take_files([file.absolute() for file in files])
        return
    window.open_workspace(path)
    # Not as a drop: the workspace may reopen at Suppression, where that would mean a suppression list.
    if files and window.workspace_page:
        window.import_files(files)


def report_errors_in(window: MainWindow) -> None:
    """Show in the window what a slot raises, which Qt hands to the exception hook before it carries on."""

    def report(_type: type[BaseException], error: BaseException, _traceback: TracebackType | None) -> None:
        message = str(as_steward_error(error))
        QTimer.singleShot(0, window, lambda: show(message))

    def show(message: str) -> None:
        # An error in painting comes again with every repaint, and must not bury the window in dialogs.
        if QApplication.activeModalWidget():
            window.status.say(message)
        else:
            window.show_failure(message)

    sys.excepthook = report
