"""Grading people's names."""

from collections import defaultdict
from functools import cache
from operator import contains

import numpy as np
import pandas as pd
from rapidfuzz.distance import OSA, JaroWinkler, Postfix, Prefix

from steward.fields.email import mailbox_of
from steward.fields.name import differ_by_gendered_ending, initial_of, known_given_names, nicknames
from steward.matching.columns import MISSING, Column, Ints, Mask, Vocabulary, grade, holds, pack, scores
from steward.matching.compare.batch import Batch, first_that_holds
from steward.matching.spec import Comparison

_COMMON_HERE = 3
"""A first name that goes with this many surnames is a name in its own right, not a typo."""


def first_name(batch: Batch, comparison: Comparison) -> Ints:
    given, level = batch.features["given"], comparison.index
    (one, other), _, swapped = batch.once(_in_order)
    levels = grade(one, other, level["same"], lambda a, b: _grade_given(batch, comparison, a, b))
    levels[(levels == level["same"]) & (given.lengths[one] == 1)] = level["initial"]
    levels[swapped & (levels == level["same"])] = level["swapped"]

    middle_one, middle_other = batch.codes("middle")
    as_middle = ((one == middle_other) & (given.lengths[one] > 1)) | (
        (other == middle_one) & (given.lengths[other] > 1)
    )
    levels[as_middle & (levels >= level["initial"])] = level["middle"]

    # A mailbox can spell out an initial, or a name that was left blank. It must not vouch for a relative, though.
    short = (given.lengths[one] < 2) | (given.lengths[other] < 2)
    unsettled = short & np.isin(levels, [MISSING, level["initial"]]) & ~batch.agree("email")
    levels[_spelled_in_mailbox(batch, given, one, other, unsettled)] = level["in_email"]
    return levels


def last_name(batch: Batch, comparison: Comparison) -> Ints:
    family, level = batch.features["family"], comparison.index
    _, (one, other), _ = batch.once(_in_order)
    levels = grade(one, other, level["same"], lambda a, b: _grade_family(family, comparison, a, b))
    unsettled = ((levels == MISSING) | (levels > level["in_email"])) & ~batch.agree("email")
    unsettled &= ~batch.found("first_name", "different")
    levels[_spelled_in_mailbox(batch, family, one, other, unsettled)] = level["in_email"]
    return levels


def middle_name(batch: Batch, comparison: Comparison) -> Ints:
    values = batch.features["middle"].values

    def fit(one: str, other: str) -> bool:
        return any(
            a.startswith(b) or b.startswith(a) or (OSA.distance(a, b) == 1 and min(len(a), len(b)) > 3)
            for a in one.split()
            for b in other.split()
        )

    def unequal(one: Ints, other: Ints) -> Ints:
        return first_that_holds(comparison, fits=holds(fit, values[one], values[other], np.ones(len(one), bool)))

    return grade(*batch.codes("middle"), comparison.index["same"], unequal)


def _in_order(batch: Batch) -> tuple[tuple[Ints, Ints], tuple[Ints, Ints], Mask]:
    """The given and family codes of both sides, with names that were entered the wrong way round put right."""
    (given_one, given_other), (family_one, family_other) = batch.codes("given"), batch.codes("family")
    names = batch.features["given_spread"]
    initial = names.derived_codes(initial_of)

    def alike(one: Ints, other: Ints, among: Mask) -> Mask:
        rows = np.flatnonzero(
            among & (initial[one] == initial[other]) & (names.lengths[one] > 1) & (names.lengths[other] > 1)
        )
        found = np.zeros(len(among), bool)
        found[rows] = scores(OSA.distance, names.squeezed[one[rows]], names.squeezed[other[rows]]) <= (
            np.minimum(names.lengths[one[rows]], names.lengths[other[rows]]) > 3
        )
        return found

    unsettled = ~batch.agree("given") & ~batch.agree("family")
    crossed = alike(given_one, family_other, unsettled) | alike(family_one, given_other, unsettled)
    rows = np.flatnonzero(crossed & ~alike(given_one, given_other, crossed) & ~alike(family_one, family_other, crossed))
    # Turn round the side whose first name is less often a first name.
    usual = names.counts + names.each(known_given_names().__contains__, bool)
    first_is_odd = usual[given_one[rows]] < usual[given_other[rows]]
    for side, (firsts, lasts) in (
        (first_is_odd, (given_one, family_one)),
        (~first_is_odd, (given_other, family_other)),
    ):
        firsts[rows[side]], lasts[rows[side]] = lasts[rows[side]], firsts[rows[side]]
    swapped = np.zeros(len(crossed), bool)
    swapped[rows] = True
    return (given_one, given_other), (family_one, family_other), swapped


def _grade_given(batch: Batch, comparison: Comparison, one: Ints, other: Ints) -> Ints:
    given = batch.features["given"]
    a, b = given.values[one], given.values[other]
    shorter, longer = np.minimum(given.lengths[one], given.lengths[other]), np.maximum(*given.lengths[[one, other]])
    edits, prefix = scores(OSA.distance, a, b), scores(Prefix.similarity, a, b)
    known = given.each(known_given_names().__contains__, bool)
    established = known | (batch.features["given_spread"].counts >= _COMMON_HERE)
    two_names = established[one] & established[other]
    close = (shorter > 1) & ((edits == 1) | ((edits == 2) & (shorter >= 6)))
    gendered = holds(differ_by_gendered_ending, a, b, (shorter > 2) & (prefix >= shorter - 1) & (longer - shorter <= 4))
    nickname, siblings = _nickname_links(given, one, other)
    return first_that_holds(
        comparison,
        initial=(shorter == 1) & (prefix == 1),
        lookalike=(gendered & (two_names | ~nickname)) | (close & ~nickname & (two_names | (longer <= 4))),
        nickname=nickname | ((prefix == shorter) & (shorter >= 3) & ~two_names & ~close),
        # Twins are often named alike, as Jayden and Kayden are, so only a slip inside the name is taken for a typo.
        typo=(edits == 1) & (prefix > 0),
        two_nicknames=siblings,
        similar=close | ((shorter > 1) & ((scores(JaroWinkler.similarity, a, b) >= 0.82) | (prefix == shorter))),
    )


def _grade_family(family: Column, comparison: Comparison, one: Ints, other: Ints) -> Ints:
    a, b = family.squeezed[one], family.squeezed[other]
    shorter = np.minimum(family.lengths[one], family.lengths[other])
    edits, prefix = scores(OSA.distance, a, b), scores(Prefix.similarity, a, b)
    compound = family.each(_is_compound, bool)
    ends_agree = (compound[one] | compound[other]) & ((prefix >= 2) | (scores(Postfix.similarity, a, b) >= 2))
    return first_that_holds(
        comparison,
        same=edits == 0,
        typo=((edits == 1) & (shorter >= 3)) | ((edits == 2) & (shorter >= 8)),
        part=holds(_is_part, family.values[one], family.values[other], ends_agree),
        initial=(shorter == 1) & (prefix == 1),
        similar=(shorter > 1) & (scores(JaroWinkler.similarity, a, b) >= 0.85),
    )


def _is_compound(name: str) -> bool:
    return " " in name


def _is_part(one: str, other: str) -> bool:
    a, b = set(one.split()), set(other.split())
    return a <= b or b <= a


def _nickname_links(given: Column, one: Ints, other: Ints) -> tuple[Mask, Mask]:
    """Where one name is short for the other, and where both are short for a third."""
    asked = pd.Series(pack(one, other))
    direct, through_a_third = (asked.isin(linked).to_numpy() for linked in given.vocabulary.once(_linked_codes))
    return direct, through_a_third


def _linked_codes(names: Vocabulary) -> list[Ints]:
    code_of = {name: code for code, name in enumerate(names.values) if name in _forms()}
    linked = [
        [code << 32 | code_of[form] for name, code in code_of.items() for form in _forms()[name][n] if form in code_of]
        for n in range(2)
    ]
    return [np.array(each, np.int64) for each in linked]


@cache
def _forms() -> dict[str, tuple[set[str], set[str]]]:
    """For each name, its longer and shorter forms, and the other short forms of its longer ones."""
    forms: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for formal, shorts in nicknames().items():
        for short in shorts:
            forms[formal][0].add(short)
            forms[short][0].add(formal)
            forms[short][1].update(shorts - {short})
    return dict(forms)


def _spelled_in_mailbox(batch: Batch, names: Column, one: Ints, other: Ints, among: Mask) -> Mask:
    """Where either record's mailbox contains the other record's name."""
    email = batch.features["email"]
    found = np.zeros(len(one), bool)
    for name, address in zip((other, one), batch.codes("email"), strict=True):
        worth_a_look = among & (address != MISSING) & (names.lengths[name] >= 4)
        rows = np.flatnonzero(worth_a_look)
        found[rows] |= np.fromiter(
            map(contains, email.each(mailbox_of)[address[rows]], names.squeezed[name[rows]]), bool
        )
    return found
