"""How common each value is in a workspace."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import repeat
from typing import NamedTuple

import numpy as np

from steward.matching.columns import MISSING, Column, Ints, Vocabulary
from steward.matching.features import Features
from steward.support.cores import map_ahead

_UNLISTED = 1


class Frequency(NamedTuple):
    """How many entities have any value of a feature, and how many have each value."""

    holders: int
    counts: dict[str, int]
    """Only the values with several holders."""


Frequencies = dict[str, Frequency]


def count(features: Features, names: Iterable[str], holder_of: Ints) -> Frequencies:
    """Return the frequencies of the named features, counting each holder once however many records it has."""
    counted = [name for name in names if name in features]
    frequencies = dict(zip(counted, map_ahead(lambda name: _tally(features[name], holder_of), counted), strict=True))
    if "given" in features:
        frequencies["given_spread"] = _tally(features["given"], features["family"].codes + 1)
    else:
        names_column = features["company"]
        words: Counter[str] = Counter()
        for name, holders in zip(names_column.values, names_column.tally(holder_of), strict=True):
            words.update(dict.fromkeys(name.split(), int(holders)))
        repeated = {word: holders for word, holders in words.items() if holders > _UNLISTED}
        frequencies["name_words"] = Frequency(_tally(names_column, holder_of).holders, repeated)
    return frequencies


def with_counts(features: Features, frequencies: Frequencies) -> Features:
    """Return the features with the whole workspace's counts, even if they hold only two of its records."""
    counted = with_rarest_word(features, frequencies)
    if "given" in features:
        counted["given_spread"] = features["given"]
    else:
        counted["name_words"] = Column.of([], Vocabulary.of(" ".join(features["company"].values).split()))
        counted["rarest_word"] = _counted(counted["rarest_word"], frequencies["name_words"])
    return counted | {name: _counted(counted[name], frequency) for name, frequency in frequencies.items()}


def with_rarest_word(features: Features, frequencies: Frequencies) -> Features:
    """Return the features with, for businesses, the rarest word of each name."""
    if "given" in features:
        return dict(features)
    counts = frequencies["name_words"].counts
    rarest = features["company"].derive(lambda name: min(name.split(), key=lambda word: counts.get(word, 0)))
    return features | {"rarest_word": rarest}


def _tally(column: Column, holder_of: Ints) -> Frequency:
    counts = column.tally(holder_of)
    repeated = counts > _UNLISTED
    holders = int(np.count_nonzero(np.bincount(holder_of[column.codes != MISSING])))
    return Frequency(holders, dict(zip(column.values[repeated].tolist(), counts[repeated].tolist(), strict=True)))


def _counted(column: Column, frequency: Frequency) -> Column:
    counts = np.fromiter(map(frequency.counts.get, column.values, repeat(_UNLISTED)), np.int32, len(column.values))
    counts[MISSING] = 0
    return replace(column, counts=counts, holders=frequency.holders)
