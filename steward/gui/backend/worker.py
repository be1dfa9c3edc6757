"""Running work off the UI thread."""

import logging
import traceback
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event
from typing import Any

from PySide6.QtCore import QObject, Signal

from steward.support.cores import started_thread
from steward.support.errors import CancelledError, StewardError
from steward.support.memory import NOT_ENOUGH_MEMORY, is_out_of_memory
from steward.support.progress import Progress
from steward.workspace import Workspace


@dataclass(eq=False)
class Job:
    """Work for a thread, with its callbacks and, once it has run, its result or error."""

    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    title: str = ""
    """What the progress display calls it. A quick job has none."""
    refused: Callable[[StewardError], bool] | None = None
    """Gets the first look at a refusal, and returns whether it dealt with it."""
    can_cancel: bool = True
    cancelled: Event = field(default_factory=Event)
    result: Any = None
    error: StewardError | None = None


def as_steward_error(error: BaseException) -> StewardError:
    """Return an error fit to show. Log an unexpected one without its message, which may quote personal data."""
    if is_out_of_memory(error):
        return StewardError(NOT_ENOUGH_MEMORY)
    if isinstance(error, StewardError):
        return error
    frames = "".join(traceback.format_tb(error.__traceback__))
    logging.getLogger("steward").error("Unexpected %s\n%s", type(error).__name__, frames)
    return StewardError(
        f"Something unexpected went wrong ({type(error).__name__}), so that step was not completed. "
        "Your workspace is whole, and everything you decided before is saved."
    )


class Worker(QObject):
    """A thread that runs jobs one after another, with a `Workspace` of its own."""

    progressed = Signal(object, str, float)
    finished = Signal(object)

    def __init__(self, name: str, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = started_thread(name)
        self._workspaces: dict[str, Workspace] = {}
        """By kind. They share one connection."""
        self._latest: Future[None] | None = None

    @property
    def is_idle(self) -> bool:
        """Tell whether every job has ended, including a read that was cancelled."""
        return self._latest is None or self._latest.done()

    def submit(self, job: Job) -> None:
        self._latest = self._thread.submit(self._run, job)

    def workspace(self, path: Path, kind: str) -> Workspace:
        """Return this thread's workspace for a kind, opening it if need be. Call it only inside a job."""
        if kind not in self._workspaces:
            opened = next(iter(self._workspaces.values()), None) or Workspace.open(path)
            self._workspaces[kind] = opened.of_kind(kind)
        return self._workspaces[kind]

    def release_workspace(self) -> None:
        self._thread.submit(self._close_workspace)

    def stop(self) -> None:
        """End the thread, and return once the running job has committed or rolled back."""
        self.release_workspace()
        self._thread.shutdown()

    def _close_workspace(self) -> None:
        if self._workspaces:
            self._workspaces.popitem()[1].close()
        self._workspaces.clear()

    def _run(self, job: Job) -> None:
        def progress(step: str, done: float) -> None:
            # At 1 the work may already be saved, and "nothing was changed" would be untrue.
            if job.cancelled.is_set() and done < 1:
                raise CancelledError
            self.progressed.emit(job, step, done)

        try:
            if job.cancelled.is_set():
                raise CancelledError
            job.result = job.work(progress)
        except Exception as error:
            job.error = as_steward_error(error)
        self.finished.emit(job)
