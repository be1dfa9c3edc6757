"""A second process, for long work in Python, which threads cannot share between cores.

`multiprocessing` would run a user's script again in it, so this starts a plain interpreter and talks through pipes.
The packaged app has no interpreter to start, and runs its own command line with `HELPER_ARGUMENT` instead.
It only saves time: if it fails in any way, the work is done here, where an error can be seen.
"""

import gc
import importlib
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import IO, Any, Generic, NamedTuple, TypeVar, cast

from steward.support.cores import CORES, started_thread
from steward.support.progress import Progress

T = TypeVar("T")
U = TypeVar("U")

HELPER_ARGUMENT = "--serve-as-helper"
_RECORDS_WORTH_A_HELPER = 30_000
_READY = b"steward helper ready\n"
"""What comes before this was printed while Python started."""
_MOST_UNFINISHED = 2
_MOST_AHEAD = 12
_SECONDS_BETWEEN_REPORTS = 0.05


class _ProgressReport(NamedTuple):
    step: str
    done: float


class _HelperEndedError(Exception):
    """The helper never started, or was killed."""


class Job(NamedTuple, Generic[T, U]):
    """One long task in the helper. `give` sends it an input without waiting, and `end_input` ends the inputs."""

    give: Callable[[T], None]
    end_input: Callable[[], None]
    result: Callable[[Progress], U | None]
    """Waits for it. None if the helper has gone."""


def is_worth_a_helper(records: int) -> bool:
    """Return whether a second process can be started, and would save time on so many records."""
    # Where Python is embedded, or packaged by someone else, the executable is some other program.
    name = Path(sys.executable or "").stem.lower()
    can_start = name in ("steward", "steward-app") if _is_packaged() else name.startswith("python")
    return records >= _RECORDS_WORTH_A_HELPER and CORES > 1 and can_start


@contextmanager
def started_helper() -> Iterator["Helper | None"]:
    """Yield a helper that ends with the block, or None if the system allows no further process or thread."""
    with ExitStack() as stack:
        try:
            writer, reader = stack.enter_context(started_thread()), stack.enter_context(started_thread())
            command, settings = _how_to_start()
            # All three streams are given, since a program with no console on Windows has none to pass on.
            process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                pipesize=2**20,  # so that the helper need not wait while a reply is read
                env=os.environ | settings | {"OPENBLAS_NUM_THREADS": "1"},
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except (OSError, RuntimeError):
            helper = None
        else:
            stack.callback(writer.submit, process.__exit__, None, None, None)  # closes the pipes, after any writing
            stack.callback(process.kill)
            helper = Helper(process, writer, reader)
        yield helper


def _is_packaged() -> bool:
    return hasattr(sys, "frozen")


def _how_to_start() -> tuple[list[str], dict[str, str]]:
    """Return the helper's command, and what it needs in its environment."""
    if _is_packaged():
        # The command line's program, beside the window's, is the one that is sure to have standard streams.
        program = Path(sys.executable).with_stem("steward")
        return [str(program), HELPER_ARGUMENT], {"PYINSTALLER_RESET_ENVIRONMENT": "1"}
    # -P keeps files in the current folder from being imported.
    return [sys.executable, "-P", "-m", __name__], {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}


class Helper:
    """The second process. Its work must be importable, and starts the sooner the less that its module imports."""

    def __init__(self, process: "subprocess.Popen[bytes]", writer: ThreadPoolExecutor, reader: ThreadPoolExecutor):
        self._requests, self._replies = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        self._writer, self._reader, self._latest = writer, reader, _ProgressReport("Starting", 0)
        self._kill, self._has_ended = process.kill, False
        self._last_job: Future[Any] | None = None
        reader.submit(any, (line.endswith(_READY) for line in self._replies))

    def load(self, module: str) -> None:
        """Have the helper import a module now, while it has nothing else to do."""
        self._send(partial(_map_one, _load, module))
        self._reader.submit(self._next_result)

    def map(self, work: Callable[[T], U], things: Iterable[T]) -> Iterator[U]:
        """Yield the results in order, as `map` does. While the helper is busy, this process takes the next input."""
        results: deque[Future[U]] = deque()
        pickled_work = pickle.dumps(work, pickle.HIGHEST_PROTOCOL)

        def is_busy() -> bool:
            has_a_job = self._last_job is not None and not self._last_job.done()
            return has_a_job or sum(not each.done() for each in results) >= _MOST_UNFINISHED

        for thing in things:
            while len(results) >= _MOST_AHEAD or (results and is_busy() and results[0].done()):
                yield results.popleft().result()
            if is_busy():
                results.append(Future())
                results[-1].set_result(work(thing))
            else:
                results.append(self._submit(work, partial(_call_pickled, pickled_work), thing))
        yield from (each.result() for each in results)

    def submit(self, work: Callable[[T], U], thing: T) -> Future[U]:
        """Give the helper one short task, and return its future result."""
        return self._submit(work, work, thing)

    def start(self, work: Callable[[Iterable[T], Progress], U]) -> Job[T, U]:
        """Start `work` in the helper and return the job. `work` gets the job's inputs as they come."""
        outcome = self._last_job = self._reader.submit(self._next_result)
        self._send(partial(_whole_job, work))

        def result(progress: Progress) -> U | None:
            while wait([outcome], _SECONDS_BETWEEN_REPORTS).not_done:
                progress(*self._latest)
            return None if isinstance(outcome.exception(), _HelperEndedError) else outcome.result()

        return Job(self._send, partial(self._send, None), result)

    def _submit(self, work: Callable[[T], U], as_sent: Callable[[T], U], thing: T) -> Future[U]:
        def result() -> U:
            try:
                return cast(U, self._next_result())
            except _HelperEndedError:
                return work(thing)

        self._send(partial(_map_one, as_sent, thing))
        return self._reader.submit(result)

    def _send(self, message: object) -> None:
        """Send a message without waiting. If that fails, the helper ends, which reading will show."""

        def write() -> None:
            with self._ending_on_failure():
                _write(self._requests, message)

        self._writer.submit(write)

    def _next_result(self) -> Any:
        with self._ending_on_failure():
            while isinstance(reply := pickle.load(self._replies), _ProgressReport):
                self._latest = reply
        return reply

    @contextmanager
    def _ending_on_failure(self) -> Iterator[None]:
        """End the helper for good if a message is lost, as for lack of memory. Else its results would have gaps."""
        if self._has_ended:
            raise _HelperEndedError
        try:
            yield
        except Exception:
            self._has_ended = True
            self._kill()
            raise _HelperEndedError from None


def _write(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _load(module: str) -> None:
    importlib.import_module(module)


def _map_one(work: Callable[[T], U], thing: T, *_: object) -> U:
    return work(thing)


_unpickled = lru_cache(maxsize=2)(pickle.loads)
"""The same work comes with every input, and may carry much data."""


def _call_pickled(pickled_work: bytes, thing: object) -> Any:
    return _unpickled(pickled_work)(thing)


def _whole_job(
    work: Callable[[Iterable[T], Progress], U], receive: Callable[[], T | None], reply: Callable[..., None]
) -> U:
    return work(iter(receive, None), lambda step, done: reply(_ProgressReport(step, done)))


def serve() -> None:
    """Answer requests, in the helper, until an error. The pipes close however the other process ends."""
    gc.disable()
    importlib.import_module("numpy")  # all its work needs this, and none has come yet
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # so that nothing printed gets among the replies
        replies.write(_READY)
        receive, reply = partial(pickle.load, sys.stdin.buffer), partial(_write, replies)
        while True:
            request = receive()
            reply(request(receive, reply))
            gc.collect(0)  # the resolver's graphs are all cycles, and only now is little else there to look through


if __name__ == "__main__":
    serve()
