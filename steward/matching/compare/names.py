"""Grading people's names."""

from collections import defaultdict
from functools import cache
from operator import contains

import numpy as np
from rapidfuzz.distance import OSA, Postfix, Prefix

from steward.fields.email import mailbox_of
from steward.fields.name import differ_by_gendered_ending, known_given_names, nicknames
from steward.matching.columns import MISSING, Column, Ints, Mask, grade, once_for_each, without_spaces
from steward.matching.compare.batch import Batch, first_that_holds
from steward.matching.spec import Comparison
from steward.matching.spellings import TextPairs, spellings

_COMMON_HERE = 3
"""A first name that goes with this many surnames is a name in its own right, not a typo."""


def first_name(batch: Batch, comparison: Comparison) -> Ints:
    """Grade first names, allowing for swapped names, middle names and names that a mailbox spells out."""
    given, level = batch.features["given"], comparison.index
    (one, other), _, swapped = batch.cached(_in_order)
    levels = grade(one, other, level["same"], lambda a, b: _grade_given(batch, comparison, a, b))
    levels[(levels == level["same"]) & (given.lengths[one] == 1)] = level["initial"]
    levels[swapped & (levels == level["same"])] = level["swapped"]

    middle_one, middle_other = batch.codes("middle")
    as_middle = (one == middle_other) & (given.lengths[one] > 1) | (other == middle_one) & (given.lengths[other] > 1)
    levels[as_middle & (levels >= level["initial"])] = level["middle"]

    # A mailbox can spell out an initial, or a name that was left blank. It must not vouch for a relative, though.
    short = (given.lengths[one] < 2) | (given.lengths[other] < 2)
    unsettled = short & ((levels == MISSING) | (levels == level["initial"])) & ~batch.agree("email")
    levels[_spelled_in_mailbox(batch, given, one, other, unsettled)] = level["in_email"]
    return levels


def last_name(batch: Batch, comparison: Comparison) -> Ints:
    """Grade last names, allowing for swapped names and names that a mailbox spells out."""
    family, level = batch.features["family"], comparison.index
    _, (one, other), _ = batch.cached(_in_order)
    levels = grade(one, other, level["same"], lambda a, b: _grade_family(family, comparison, a, b))
    unsettled = ((levels == MISSING) | (levels > level["in_email"])) & ~batch.agree("email")
    unsettled &= ~batch.has_level("first_name", "two_names", "different")
    levels[_spelled_in_mailbox(batch, family, one, other, unsettled)] = level["in_email"]
    return levels


def middle_name(batch: Batch, comparison: Comparison) -> Ints:
    """Grade middle names and initials."""

    def fit(one: str, other: str) -> bool:
        return any(
            a.startswith(b) or b.startswith(a) or (OSA.distance(a, b) == 1 and min(len(a), len(b)) > 3)
            for a in one.split()
            for b in other.split()
        )

    @once_for_each
    def unequal(one: Ints, other: Ints) -> Ints:
        values = batch.features["middle"].values
        return first_that_holds(comparison, fits=np.fromiter(map(fit, values[one], values[other]), bool))

    return grade(*batch.codes("middle"), comparison.index["same"], unequal)


def generation(batch: Batch, comparison: Comparison) -> Ints:
    """Grade suffixes such as Jr, Sr and II."""
    stated = np.maximum(*batch.codes("generation")) != MISSING
    # Beside a II, an I after the first name is no initial.
    is_first = batch.features["middle"].vocabulary.mask_of(["i"])
    has_a_first = [
        is_first[middle] & (own == MISSING)
        for middle, own in zip(*map(batch.codes, ("middle", "generation")), strict=True)
    ]
    two = batch.both_have("generation") | (stated & np.not_equal(*batch.codes("middle")) & np.logical_or(*has_a_first))
    return first_that_holds(comparison, None, same=batch.agree("generation"), different=two, one_only=stated)


def group(batch: Batch, comparison: Comparison) -> Ints:
    """Grade couples and clubs by their whole names, so that none is taken for one of its members."""
    one, other = batch.codes("group")
    names, same = spellings(batch.features["group"]), comparison.index["same"]
    levels = grade(
        one, other, same, lambda a, b: first_that_holds(comparison, same=TextPairs(names, a, b).edits(1) <= 1)
    )
    is_named = batch.both_have("given") | batch.both_have("family")
    levels[((one == MISSING) != (other == MISSING)) & is_named] = comparison.index["one_only"]
    return levels


def _in_order(batch: Batch) -> tuple[tuple[Ints, Ints], tuple[Ints, Ints], Mask]:
    """Return both sides' first and last name codes with swapped names put right, and where they were swapped."""
    given_one, given_other, family_one, family_other = np.array([*batch.codes("given"), *batch.codes("family")])
    names = batch.features["given_spread"]
    written = spellings(names, without_spaces)

    def alike(one: Ints, other: Ints, among: Mask) -> Mask:
        rows = np.flatnonzero(among & (written.initials.take(one) == written.initials.take(other)))
        shorter = np.minimum(names.lengths[one[rows]], names.lengths[other[rows]])
        found = np.zeros(len(among), bool)
        found[rows] = (shorter > 1) & (TextPairs(written, one[rows], other[rows]).edits(1) <= (shorter > 3))
        return found

    unsettled = ~batch.agree("given") & ~batch.agree("family")
    crossed = alike(given_one, family_other, unsettled) | alike(family_one, given_other, unsettled)
    rows = np.flatnonzero(crossed & ~alike(given_one, given_other, crossed) & ~alike(family_one, family_other, crossed))
    # Turn round the side whose first name is less often a first name.
    known = names.each(known_given_names().__contains__, bool)
    first_is_odd = np.less(*(names.counts[side[rows]] + known[side[rows]] for side in (given_one, given_other)))
    for side, firsts, lasts in ((first_is_odd, given_one, family_one), (~first_is_odd, given_other, family_other)):
        firsts[rows[side]], lasts[rows[side]] = lasts[rows[side]], firsts[rows[side]]
    swapped = np.zeros(len(crossed), bool)
    swapped[rows] = True
    return (given_one, given_other), (family_one, family_other), swapped


def _grade_given(batch: Batch, comparison: Comparison, one: Ints, other: Ints) -> Ints:
    given = batch.features["given"]
    like, lengths = TextPairs(spellings(given), one, other), (given.lengths[one], given.lengths[other])
    shorter, longer = np.minimum(*lengths), np.maximum(*lengths)
    edits, prefix = like.edits(1 + (shorter >= 6)), like.prefix()
    known, spread = given.each(known_given_names().__contains__, bool), batch.features["given_spread"].counts
    two_names = np.logical_and(*(known[side] | (spread[side] >= _COMMON_HERE) for side in (one, other)))
    close = (shorter > 1) & (edits <= 1 + (shorter >= 6))
    gendered = like.holds(differ_by_gendered_ending, (shorter > 2) & (prefix >= shorter - 1) & (longer - shorter <= 4))
    nickname, siblings = _nickname_links(given, one, other)
    return first_that_holds(
        comparison,
        initial=(shorter == 1) & (prefix == 1),
        lookalike=(gendered & (two_names | ~nickname)) | (close & ~nickname & (two_names | (longer <= 4))),
        nickname=nickname | ((prefix == shorter) & (shorter >= 3) & ~two_names & ~close),
        # Twins are often named alike, as Jayden and Kayden are, so only a slip inside the name is taken for a typo.
        typo=(edits == 1) & (prefix > 0),
        two_nicknames=siblings,
        similar=close | ((shorter > 1) & (like.jaro_winkler_reaches(0.82) | (prefix == shorter))),
        two_names=known[one] & known[other],
    )


def _grade_family(family: Column, comparison: Comparison, one: Ints, other: Ints) -> Ints:
    like = TextPairs(spellings(family, without_spaces), one, other)
    lengths = family.lengths[one], family.lengths[other]
    shorter, longer = np.minimum(*lengths), np.maximum(*lengths)
    edits, compound = like.edits(1 + (shorter >= 8)), family.each(_is_compound, bool)
    may_be_part = (compound[one] | compound[other]) & like.may_be_nested
    ends_agree = np.maximum(*(like.scores(end.similarity, may_be_part, 0) for end in (Prefix, Postfix))) >= 2
    return first_that_holds(
        comparison,
        same=edits == 0,
        lookalike=(edits == 1) & (shorter >= 3) & ((longer <= 4) | ~like.same_initial),
        typo=(shorter >= 3) & (edits <= 1 + (shorter >= 8)),
        part=TextPairs(spellings(family), one, other).holds(_is_part, ends_agree),
        initial=(shorter == 1) & like.same_initial,
        similar=(shorter > 1) & like.jaro_winkler_reaches(0.85),
    )


def _is_compound(name: str) -> bool:
    return " " in name


def _is_part(one: str, other: str) -> bool:
    a, b = set(one.split()), set(other.split())
    return a <= b or b <= a


def _nickname_links(given: Column, one: Ints, other: Ints) -> tuple[Mask, Mask]:
    """Return where one name is short for the other, and where both are short for a third."""
    number, links = given.vocabulary.cached(_link_table, lambda: _link_table(given))
    found = links[number.take(one), number.take(other)]
    return found & 1 > 0, found & 2 > 0


def _link_table(names: Column) -> tuple[Ints, Ints]:
    """Return a number by code for each name with other forms, and by two such numbers a bit for each sort of link."""
    number_of = {name: number for number, name in enumerate(filter(_forms().__contains__, names.values), 1)}
    links = np.zeros((len(number_of) + 1,) * 2, np.int8)
    for name, number in number_of.items():
        for bit, forms in enumerate(_forms()[name]):
            links[number, [number_of[form] for form in forms if form in number_of]] |= 1 << bit
    return np.array([number_of.get(name, 0) for name in names.values]), links


@cache
def _forms() -> dict[str, tuple[set[str], set[str]]]:
    """Return, for each name, its longer and shorter forms, and the other short forms of its longer ones."""
    forms: dict[str, tuple[set[str], set[str]]] = defaultdict(lambda: (set(), set()))
    for formal, shorts in nicknames().items():
        for short in shorts:
            forms[formal][0].add(short)
            forms[short][0].add(formal)
            forms[short][1].update(shorts - {short})
    return dict(forms)


def _spelled_in_mailbox(batch: Batch, names: Column, one: Ints, other: Ints, among: Mask) -> Mask:
    """Return where either record's mailbox contains the other record's name."""
    boxes, written = spellings(batch.features["email"], mailbox_of), spellings(names, without_spaces)
    found = np.zeros(len(one), bool)
    for name, address in zip((other, one), batch.codes("email"), strict=True):
        rows = np.flatnonzero(among & (address != MISSING) & (names.lengths[name] >= 4))
        like = TextPairs(boxes, address[rows], name[rows], written)
        found[rows] |= like.holds(contains, like.may_be_nested)
    return found
