"""Using a second core."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")


def one_ahead(prepare: Callable[[T], U], things: Iterable[T]) -> Iterator[U]:
    """Like `map`, but the next result is made meanwhile. It pays where the caller mostly waits for SQLite."""
    with ThreadPoolExecutor(1) as thread:
        waiting = None
        for thing in things:
            ready, waiting = waiting, thread.submit(prepare, thing)
            if ready:
                yield ready.result()
        if waiting:
            yield waiting.result()
