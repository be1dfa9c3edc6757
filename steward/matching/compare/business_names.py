"""Grading the names of businesses, by the words that are left over when two are laid side by side."""

import math
import re
from collections.abc import Callable

import numpy as np
from rapidfuzz.distance import OSA, JaroWinkler

from steward.fields.company import designators, digits_in, first_letters
from steward.matching.columns import MISSING, Column, Ints, Mask, grade, once_for_each, scores, without_spaces
from steward.matching.compare.batch import Batch, first_that_holds
from steward.matching.spec import Comparison
from steward.support.data_files import words

_WHERE = ("city", "region", "street", "address_rest", "postcode")
_DIGITS = re.compile(r"\d+")


def name(batch: Batch, comparison: Comparison) -> Ints:
    column, counted, level = batch.features["company"], batch.features["name_words"], comparison.index
    rarities = np.log(1 + max(counted.holders, 100) / np.maximum(counted.counts, 1))
    rarity = dict(zip(counted.values.tolist(), rarities.tolist(), strict=True))
    initials, word_sets, marks = column.derived_codes(first_letters), column.each(_words), column.each(designators)

    @once_for_each
    def unequal(one: Ints, other: Ints) -> Ints:
        edits = scores(OSA.distance, column.squeezed[one], column.squeezed[other])
        shorter = np.minimum(column.lengths[one], column.lengths[other])
        shared = np.array([_share(a, b, rarity) for a, b in zip(word_sets[one], word_sets[other], strict=True)])
        same_initials = initials[one] == initials[other]
        numbered = _where(
            _are_numbered_apart, column, one, other, ((shared > 0) | (edits <= 2)) & (marks[one] != marks[other])
        )
        is_close = _where(_have_the_same_digits, column, one, other, same_initials & (edits == 1) & (shorter >= 5))
        return first_that_holds(
            comparison,
            same=edits == 0,
            numbered=numbered,
            typo=_where(_agree_word_for_word, column, one, other, same_initials & (is_close | (shared > 0.999))),
            lookalike=is_close,
            contained=shared > 0.999,
            acronym=is_acronym(column, one, other),
            overlap=shared >= 0.6,
            some_words=shared >= 0.25,
        )

    levels = grade(*batch.codes("company"), level["same"], unequal)
    rows = np.flatnonzero(levels == level["contained"])
    levels[rows] = [
        level[_what_is_added(batch, *pair)] for pair in zip(batch.left[rows], batch.right[rows], strict=True)
    ]
    levels[(levels <= level["typo"]) & (levels != MISSING) & batch.differ("legal_form")] = level["other_form"]
    return levels


def is_acronym(column: Column, one: Ints, other: Ints) -> Mask:
    def acronyms() -> Ints:
        """For each name of three words or more, the squeezed code of the name that its initials spell."""
        squeezed = dict(zip(column.squeezed.tolist(), column.derived_codes(without_spaces).tolist(), strict=True))
        return np.array(
            [squeezed.get(first_letters(name), -2) if name.count(" ") > 1 else -2 for name in column.values]
        )

    acronym, squeezed = column.vocabulary.once(is_acronym, acronyms), column.derived_codes(without_spaces)
    return np.asarray((acronym[one] == squeezed[other]) | (acronym[other] == squeezed[one]))


def _where(holds: Callable[[str, str], bool], column: Column, one: Ints, other: Ints, among: Mask) -> Mask:
    found = among.copy()
    found[among] = list(map(holds, column.values[one[among]], column.values[other[among]]))
    return found


def _what_is_added(batch: Batch, *rows: int) -> str:
    """The level for two rows of which one's name holds all the words of the other's."""
    column = batch.features["company"]
    one, other = (column.each(_words)[column.codes[row]] for row in rows)
    added = {*_left_over(one, other), *_left_over(other, one)}
    if not added.isdisjoint(words("companies", "departments")):
        return "department"
    places = (batch.features[name] for name in _WHERE)
    added -= {word for each in places for row in rows for word in each.values[each.codes[row]].split()}
    return "contained" if added else "with_its_place"


def _share(one: frozenset[str], other: frozenset[str], rarity: dict[str, float]) -> float:
    """The larger share of either name, weighed by rarity, that the other name also has."""
    if one.isdisjoint(other):
        return 0
    return max(
        1 - math.fsum(map(rarity.__getitem__, _left_over(own, rest))) / math.fsum(map(rarity.__getitem__, own))
        for own, rest in ((one, other), (other, one))
    )


def _left_over(own: frozenset[str], other: frozenset[str]) -> list[str]:
    return [word for word in own - other if not any(_is_variant(word, each) for each in other - own)]


def _is_variant(one: str, other: str) -> bool:
    if min(len(one), len(other)) < 4 or one[0] != other[0]:
        return False
    return _is_one_word(one, other) or JaroWinkler.similarity(one, other) >= 0.88


def _agree_word_for_word(one: str, other: str) -> bool:
    return all(map(_is_one_word, one.split(), other.split()))


def _is_one_word(one: str, other: str) -> bool:
    """Cut short, in the plural, or long and mistyped once. Tetra is not Terra, nor Northeast Northwest."""
    short, long = sorted((one, other), key=len)
    if long in (short, short + "s"):
        return True
    is_cut = long.startswith(short) and len(short) + 1 < len(long)
    return (is_cut or (len(long) >= 8 and OSA.distance(one, other) == 1)) and _have_the_same_digits(one, other)


def _are_numbered_apart(one: str, other: str) -> bool:
    """Fund II is not Fund III, nor Block A Block B, however long the rest of the name."""
    ours, theirs = designators(one), designators(other)
    if not (ours - theirs and theirs - ours):
        return False
    a, b = ({word for word in _DIGITS.sub(" ", name).split() if not designators(word)} for name in (one, other))
    return 2 * len(a & b) >= min(len(a), len(b))


def _have_the_same_digits(one: str, other: str) -> bool:
    return digits_in(one) == digits_in(other) and not any(map(str.isdigit, designators(one) ^ designators(other)))


def _words(name: str) -> frozenset[str]:
    return frozenset(name.split())
