"""How alike the spellings of many pairs of values are.

Most pairs are plainly unlike, which the letters that they hold show at a hundredth of the cost of comparing them. So
each measure first rules out the pairs that cannot reach its bound. That changes no result.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, JaroWinkler, Prefix

from steward.matching.columns import Column, Ints, Mask, Strings, scores, where_true

_LONGEST_READ = 64
_AT_ONCE = 10_000
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Spellings:
    """Texts, with what rules out their being alike. Each array is indexed by code."""

    texts: Strings
    lengths: Ints
    initials: Ints
    letters: NDArray[np.uint64]
    """A bit for each letter that a text has, and another if it has it twice."""

    @classmethod
    def of(cls, texts: Strings) -> "Spellings":
        """Return the spellings of the texts."""
        initials, letters = np.zeros(len(texts), np.int32), np.zeros(len(texts), np.uint64)
        lengths = np.fromiter(map(len, texts), np.int32, len(texts))
        for start in range(0, len(texts), _AT_ONCE):
            part = slice(start, start + _AT_ONCE)
            width = int(np.clip(lengths[part].max(), 1, _LONGEST_READ))
            characters = texts[part].astype(f"U{width}").view(np.uint32).reshape(-1, width).T
            once, twice = np.zeros((2, characters.shape[1]), np.uint32)
            for bits in (characters != 0).astype(np.uint32, order="C") << (characters & 31):
                twice |= once & bits
                once |= bits
            initials[part], letters[part] = characters[0], twice.astype(np.uint64) << np.uint64(32) | once
        return cls(texts, lengths, initials, letters)


def spellings(column: Column, form: Callable[[str], str] | None = None) -> Spellings:
    """Return the cached spellings of a column's values, or of a `form` of them."""
    return column.vocabulary.cached(
        (Spellings, form), lambda: Spellings.of(column.each(form) if form else column.values)
    )


class TextPairs:
    """The pairs of texts with the codes `one` and `other`, and measures of how alike they are."""

    def __init__(self, texts: Spellings, one: Ints, other: Ints, other_texts: Spellings | None = None) -> None:
        self._sides = (texts, one), (other_texts or texts, other)
        self._lengths = [each.lengths.take(codes) for each, codes in self._sides]
        a, b = (each.letters.take(codes) for each, codes in self._sides)
        were_read = np.maximum(*self._lengths) <= _LONGEST_READ
        self._unmatched = np.bitwise_count(a & ~b) * were_read, np.bitwise_count(b & ~a) * were_read
        self.same_initial: Mask = np.equal(*(each.initials.take(codes) for each, codes in self._sides))
        self.may_be_nested: Mask = np.minimum(*self._unmatched) == 0
        """Whether one has all the letters of the other."""

    def prefix(self) -> Ints:
        """Return the length of what both texts begin with."""
        return self.scores(Prefix.similarity, self.same_initial, 0)

    def one_is_a_prefix(self) -> Mask:
        """Return where one text begins with the whole of the other."""
        return self.scores(Prefix.similarity, self.same_initial & self.may_be_nested, -1) == np.minimum(*self._lengths)

    def edits(self, at_most: int | Ints) -> Ints:
        """Return the number of edits between the texts, or some number above `at_most` if there are more."""
        fewest = np.maximum(np.maximum(*self._unmatched), np.abs(np.subtract(*self._lengths)))
        return self.scores(OSA.distance, fewest <= at_most, fewest)

    def jaro_winkler_reaches(self, bound: float) -> Mask:
        """Return where the Jaro-Winkler similarity, from 0 to 1, reaches `bound`."""
        common = self._most_in_common()
        jaro = (1 + sum(common / np.maximum(length, 1) for length in self._lengths)) / 3
        highest = np.where(self.same_initial, jaro + 0.4 * (1 - jaro), jaro)
        return self.scores(JaroWinkler.similarity, highest >= bound - _ROUNDING, 0.0) >= bound

    def ratio_reaches(self, bound: float) -> Mask:
        """Return where RapidFuzz's ratio, from 0 to 100, reaches `bound`."""
        return self.scores(fuzz.ratio, 200 * self._most_in_common() >= bound * np.add(*self._lengths), 0.0) >= bound

    def holds(self, test: Callable[[str, str], bool], among: Mask) -> Mask:
        """Return where `test` is true of the two texts. It is slow, so it runs only on the pairs `among`."""
        return where_true(test, among, *((each.texts, codes) for each, codes in self._sides))

    def scores(self, scorer: Any, among: Mask, otherwise: Any) -> NDArray[Any]:
        """Return a RapidFuzz scorer's result for the pairs `among`, and `otherwise` for the rest."""
        rows = np.flatnonzero(among)
        found = np.full(len(among), otherwise, np.float32 if isinstance(otherwise, float) else np.int32)
        found[rows] = scores(scorer, *(each.texts.take(codes[rows]) for each, codes in self._sides))
        return found

    def _most_in_common(self) -> Ints:
        return np.minimum(*(length - lacking for length, lacking in zip(self._lengths, self._unmatched, strict=True)))
