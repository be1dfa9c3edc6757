"""Grading employers and the domains of businesses."""

import numpy as np

from steward.fields.company import digits_in
from steward.matching.columns import MISSING, Column, Ints, Mask, best, grade, without_spaces
from steward.matching.compare.batch import Batch, first_that_holds
from steward.matching.compare.business_names import is_acronym
from steward.matching.spec import Comparison
from steward.matching.spellings import TextPairs, spellings


def employer(batch: Batch, comparison: Comparison) -> Ints:
    """Grade employers by the company name and by the email's domain, counting only the better of the two."""
    company, domain, same = batch.features["company"], batch.features["work_domain"], comparison.index["same"]
    names, labels = spellings(company, without_spaces), spellings(domain, _label)

    def unequal_names(one: Ints, other: Ints) -> Ints:
        like, shorter = TextPairs(names, one, other), np.minimum(company.lengths[one], company.lengths[other])
        typos = shorter // 8 + (shorter >= 5)
        edits = like.edits(typos)
        extended = TextPairs(spellings(company), one, other).holds(_starts_with_words, like.one_is_a_prefix())
        similar = (edits <= typos) & ~_numbered_apart(company, one, other) | extended | is_acronym(company, one, other)
        return first_that_holds(comparison, same=edits == 0, similar=similar)

    def unequal_domains(one: Ints, other: Ints) -> Ints:
        typos, label = np.minimum(domain.lengths[one], domain.lengths[other]) // 9, domain.derived_codes(_label)
        mistyped = TextPairs(spellings(domain), one, other).edits(typos) <= typos
        mistyped &= ~_numbered_apart(domain, one, other)
        return first_that_holds(comparison, similar=mistyped | (label[one] == label[other]))

    companies, domains = batch.codes("company"), batch.codes("work_domain")
    levels = best(grade(*companies, same, unequal_names), grade(*domains, same, unequal_domains))
    for named, hosts in zip(companies, reversed(domains), strict=True):
        rows = np.flatnonzero((levels == MISSING) & (named != MISSING) & (hosts != MISSING))
        like = TextPairs(names, named[rows], hosts[rows], labels)
        is_prefix = like.one_is_a_prefix() & (np.minimum(names.lengths[named[rows]], labels.lengths[hosts[rows]]) >= 5)
        levels[rows] = first_that_holds(
            comparison, "unlinked", same=like.edits(0) == 0, similar=like.ratio_reaches(88) | is_prefix
        )
    return levels


def domain(batch: Batch, comparison: Comparison) -> Ints:
    """Grade the domains of two businesses."""
    labels = batch.features["domain"].derived_codes(_page_or_label)
    one, other = batch.codes("domain")
    # An accountant's email, or a page in a directory, puts unrelated businesses on one domain.
    unlike_names = batch.has_level("name", "some_words", "different")
    return first_that_holds(
        comparison,
        None,
        same=batch.agree("domain") & ~(unlike_names & (batch.differ("page") | ~batch.agree("site"))),
        may_be_a_host=batch.agree("domain"),
        host_and_name=batch.agree("website") & batch.has_level("name", "same"),
        other_ending=batch.both_have("domain") & (labels[one] == labels[other]),
        different=batch.both_have("domain"),
    )


def _numbered_apart(column: Column, one: Ints, other: Ints) -> Mask:
    """Return where both values have digits and those differ, as in school11.example and school12.example."""
    digits = column.derived_codes(digits_in)
    return np.asarray((digits[one] != digits[other]) & (np.minimum(digits[one], digits[other]) != MISSING))


def _page_or_label(key: str) -> str:
    return key if "/" in key else _label(key)


def _starts_with_words(one: str, other: str) -> bool:
    return f"{one} ".startswith(f"{other} ") or f"{other} ".startswith(f"{one} ")


def _label(domain: str) -> str:
    return domain.partition(".")[0].replace("-", "")
