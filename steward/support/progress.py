"""How long work reports on itself."""

from collections.abc import Callable, Iterable, Iterator
from operator import length_hint
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, float], None]
"""Called with the current step and the share done, 0 to 1. It may raise `CancelledError` to stop the work."""


def silent(step: str, done: float) -> None:
    """Report nowhere."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """Report a sub-task's 0 to 1 as `start` to `end` of the whole."""
    return lambda step, done: progress(step, start + done * (end - start))


def reporting(things: Iterable[T], step: str, progress: Progress, every: int = 500, length: int = 0) -> Iterator[T]:
    """Yield the things, reporting before the first and after `every` so many. An iterator needs a rough `length`."""
    length = length or length_hint(things)
    for number, thing in enumerate(things):
        if number % every == 0:
            progress(step, number / max(length, number + 1))
        yield thing
