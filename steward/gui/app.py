"""Starting the application."""

import signal
import sys
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QSettings, QTimer
from PySide6.QtWidgets import QApplication

from steward.gui.backend.interpreter import tune_for_window
from steward.gui.backend.worker import as_steward_error
from steward.gui.window import MainWindow
from steward.gui.window.preferences import Preferences


def run(path: Path | None) -> None:
    """Show the window, with the workspace if one is given, until it is closed."""
    tune_for_window()
    app = QApplication(sys.argv[:1])
    app.setApplicationName("Steward")
    window = MainWindow(Preferences(QSettings("Steward", "Steward")))
    app.setWindowIcon(window.windowIcon())
    report_errors_in(window)
    # Ctrl+C in the terminal ends it at once. Every write is a transaction, so that is safe.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window.show()
    if path:
        QTimer.singleShot(0, lambda: window.open_workspace(path))
    app.exec()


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
