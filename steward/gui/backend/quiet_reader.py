"""Reading on a thread of one's own, with no progress card."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Qt

from steward.gui.backend.worker import Job, Worker
from steward.support.errors import CancelledError, StewardError
from steward.support.progress import Progress
from steward.workspace import Workspace

T = TypeVar("T")


class QuietReader(QObject):
    """Runs one read at a time. It neither cancels nor is cancelled by the reads that dialogs and screens wait for."""

    def __init__(
        self,
        name: str,
        parent: QObject,
        kind: Callable[[], str],
        refuse: Callable[[Job, StewardError], object],
        starting: Callable[[], object] = lambda: None,
    ) -> None:
        super().__init__(parent)
        self.job: Job | None = None
        self._kind = kind
        self._worker, self._refuse, self._starting = Worker(name, self), refuse, starting
        self._worker.finished.connect(self._finish, Qt.ConnectionType.QueuedConnection)

    def read(
        self,
        path: Path,
        work: Callable[[Workspace, Progress], T],
        done: Callable[[T], object],
        refused: Callable[[StewardError], bool],
        give_way: Callable[[], object] = lambda: None,
    ) -> None:
        """Run a read in place of any that is running. `give_way` is called between its steps, and may wait."""

        def between_steps(*_: object) -> None:
            give_way()
            if job.cancelled.is_set():
                raise CancelledError

        def read(_: Progress) -> T:
            workspace = self._worker.workspace(path, kind)
            workspace.before_each_query(between_steps)
            return work(workspace, between_steps)

        kind = self._kind()
        self.stop()
        self._starting()
        self.job = job = Job(read, done, refused=refused)
        self._worker.submit(job)

    def stop(self) -> None:
        """Cancel the running read without waiting for it. Nobody is told."""
        job, self.job = self.job, None
        if job:
            job.cancelled.set()

    def release_workspace(self) -> None:
        self.stop()
        self._worker.release_workspace()

    def shut_down(self) -> None:
        self.stop()
        self._worker.stop()

    def _finish(self, job: Job) -> None:
        if job is self.job:
            self.job = None
            if job.error:
                self._refuse(job, job.error)
            else:
                job.done(job.result)
