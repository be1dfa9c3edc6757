"""A dialog that steps aside while a server is asked, and comes back with the answer or the problem."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from steward.gui.backend import Backend
from steward.gui.widgets.dialogs import Dialog
from steward.gui.widgets.text import Label
from steward.support.errors import CancelledError, StewardError
from steward.support.progress import Progress
from steward.workspace import Workspace, jobs

T = TypeVar("T")
UNTRIED = "Steward has not yet been tried against a live CRM. Connect a sandbox or a test account first."


class WorkingDialog(Dialog):
    """Confirming it calls `go_on`, and closes nothing. What was typed is still there if the server refuses."""

    def __init__(self, parent: QWidget, backend: Backend, title: str, confirm: str) -> None:
        super().__init__(parent, title, confirm)
        self.backend, self.problem = backend, Label(role="danger", wrap=True)
        self.owner = parent.window()
        self.problem.hide()

    def accept(self) -> None:
        self.go_on()

    def go_on(self) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Close for good."""
        self.hide()
        self.deleteLater()

    def show_problem(self, problem: str) -> None:
        self.problem.say(problem)
        self.fit()
        self.open()

    def work(self, title: str, work: Callable[[Workspace, Progress], T], done: Callable[[T], object]) -> None:
        """Run work under the window's progress card, on the open workspace or else an empty one."""
        path = self.backend.workspace.path if self.backend.is_open else None

        def run(progress: Progress) -> T:
            with jobs.opened_or_empty(path) as workspace:
                return work(workspace, progress)

        def come_back(error: StewardError) -> bool:
            self.show_problem("" if isinstance(error, CancelledError) else str(error))
            return True

        if self.backend.writing is None:
            self.hide()
            self.owner.activateWindow()
            self.backend.write_files(title, run, done, come_back)
