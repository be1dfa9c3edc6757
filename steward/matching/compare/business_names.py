"""Grading the names of businesses, by the words that are left over when two are laid side by side."""

import re
from itertools import product
from math import fsum

import numpy as np
from rapidfuzz.distance import OSA, Hamming, JaroWinkler

from steward.fields.company import clean_company, designators, digits_in, first_letters
from steward.matching.columns import (
    MISSING,
    Column,
    Ints,
    Mask,
    grade,
    once_for_each,
    scores,
    where_true,
    without_spaces,
)
from steward.matching.compare.batch import Batch, first_that_holds
from steward.matching.spec import Comparison
from steward.support.data_files import words

_WHERE = ("city", "region", "street", "address_rest", "postcode")
_LONGEST_SERIES = 20
_LONGEST_COINED = 11
_DIGITS = re.compile(r"\d+")


def name(batch: Batch, comparison: Comparison) -> Ints:
    """Grade the names of two businesses."""
    column, counted, level = batch.features["company"], batch.features["name_words"], comparison.index
    rarities = np.log(1 + max(counted.holders, 100) / np.maximum(counted.counts, 1))
    rarity = dict(zip(counted.values.tolist(), rarities.tolist(), strict=True))
    initials, word_sets, numbering = column.derived_codes(first_letters), column.each(_words), column.each(designators)

    @once_for_each
    def unequal(one: Ints, other: Ints) -> Ints:
        edits = scores(OSA.distance, column.unspaced[one], column.unspaced[other])
        shorter = np.minimum(column.lengths[one], column.lengths[other])
        shared = np.array([_share(a, b, rarity) for a, b in zip(word_sets[one], word_sets[other], strict=True)])
        same_initials = initials[one] == initials[other]
        both = (column.values, one), (column.values, other)
        numbered = where_true(
            _are_numbered_apart, ((shared > 0) | (edits <= 2)) & (numbering[one] != numbering[other]), *both
        )
        is_close = where_true(_have_the_same_digits, same_initials & (edits == 1) & (shorter >= 5), *both)
        return first_that_holds(
            comparison,
            same=edits == 0,
            numbered=numbered,
            other_letter=where_true(_have_another_letter, is_close, *both),
            typo=where_true(_agree_word_for_word, same_initials & (is_close | (shared > 0.999)), *both),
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
    # A domain that spells one of the names shows the other to be a slip. A group's domain spells neither.
    may_be_a_slip = (levels == level["other_letter"]) & batch.agree("domain")
    spelled = where_true(
        _spells_either, may_be_a_slip, batch.sides("domain")[0], *batch.sides("company", without_spaces)
    )
    levels[spelled] = level["lookalike"]
    levels[(levels <= level["typo"]) & (levels != MISSING) & batch.differ("legal_form")] = level["other_form"]
    return levels


def legal_form(batch: Batch, comparison: Comparison) -> Ints:
    """Grade the legal forms of two names, unless the names' own level has allowed for them."""
    different = batch.differ("legal_form") & ~batch.has_level("name", "other_form")
    return first_that_holds(comparison, None, same_in_full=batch.agree("registered_name"), different=different)


def is_acronym(column: Column, one: Ints, other: Ints) -> Mask:
    """Return where one name is the initials of the other, which has at least three words."""

    def acronyms() -> Ints:
        unspaced = dict(zip(column.unspaced.tolist(), column.derived_codes(without_spaces).tolist(), strict=True))
        return np.array(
            [unspaced.get(first_letters(name), -2) if name.count(" ") > 1 else -2 for name in column.values]
        )

    acronym, unspaced = column.vocabulary.cached(is_acronym, acronyms), column.derived_codes(without_spaces)
    return np.asarray((acronym[one] == unspaced[other]) | (acronym[other] == unspaced[one]))


def _what_is_added(batch: Batch, *rows: int) -> str:
    """Return the level of two rows where one's name holds all the words of the other's."""
    column = batch.features["company"]
    names = [column.values[column.codes[row]] for row in rows]
    if _main_words(names[0]) == _main_words(names[1]):
        return "reworded"
    added = set().union(*_left_over(*map(_words, names)))
    if not added.isdisjoint(words("companies", "departments")):
        return "department"
    # A legal form stays in a cleaned name when something follows it, as in Acme Corp II.
    if any(map(_is_low_number, added)) and all(_is_low_number(word) or _is_legal_form(word) for word in added):
        return "adds_a_number"
    places = (batch.features[name] for name in _WHERE)
    added -= {word for each in places for row in rows for word in each.values[each.codes[row]].split()}
    return "contained" if added else "with_its_place"


def _main_words(name: str) -> list[str]:
    """Return a name's words, sorted, less those that only join others. The last joins nothing: Acme DE is not Acme."""
    *leading, last = name.split()
    return sorted([*(word for word in leading if word not in words("companies", "joining_words")), last])


def _is_legal_form(word: str) -> bool:
    return clean_company(f"name {word}") == "name"


def _is_low_number(word: str) -> bool:
    """Return whether a word can number one of a series, as 2 and III do. A store's number is usually higher."""
    return any(each.isdigit() and 1 < int(each) < _LONGEST_SERIES for each in designators(word) if len(word) <= 5)


def _share(one: frozenset[str], other: frozenset[str], rarity: dict[str, float]) -> float:
    """Return the larger share of either name's words, weighted by rarity, that the other name also has."""
    if one.isdisjoint(other):
        return 0
    (ours, theirs), of = _left_over(one, other), rarity.__getitem__
    return 1 - min(fsum(map(of, ours)) / fsum(map(of, one)), fsum(map(of, theirs)) / fsum(map(of, other)))


def _left_over(one: frozenset[str], other: frozenset[str]) -> tuple[frozenset[str], frozenset[str]]:
    """Return the words of each name that the other lacks in any spelling."""
    ours, theirs = one - other, other - one
    for a, b in product(ours, theirs):
        if a[0] == b[0] and _is_variant(a, b):
            ours, theirs = ours - {a}, theirs - {b}
    return ours, theirs


def _is_variant(one: str, other: str) -> bool:
    if min(len(one), len(other)) < 4:
        return False
    return _is_one_word(one, other) or JaroWinkler.similarity(one, other) >= 0.88


def _have_another_letter(one: str, other: str) -> bool:
    """Return whether two names differ only by one letter put for another, in a word short enough to be coined."""
    return len(one) == len(other) and any(
        len(a) == len(b) <= _LONGEST_COINED and Hamming.distance(a, b) == 1
        for a, b in zip(one.split(), other.split(), strict=False)
    )


def _spells_either(domain: str, *names: str) -> bool:
    return any(name in domain.replace("-", "") for name in names)


def _agree_word_for_word(one: str, other: str) -> bool:
    return all(map(_is_one_word, one.split(), other.split()))


def _is_one_word(one: str, other: str) -> bool:
    """Return whether one word is the other cut short, plural, or long and mistyped once. Tetra is not Terra."""
    short, long = sorted((one, other), key=len)
    if long in (short, short + "s"):
        return True
    is_cut = long.startswith(short) and len(short) + 1 < len(long)
    return (is_cut or (len(long) >= 8 and OSA.distance(one, other) == 1)) and _have_the_same_digits(one, other)


def _are_numbered_apart(one: str, other: str) -> bool:
    """Return whether two similar names each have their own number or letter, as Fund II and Fund III do."""
    ours, theirs = designators(one), designators(other)
    if not (ours - theirs and theirs - ours):
        return False
    a, b = ({word for word in _DIGITS.sub(" ", name).split() if not designators(word)} for name in (one, other))
    return 2 * len(a & b) >= min(len(a), len(b))


def _have_the_same_digits(one: str, other: str) -> bool:
    return digits_in(one) == digits_in(other) and not any(map(str.isdigit, designators(one) ^ designators(other)))


def _words(name: str) -> frozenset[str]:
    return frozenset(name.split())
