"""Grading email addresses and phone numbers."""

import re
from itertools import repeat

import numpy as np
from rapidfuzz.distance import Postfix, Prefix

from steward.fields.domain import is_free_mail
from steward.fields.email import host_of, mailbox_forms, mailbox_of
from steward.fields.phone import phone_forms, without_extension
from steward.matching.columns import Ints, Mask, grade_several, where_true, without_spaces
from steward.matching.compare.batch import Batch, first_that_holds
from steward.matching.spec import Comparison
from steward.matching.spellings import TextPairs, spellings

_NOT_LETTERS = re.compile(r"[^a-z]+")
_LOCAL_DIGITS = 7


def email(batch: Batch, comparison: Comparison) -> Ints:
    """Grade the most alike of two records' email addresses."""
    column, level = batch.features["email"], comparison.index
    box, domain = column.derived_codes(mailbox_of), column.derived_codes(host_of)
    stem, usual = column.derived_codes(_without_number), column.derived_codes(_usual_address)
    personal, box_length = column.each(_is_personal, bool), spellings(column, mailbox_of).lengths

    def unequal(one: Ints, other: Ints) -> Ints:
        same_box, same_domain = box[one] == box[other], domain[one] == domain[other]
        both_personal = personal[one] & personal[other]
        like = TextPairs(spellings(column), one, other)
        edits = like.edits(1 + same_box)
        long_enough = np.minimum(box_length[one], box_length[other]) >= 4
        return first_that_holds(
            comparison,
            "elsewhere",
            same=usual[one] == usual[other],
            numbered=same_domain & (stem[one] == stem[other]),
            typo=np.where(same_box, (edits <= 2) & ~both_personal, (edits == 1) & long_enough),
            same_mailbox=same_box & (box_length[one] >= 6),
            other_personal=both_personal,
            other_mailbox=same_domain,
        )

    levels = grade_several(column, batch.left, batch.right, level["same"], unequal)
    if "given" in batch.features:
        _allow_for_names(batch, level, levels)
    else:
        # The domain has its own comparison, and one business has many mailboxes.
        levels[levels > level["same"]] = level["elsewhere"]
    return levels


def _usual_address(address: str) -> str:
    return min(mailbox_forms(address))


def _is_personal(address: str) -> bool:
    return is_free_mail(host_of(address))


def _without_number(address: str) -> str:
    return mailbox_of(address).rstrip("0123456789")


def _allow_for_names(batch: Batch, level: dict[str, int], levels: Ints) -> None:
    """Regrade in place the mailboxes that only repeat their owners' names, which were compared already."""
    two_people = batch.has_level("first_name", "two_nicknames", "lookalike", "similar", "two_names", "different")
    two_people |= batch.has_level("last_name", "different")
    near_miss = (levels == level["typo"]) & two_people
    levels[_fit_own_names(batch, near_miss, exactly=True)] = level["other_mailbox"]

    # A slip in a surname would not be made again in the address.
    spelled_apart = np.isin(levels, (level["typo"], level["other_mailbox"])) & batch.differ("family")
    spelled_apart &= batch.has_level("last_name", "typo", "lookalike")
    both = *batch.sides("email", mailbox_of), *batch.sides("family", without_spaces)
    levels[where_true(lambda a, b, x, y: a != b and x in a and y in b, spelled_apart, *both)] = level["spelled_apart"]

    repeated = (levels == level["same_mailbox"]) & batch.both_have("given") & batch.both_have("family")
    levels[_fit_own_names(batch, repeated, exactly=False, either=True)] = level["elsewhere"]

    one_name = (levels == level["other_mailbox"]) & ~batch.has_level("first_name", "two_names", "different")
    one_name &= batch.has_level("last_name", "same", "typo", "lookalike", "part")
    levels[_fit_own_names(batch, one_name, exactly=False)] = level["both_fit"]


def _fit_own_names(batch: Batch, among: Mask, exactly: bool, either: bool = False) -> Mask:
    email, given, family = (batch.features[name] for name in ("email", "given", "family"))
    rows, where = np.unique(np.concatenate([batch.left[among], batch.right[among]]), return_inverse=True)
    boxes = email.each(mailbox_of)[email.codes[rows]]
    names = given.unspaced[given.codes[rows]], family.unspaced[family.codes[rows]]
    fits = np.fromiter(map(_is_made_from, boxes, *names, repeat(exactly)), bool)[where].reshape(2, -1)
    found = among.copy()
    found[among] = fits.any(axis=0) if either else fits.all(axis=0)
    return found


def _is_made_from(box: str, given: str, family: str, exactly: bool) -> bool:
    letters = _NOT_LETTERS.sub("", box)
    if not exactly and len(family) > 3 and family in letters:
        return True
    for first, second in ((given, family), (family, given)):
        for cut in range(max(len(letters) - len(second), 0), Prefix.similarity(first, letters) + 1):
            if second.startswith(letters[cut:]):
                return True
    return False


def phone(batch: Batch, comparison: Comparison) -> Ints:
    """Grade the most alike of two records' phone numbers."""
    column, level = batch.features["phone"], comparison.index
    main, usual = spellings(column, without_extension), column.derived_codes(_usual_number)
    extended = main.lengths < column.lengths

    def unequal(one: Ints, other: Ints) -> Ints:
        like, two_extensions = TextPairs(main, one, other), extended[one] & extended[other]
        edits = like.edits(1)
        ends_alike = like.scores(Postfix.similarity, like.may_be_nested & ~two_extensions, 0) >= _LOCAL_DIGITS
        return first_that_holds(
            comparison,
            same=usual[one] == usual[other],
            local=like.holds(lambda a, b: a.endswith(b) or b.endswith(a), ends_alike),
            other_extension=two_extensions & (edits == 0),
            typo=edits == 1,
        )

    levels = grade_several(column, batch.left, batch.right, level["same"], unequal)
    # Colleagues' lines are numbered in turn, so between two first names one digit is no slip.
    levels[(levels == level["typo"]) & batch.has_level("first_name", "two_names", "different")] = level["different"]
    return levels


def _usual_number(key: str) -> str:
    return min(phone_forms(key))
