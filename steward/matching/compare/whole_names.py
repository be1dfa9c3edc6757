"""Finding the small differences between two people's names that are seldom slips."""

import numpy as np

from steward.fields.name import differ_by_gendered_ending, known_given_names
from steward.fields.text import fold
from steward.matching.columns import Ints, Mask, where_true
from steward.matching.compare.batch import Batch, first_that_holds
from steward.matching.spec import Comparison

_LONGEST_SYLLABLE = 5


def whole_name(batch: Batch, comparison: Comparison) -> Ints:
    """Grade what the parts of two names hide, above all where the family name may be written first."""
    same_first, families = batch.agree("given"), batch.sides("family")
    slip = same_first & batch.has_level("last_name", "typo", "lookalike")
    # A surname can change with its bearer's gender, as Kowalski and Kowalska do.
    alike_first = same_first | batch.has_level("first_name", "typo")
    may_be_turned = _may_be_turned(batch, alike_first & batch.differ("family"))
    fitting = same_first & batch.has_level("middle_name", "fits")
    other_syllable = where_true(_differ_in_a_syllable, slip, *families)
    other_syllable |= where_true(_are_two_syllables, fitting, *batch.sides("middle"))
    accented = batch.differ("accented") & (same_first | batch.has_level("first_name", "swapped"))
    return first_that_holds(
        comparison,
        None,
        other_gender=where_true(_end_as_a_couple_do, slip & may_be_turned, *families),
        other_syllable=other_syllable,
        other_accents=where_true(_have_other_accents, accented, *batch.sides("accented")),
        family_first=may_be_turned & batch.has_level("last_name", "lookalike", "similar", "different"),
    )


def _may_be_turned(batch: Batch, among: Mask) -> Mask:
    """Return where the first name that two records share is not known as one, or both their last names are."""
    known, rows = batch.features["given"].each(known_given_names().__contains__, bool), np.flatnonzero(among)
    firsts, lasts = ([known[codes[rows]] for codes in batch.codes(name)] for name in ("given", "family"))
    found = among.copy()
    found[rows] = ~np.logical_or(*firsts) | np.logical_and(*lasts)
    return found


def _end_as_a_couple_do(one: str, other: str) -> bool:
    """Return whether two names differ as Jan and Jana do. An e is left out, since many surnames gain or lose one."""
    return differ_by_gendered_ending(one, other) and f"{one}e" != other and f"{other}e" != one


def _differ_in_a_syllable(one: str, other: str) -> bool:
    """Return whether two names made of syllables differ in one, as Min-jun and Min-ju do."""
    ours, theirs = one.split(), other.split()
    return len(ours) == len(theirs) > 1 and all(len(part) <= _LONGEST_SYLLABLE for part in (*ours, *theirs))


def _are_two_syllables(one: str, other: str) -> bool:
    """Return whether both names are too short for one to be the other cut short, yet neither is an initial."""
    short, long = sorted((one, other), key=len)
    return len(short) > 1 and len(long) < _LONGEST_SYLLABLE and " " not in short + long


def _have_other_accents(one: str, other: str) -> bool:
    ours, theirs = set(one.split()), set(other.split())
    return not set(map(fold, ours - theirs)).isdisjoint(map(fold, theirs - ours))
