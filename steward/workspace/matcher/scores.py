"""How the learned model scored the pairs of records, and what other thresholds would make of them."""

import bisect
import itertools
from collections.abc import Sequence
from typing import NamedTuple

from steward.model.pairs import probability
from steward.store.matches import Score
from steward.workspace.core.core import Core

LOWEST_WEIGHT, HIGHEST_WEIGHT = -6.7, 14.0
"""The matcher keeps no score below about 1%. Those above 99.99% are all alike to a threshold."""


class Tally(NamedTuple):
    """How many pairs of records would merge, wait for review or stay apart."""

    merge: int
    wait: int
    apart: int
    held: int
    """Of those that wait, the ones that score enough to merge but have a caution."""


class Example(NamedTuple):
    """A scored pair of records, by their labels."""

    probability: float
    one: str
    other: str
    reason: str
    is_held: bool


class Scores:
    """The number of pairs at each score. Its answers are quick enough to follow a slider."""

    def __init__(self, scores: list[Score]) -> None:
        self.scores = scores
        """The lowest first."""
        self._chances = [probability(each.weight) for each in scores]
        self._below = [0, *itertools.accumulate(each.pairs for each in scores)]
        self._held_below = [0, *itertools.accumulate(each.pairs * each.is_held for each in scores)]

    @property
    def pairs(self) -> int:
        """Return the number of pairs."""
        return self._below[-1]

    def tally(self, review_at: float, merge_at: float, may_merge: bool = True) -> Tally:
        """Return what would become of the pairs under these two probabilities."""
        sure = self._position(merge_at) if may_merge else len(self.scores)
        apart, held = self._below[self._position(review_at)], self._held_below[-1] - self._held_below[sure]
        merge = self.pairs - self._below[sure] - held
        return Tally(merge, self.pairs - merge - apart, apart, held)

    def near(self, threshold: float, each_side: int) -> list[Score]:
        """Return the scores just above and below a probability, the highest first."""
        position = self._position(threshold)
        return self.scores[max(position - each_side, 0) : position + each_side][::-1]

    def _position(self, threshold: float) -> int:
        return bisect.bisect_left(self._chances, threshold)


class ScoreReader:
    """Reads how the last match scored the pairs of records."""

    def __init__(self, core: Core) -> None:
        self._core, self._store = core, core.store

    def read(self) -> Scores:
        """Return the scores of the last match, or none if no step was learned. It reads every pair."""
        with self._store.connection.reading():
            rules = self._core.matched_rules().matching
            if rules.learned is None:
                return Scores([])
            return Scores(self._store.matches.scores(rules.steps.index(rules.learned), LOWEST_WEIGHT, HIGHEST_WEIGHT))

    def examples(self, scores: Sequence[Score]) -> list[Example]:
        """Return a pair of records for each score, unless they have since been removed."""
        records = self._store.facts.records({record for each in scores for record in (each.left, each.right)})
        named = {key: record.label for key, record in records.items()}
        return [
            Example(probability(each.weight), named[each.left], named[each.right], each.reason, each.is_held)
            for each in scores
            if each.left in named and each.right in named
        ]
