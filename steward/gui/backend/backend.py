import gc
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from steward.gui.backend.interpreter import put_off_full_collections, resume_full_collections
from steward.gui.backend.quiet_reader import QuietReader
from steward.gui.backend.worker import Job, Worker
from steward.gui.widgets.timers import timer
from steward.support.errors import CancelledError, StewardError
from steward.support.progress import Progress
from steward.workspace import Workspace
from steward.workspace.core import Outcome

T = TypeVar("T")
Refused = Callable[[StewardError], bool]
_LOOK_FOR_CHANGES_MS = 1500
_TIDY_AFTER_MS = 1000


class Backend(QObject):
    """The window's one route to the workspace: quick reads here, writes on one thread and long reads on another."""

    changed = Signal()
    """The workspace is no longer as it was shown, whoever wrote to it."""
    kind_changed = Signal()
    said = Signal(str, int)
    """An outcome in words, and the action that it concerns or 0."""
    failed = Signal(str)
    busy_changed = Signal()
    progressed = Signal(str, float)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace: Workspace | None = None
        self._revision = 0
        self.writing: Job | None = None
        self.reading: Job | None = None
        self._writer, self._reader = Worker("steward-writer", self), Worker("steward-reader", self)
        for worker in (self._writer, self._reader):
            worker.progressed.connect(self._report_progress, Qt.ConnectionType.QueuedConnection)
            worker.finished.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        self.table_reader = QuietReader("steward-table", self, lambda: self.kind, self._refuse)
        self.table_checker = QuietReader(
            "steward-table-checker", self, lambda: self.kind, self._refuse, self._put_off_collections
        )
        self._quiet_readers = self.table_reader, self.table_checker
        self._watch = timer(self, _LOOK_FOR_CHANGES_MS, self.notice_outside_changes, repeats=True)
        self._tidy = timer(self, _TIDY_AFTER_MS, self._collect_garbage, repeats=True)

    @property
    def is_open(self) -> bool:
        return self._workspace is not None

    @property
    def is_working(self) -> bool:
        """Tell whether any thread has a job whose result is awaited."""
        return bool(self.writing or self.reading or any(each.job for each in self._quiet_readers))

    @property
    def is_writing_long(self) -> bool:
        """Tell whether a write that shows progress is running, as opposed to a quick decision."""
        return bool(self.writing and self.writing.title)

    @property
    def workspace(self) -> Workspace:
        """Return the open workspace, for quick reads on the UI thread. Never write through it."""
        assert self._workspace is not None
        return self._workspace

    @property
    def kind(self) -> str:
        """Return the name of the kind that the window works on. A job keeps the one that it was started for."""
        return self.workspace.kind.name

    def work_on(self, kind: str) -> None:
        """Turn to another kind, and give up the reads of the present one."""
        self.stop_reading()
        for reader in self._quiet_readers:
            reader.stop()
        self._workspace = self.workspace.of_kind(kind)
        self.kind_changed.emit()

    def open(self, path: Path) -> None:
        """Open a workspace. If that raises `StewardError`, the present one stays open."""
        workspace = Workspace.open(path)
        self.close()
        self._workspace, self._revision = workspace, workspace.revision()
        self._watch.start()

    def close(self) -> None:
        self._watch.stop()
        self.stop_reading()
        self._writer.release_workspace()
        self._reader.release_workspace()
        for reader in self._quiet_readers:
            reader.release_workspace()
        if self._workspace:
            self._workspace.close()
        self._workspace = None

    def shut_down(self) -> None:
        """Stop the threads. Long work is cancelled and rolled back, but a decision on its way is still saved."""
        self.cancel()
        self.writing = None
        self.close()
        self._writer.stop()
        self._reader.stop()
        for reader in self._quiet_readers:
            reader.shut_down()
        self._tidy.stop()
        resume_full_collections()

    def decide(
        self,
        work: Callable[[Workspace], Outcome],
        done: Callable[[Outcome], object] | None = None,
        refused: Refused | None = None,
    ) -> None:
        """Run a quick write, and send its outcome to the status bar."""

        def finish(outcome: Outcome) -> None:
            self.announce(outcome)
            if done:
                done(outcome)

        self.write("", lambda workspace, _: work(workspace), finish, refused)

    def announce(self, outcome: Outcome) -> None:
        self.said.emit(outcome.message, outcome.action)

    def write(
        self,
        title: str,
        work: Callable[[Workspace, Progress], T],
        done: Callable[[T], object],
        refused: Refused | None = None,
    ) -> None:
        """Run a write on its thread, and give `done` the result. It shows progress if it has a title."""
        path, kind = self.workspace.path, self.kind
        self.write_files(title, lambda progress: work(self._writer.workspace(path, kind), progress), done, refused)

    def write_to_the_end(self, title: str, work: Callable[[Workspace], T], done: Callable[[T], object]) -> None:
        """Run a long write that cannot be cancelled."""
        path, kind = self.workspace.path, self.kind
        self._start_writing(Job(lambda _: work(self._writer.workspace(path, kind)), done, title, can_cancel=False))

    def write_files(
        self, title: str, work: Callable[[Progress], T], done: Callable[[T], object], refused: Refused | None = None
    ) -> None:
        """Run a write that opens or creates its own workspace."""
        self._start_writing(Job(work, done, title, refused))

    def read(
        self, title: str, work: Callable[[Workspace], T], done: Callable[[T], object], refused: Refused | None = None
    ) -> None:
        self.read_in_steps(title, lambda workspace, _: work(workspace), done, refused)

    def read_in_steps(
        self,
        title: str,
        work: Callable[[Workspace, Progress], T],
        done: Callable[[T], object],
        refused: Refused | None = None,
    ) -> None:
        """Run a long read. Once cancelled it stops at its next query or report, so that it holds up nothing."""
        path, kind = self.workspace.path, self.kind

        def stop_if_given_up() -> None:
            if job.cancelled.is_set():
                raise CancelledError

        def read(progress: Progress) -> T:
            workspace = self._reader.workspace(path, kind)
            workspace.before_each_query(stop_if_given_up)
            return work(workspace, progress)

        job = Job(read, done, title, refused)
        self._start_reading(job)

    def read_files(
        self, title: str, work: Callable[[Progress], T], done: Callable[[T], object], refused: Refused | None = None
    ) -> None:
        """Run a long read that needs no open workspace, in place of any that is still running."""
        self._start_reading(Job(work, done, title, refused))

    def _start_reading(self, job: Job) -> None:
        self.stop_reading()
        self.reading = job
        self._submit(self._reader, job)
        self.busy_changed.emit()

    def stop_reading(self) -> None:
        """Cancel the running read without waiting for it, since it changes nothing."""
        job, self.reading = self.reading, None
        if job:
            job.cancelled.set()
            self.busy_changed.emit()

    def cancel(self) -> None:
        if self.writing and self.writing.title:
            if self.writing.can_cancel:
                self.writing.cancelled.set()
            self.busy_changed.emit()
        elif job := self.reading:
            self.stop_reading()
            self._refuse(job, CancelledError())

    def notice_outside_changes(self) -> None:
        if self.writing is None and self._workspace and self._workspace.revision() != self._revision:
            self.said.emit("Another window or command changed this workspace. What you see is up to date.", 0)
            self._announce_change()

    def _start_writing(self, job: Job) -> None:
        """Start a write unless one is running: whoever asked for this one has not seen what that one does."""
        if self.writing is None:
            self.writing = job
            self._submit(self._writer, job)
            self.busy_changed.emit()

    def _submit(self, worker: Worker, job: Job) -> None:
        if job.title:
            self._put_off_collections()
        worker.submit(job)

    def _put_off_collections(self) -> None:
        put_off_full_collections()
        self._tidy.start()

    def _collect_garbage(self) -> None:
        """Collect garbage once long work has let go of its records, which is when that is quick."""
        if self._writer.is_idle and self._reader.is_idle and not self.is_working:
            self._tidy.stop()
            resume_full_collections()
            gc.collect()

    def _announce_change(self) -> None:
        if self._workspace and (revision := self._workspace.revision()) != self._revision:
            self._revision = revision
            self.changed.emit()

    def _report_progress(self, job: Job, step: str, done: float) -> None:
        if job is (self.writing or self.reading):
            self.progressed.emit(step, done)

    def _finish(self, job: Job) -> None:
        was_write = job is self.writing
        if was_write:
            self.writing = None
        elif job is self.reading:
            self.reading = None
        else:
            return
        if job.title:
            self._tidy.start()  # not while the result is being shown
        self.busy_changed.emit()
        if job.error:
            self._refuse(job, job.error)
        else:
            job.done(job.result)
        if was_write:
            self._announce_change()

    def _refuse(self, job: Job, error: StewardError) -> None:
        if job.refused and job.refused(error):
            return
        if isinstance(error, CancelledError):
            self.said.emit(str(error), 0)
        else:
            self.failed.emit(str(error))
