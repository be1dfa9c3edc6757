from PySide6.QtCore import QObject, Qt, Signal

from steward.gui.backend import Backend
from steward.gui.backend.worker import Job, Worker
from steward.gui.widgets.timers import timer
from steward.support.errors import CancelledError, DamagedError
from steward.support.progress import Progress
from steward.workspace import Workspace

LOOK_EVERY_MS = 60_000
_WAIT_AFTER_FAILURE_MS = 3_600_000


class AutomaticBackups(QObject):
    """Makes the automatic backups on a thread of their own, so that nobody waits for one."""

    found_damage = Signal(str)

    def __init__(self, backend: Backend, parent: QObject) -> None:
        super().__init__(parent)
        self._backend, self._worker = backend, Worker("steward-backup", self)
        self.job: Job | None = None
        self._timer = timer(self, LOOK_EVERY_MS, self.back_up_if_due, repeats=True)
        self._worker.finished.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        backend.busy_changed.connect(self._give_way)

    def start(self) -> None:
        """Start checking whether the workspace that was just opened is due for a backup."""
        self.stop()
        self._timer.start(LOOK_EVERY_MS)

    def stop(self) -> None:
        self._timer.stop()
        if self.job:
            self.job.cancelled.set()

    def shut_down(self) -> None:
        self.stop()
        self._worker.stop()

    def back_up_if_due(self) -> None:
        if self.job or self._backend.is_writing_long or not self._backend.is_open:
            return
        path = self._backend.workspace.path

        def work(progress: Progress) -> None:
            with Workspace.open(path) as workspace:
                workspace.backups.save_if_due(progress)

        self.job = Job(work, lambda _: None)
        self._worker.submit(self.job)

    def _give_way(self) -> None:
        """Cancel the backup for a long write, which wants the disk. An erasure cannot finish during a copy."""
        if self.job and self._backend.is_writing_long:
            self.job.cancelled.set()

    def _finish(self, job: Job) -> None:
        self.job = None
        if isinstance(job.error, CancelledError) or job.cancelled.is_set():
            return
        if job.error is None:
            self._timer.setInterval(LOOK_EVERY_MS)
            return
        self._timer.start(_WAIT_AFTER_FAILURE_MS)
        if isinstance(job.error, DamagedError):
            self.found_damage.emit(str(job.error))
        else:
            self._backend.said.emit(f"No automatic backup was made. {job.error}", 0)
