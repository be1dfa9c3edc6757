"""Using more cores. Threads gain only where the work is NumPy's or SQLite's, which let go of the interpreter."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")
CORES = min(len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1, 4)


def started_thread(name: str = "") -> ThreadPoolExecutor:
    """Return a thread that is running already. One that failed to start for some work would do that work later."""
    thread = ThreadPoolExecutor(1, name)
    thread.submit(lambda: None)
    return thread


def map_ahead(work: Callable[[T], U], things: Iterable[T], threads: int = CORES) -> Iterator[U]:
    """Yield the results in order, as `map` does, while threads make the next few."""
    with ThreadPoolExecutor(threads) as pool:
        waiting: deque[Future[U]] = deque()
        for thing in things:
            waiting.append(pool.submit(work, thing))
            if len(waiting) > threads:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
