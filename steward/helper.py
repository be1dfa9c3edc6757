"""A second process, for long work in Python, which threads cannot share between cores.

`multiprocessing` would run a user's script again in it, so this starts a plain interpreter and talks through pipes.
"""

import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any, Generic, NamedTuple, TypeVar, cast

from steward.cores import CORES
from steward.errors import StewardError
from steward.progress import Progress

T = TypeVar("T")
U = TypeVar("U")

_RECORDS_WORTH_A_HELPER = 30_000
_KEPT_BUSY_WITH = 2
_MOST_AHEAD = 12
_SECONDS_BETWEEN_REPORTS = 0.05


class _Report(NamedTuple):
    step: str
    done: float


class Job(NamedTuple, Generic[T, U]):
    """Work on things that the helper is given one by one. Giving never waits."""

    give: Callable[[T], None]
    that_is_all: Callable[[], None]
    result: Callable[[Progress], U]
    """Waits for it."""


def is_worth_a_helper(records: int) -> bool:
    # Where Python is bundled or embedded, the executable is some other program.
    is_python = Path(sys.executable or "").name.lower().startswith("python")
    return records >= _RECORDS_WORTH_A_HELPER and CORES > 1 and is_python


@contextmanager
def started_helper() -> Iterator["Helper"]:
    try:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],  # -P keeps files in the current folder from being imported
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise StewardError(f"Steward could not start its helper process: {error.strerror}.") from error
    with ThreadPoolExecutor(1) as writer, ThreadPoolExecutor(1) as reader:
        try:
            yield Helper(process, writer, reader)
        finally:
            process.kill()
            writer.submit(process.__exit__, None, None, None)  # closes the pipes, once nothing is being written


class Helper:
    """Work must be importable, and the less that its module imports, the sooner it starts."""

    def __init__(self, process: "subprocess.Popen[bytes]", writer: ThreadPoolExecutor, reader: ThreadPoolExecutor):
        self._requests, self._replies = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        self._writer, self._reader, self._latest = writer, reader, _Report("Starting", 0)

    def map(self, work: Callable[[T], U], things: Iterable[T]) -> Iterator[U]:
        """Like `map`. The helper works ahead, and this process takes the next thing itself rather than wait."""
        results: deque[Future[U]] = deque()

        def is_busy() -> bool:
            return sum(not each.done() for each in results) >= _KEPT_BUSY_WITH

        for thing in things:
            while len(results) >= _MOST_AHEAD or (is_busy() and results[0].done()):
                yield results.popleft().result()
            if is_busy():
                results.append(Future())
                results[-1].set_result(work(thing))
            else:
                self._send(partial(_map_one, work, thing))
                results.append(self._reader.submit(self._next_result))
        yield from (each.result() for each in results)

    def start(self, work: Callable[[Iterable[T], Progress], U]) -> Job[T, U]:
        """`work` gets the things that the job is given, as they come."""
        outcome = self._reader.submit(self._next_result)
        self._send(partial(_whole_job, work))

        def finish(progress: Progress) -> U:
            while wait([outcome], _SECONDS_BETWEEN_REPORTS).not_done:
                progress(*self._latest)
            return cast(U, outcome.result())

        return Job(self._send, partial(self._send, None), finish)

    def _send(self, message: object) -> None:
        """If that fails, the helper has gone, which reading will show."""
        self._writer.submit(_write, self._requests, message)

    def _next_result(self) -> Any:
        try:
            while isinstance(reply := pickle.load(self._replies), _Report):
                self._latest = reply
        except (EOFError, pickle.UnpicklingError) as error:
            raise StewardError("Steward's helper process stopped, perhaps for lack of memory. Try again.") from error
        if isinstance(reply, Exception):
            raise reply
        return reply


def _write(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()


def _map_one(work: Callable[[T], U], thing: T, *_: object) -> U:
    return work(thing)


def _whole_job(
    work: Callable[[Iterable[T], Progress], U], receive: Callable[[], T | None], reply: Callable[..., None]
) -> U:
    return work(iter(receive, None), lambda step, done: reply(_Report(step, done)))


def _serve() -> None:
    """The helper's life. Its pipes close, and so end it, however the other process ends."""
    gc.disable()
    receive, reply = partial(pickle.load, sys.stdin.buffer), partial(_write, sys.stdout.buffer)
    sys.stdout = sys.stderr
    try:
        while True:
            request = receive()
            reply(request(receive, reply))
    except Exception as error:
        with suppress(OSError):
            reply(error)


if __name__ == "__main__":
    _serve()
