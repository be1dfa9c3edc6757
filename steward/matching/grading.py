"""Grading and weighing many pairs, a batch at a time and on several cores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from steward.matching.columns import Floats, Ints, Mask, unpack
from steward.matching.compare import compare
from steward.matching.features import Features
from steward.matching.model import Levels, Model, Weights, weigh
from steward.support.cores import map_ahead
from steward.support.progress import Progress, silent

T = TypeVar("T")
_BATCH, _FIRST_BATCH = 100_000, 2000


@dataclass
class Graded:
    """Packed pairs of rows, with their levels."""

    pairs: Ints
    levels: Levels

    def take(self, which: Ints | Mask | slice) -> "Graded":
        """Return only the chosen pairs."""
        return Graded(self.pairs[which], {name: levels[which] for name, levels in self.levels.items()})

    @classmethod
    def joined(cls, *parts: "Graded") -> "Graded":
        """Return the pairs of all the parts, in order."""
        levels = {name: np.concatenate([part.levels[name] for part in parts]) for name in parts[0].levels}
        return cls(np.concatenate([part.pairs for part in parts]), levels)


@dataclass(frozen=True)
class Grader:
    """Grades and weighs pairs of rows by one model."""

    model: Model
    features: Features

    def grade(self, pairs: Ints, progress: Progress = silent, at_least: float | None = None) -> Graded:
        """Return the pairs with their levels: all of them, or those that weigh `at_least` so much."""

        def graded(batch: slice) -> Graded:
            part = Graded(pairs[batch], compare(self.features, self.model.comparisons, *unpack(pairs[batch])))
            return part if at_least is None else part.take(np.flatnonzero(self.weigh(part).total >= at_least))

        return Graded.joined(*in_batches(graded, len(pairs), "Comparing records", progress))

    def weigh(self, graded: Graded) -> Weights:
        """Return the parts of each pair's weight."""
        return weigh(self.model, self.features, graded.levels, *unpack(graded.pairs))

    def totals(self, graded: Graded) -> Floats:
        """Return each pair's weight."""
        return np.concatenate(list(in_batches(lambda batch: self.weigh(graded.take(batch)).total, len(graded.pairs))))


def in_batches(work: Callable[[slice], T], size: int, step: str = "", progress: Progress = silent) -> Iterator[T]:
    """Yield `work` of each slice of `size` things, in order. With no things, it gets one empty slice."""
    # A few go first and alone, since they work out what the others look up about each value.
    first = slice(0, _FIRST_BATCH if size > _BATCH else size)
    rest = [slice(start, start + _BATCH) for start in range(first.stop, size, _BATCH)]
    yield work(first)
    for batch, result in zip(rest, map_ahead(work, rest), strict=True):
        progress(step, batch.start / size)
        yield result
