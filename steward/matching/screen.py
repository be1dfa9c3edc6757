"""Passing over the candidate pairs that are of a sort which never comes near a match.

A glance at a pair says, for each feature, whether a value is missing, or the two are the same, near or far apart.
That costs a fraction of a comparison. A sample of the candidates, compared in full, shows which glances are hopeless.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from steward.matching.columns import Ints, Mask, Strings, unpack
from steward.matching.features import Features

_SIGHTINGS_TO_RULE_OUT = 30
_MOST_FEATURES = 31
_LETTERS_READ = 40
_NEAR_BITS = 6
"""One slip of the hand changes at most this many of a value's letter pairs."""
_LOW_HALF = np.uint64(0xFFFFFFFF)


@dataclass(frozen=True)
class Screen:
    _marks: list[NDArray[np.uint64]]
    """For each feature and row, the value's code plus one, above a bit for each pair of its letters."""

    @classmethod
    def of(cls, features: Features) -> "Screen":
        marks: list[NDArray[np.uint64]] = []
        for column in features.values():
            if len(column.values) > 1 and len(marks) < _MOST_FEATURES:
                numbers = np.roll(np.arange(len(column.values), dtype=np.uint64), -1)
                marks.append((numbers << np.uint64(32) | _letter_pairs(column.values))[column.codes])
        return cls(marks)

    def glance(self, pairs: Ints) -> Ints:
        """A number for each pair of rows, with two bits for each feature."""
        left, right = unpack(pairs)
        seen = np.zeros(len(pairs), np.int64)
        for marks in self._marks:
            one, other = marks.take(left), marks.take(right)
            apart = one ^ other
            state = (apart != 0).view(np.int8) + (np.bitwise_count(apart & _LOW_HALF) > _NEAR_BITS) + np.int8(1)
            seen <<= 2
            seen |= state * (np.minimum(one, other) != 0)
        return seen


def hopeless(glances: Ints, had_a_chance: Mask) -> Ints:
    """The glances that a sample shows often, and never in a pair that had a chance."""
    where, distinct = pd.factorize(glances)
    return distinct[(np.bincount(where) >= _SIGHTINGS_TO_RULE_OUT) & (np.bincount(where, had_a_chance) == 0)]


def _letter_pairs(values: Strings) -> NDArray[np.uint64]:
    bits = []
    for start in range(0, len(values), 10_000):
        letters = values[start : start + 10_000].astype(f"U{_LETTERS_READ}").view(np.uint32).reshape(-1, _LETTERS_READ)
        first, second = letters[:, :-1], letters[:, 1:]
        bit = (first * np.uint32(257) + second) * np.uint32(2654435761) >> np.uint32(27)
        bits.append(np.bitwise_or.reduce((first != 0).astype(np.uint32) << bit, axis=1))
    return np.concatenate(bits).astype(np.uint64)
