"""The distances and similarities that a team's own rules can name."""

import jellyfish
import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Hamming, JaroWinkler, Levenshtein

from steward.fields.text import fold
from steward.matching.columns import Floats, Strings, scores
from steward.rules import DISTANCE_METHODS, EQUALITY_METHODS, Method

_GAP_OPEN, _GAP_EXTEND = 1.0, 0.25
_LONGEST_ALIGNED = 100
_ALIGNED_AT_ONCE = 20_000


def sound_of(method: Method, value: str) -> str:
    """Return a value's Soundex or Metaphone code, or the value itself if it has none."""
    letters = fold(value)
    return (jellyfish.soundex(letters) if method == "soundex" else jellyfish.metaphone(letters)) or value


def distance(method: Method, left: Strings, right: Strings) -> Floats:
    """Return the edit distance of each pair of values."""
    if method == "affine_gap":
        starts = range(0, len(left) or 1, _ALIGNED_AT_ONCE)
        parts = (slice(start, start + _ALIGNED_AT_ONCE) for start in starts)
        return np.concatenate([_affine_gap(left[part], right[part]) for part in parts])
    return scores(Hamming.distance if method == "hamming" else Levenshtein.distance, left, right).astype(float)


def similarity(method: Method, left: Strings, right: Strings) -> Floats:
    """Return the similarity of each pair of values, from 0 to 1. None may be blank."""
    if method in EQUALITY_METHODS:
        return np.asarray(left == right, float)
    if method in DISTANCE_METHODS:
        longer = np.array([max(len(one), len(other)) for one, other in zip(left, right, strict=True)])
        return np.maximum(1 - distance(method, left, right) / longer, 0)
    if method == "token":
        return scores(fuzz.token_sort_ratio, left, right).astype(float) / 100
    return scores(JaroWinkler.similarity, left, right).astype(float)


def _affine_gap(left: Strings, right: Strings) -> Floats:
    """Return edit distances in which a run of inserted letters costs little more than one, as suits abbreviations.

    This is Gotoh's recurrence, a row at a time for all the pairs. Letters past the 100th count as plain edits.
    """
    if not len(left):
        return np.zeros(0)
    heads = [np.array([value[:_LONGEST_ALIGNED] for value in side]) for side in (left, right)]
    one, other = (head.view(np.uint32).reshape(len(head), -1).T for head in heads)
    one_length, other_length = map(np.strings.str_len, heads)
    steps = np.arange(len(other) + 1, dtype=float)[:, None]
    row = np.where(steps > 0, _GAP_OPEN + (steps - 1) * _GAP_EXTEND, 0) + np.zeros(len(left))
    deleting = np.full_like(row, np.inf)
    result = np.zeros(len(left))
    for position, letters in enumerate(one, 1):
        deleting = np.minimum(deleting + _GAP_EXTEND, row + _GAP_OPEN)
        row = np.vstack([deleting[:1], np.minimum(deleting[1:], row[:-1] + (other != letters))])
        inserting = np.minimum.accumulate(row - steps * _GAP_EXTEND)[:-1] + _GAP_OPEN + steps[:-1] * _GAP_EXTEND
        row[1:] = np.minimum(row[1:], inserting)
        done = np.flatnonzero(one_length == position)
        result[done] = row[other_length[done], done]
    tails = [np.array([value[_LONGEST_ALIGNED:] for value in side], object) for side in (left, right)]
    return result + scores(Levenshtein.distance, *tails)
