"""Grading the names and domains of businesses, as entities and as employers."""

import math

import numpy as np
from rapidfuzz.distance import OSA, JaroWinkler

from steward.fields.company import first_letters
from steward.matching.columns import MISSING, Column, Ints, Mask, best, grade, once_for_each, scores, without_spaces
from steward.matching.compare.batch import Batch, first_that_holds
from steward.matching.spec import Comparison
from steward.matching.spellings import Likeness, spellings


def employer(batch: Batch, comparison: Comparison) -> Ints:
    """The company and the email's domain say the same thing, so the better of them counts, once."""
    company, domain, same = batch.features["company"], batch.features["work_domain"], comparison.index["same"]
    names, labels = spellings(company, without_spaces), spellings(domain, _label)

    def unequal_names(one: Ints, other: Ints) -> Ints:
        like, shorter = Likeness(names, one, other), np.minimum(company.lengths[one], company.lengths[other])
        slips = shorter // 8 + (shorter >= 5)
        edits = like.edits(slips)
        extended = Likeness(spellings(company), one, other).holds(_starts_with_words, like.one_opens_the_other())
        similar = (edits <= slips) | extended | _is_acronym(company, one, other)
        return first_that_holds(comparison, same=edits == 0, similar=similar)

    def unequal_domains(one: Ints, other: Ints) -> Ints:
        slips, label = np.minimum(domain.lengths[one], domain.lengths[other]) // 9, domain.derived_codes(_label)
        mistyped = Likeness(spellings(domain), one, other).edits(slips) <= slips
        return first_that_holds(comparison, similar=mistyped | (label[one] == label[other]))

    companies, domains = batch.codes("company"), batch.codes("work_domain")
    levels = best(grade(*companies, same, unequal_names), grade(*domains, same, unequal_domains))
    for named, hosts in zip(companies, reversed(domains), strict=True):
        rows = np.flatnonzero((levels == MISSING) & (named != MISSING) & (hosts != MISSING))
        like = Likeness(names, named[rows], hosts[rows], labels)
        opens = like.one_opens_the_other() & (np.minimum(names.lengths[named[rows]], labels.lengths[hosts[rows]]) >= 5)
        levels[rows] = first_that_holds(
            comparison, "unlinked", same=like.edits(0) == 0, similar=like.ratio_reaches(88) | opens
        )
    return levels


def name(batch: Batch, comparison: Comparison) -> Ints:
    column, words = batch.features["company"], batch.features["name_words"]
    rarities = np.log(1 + max(words.holders, 100) / np.maximum(words.counts, 1))
    rarity = dict(zip(words.values.tolist(), rarities.tolist(), strict=True))
    initials = column.derived_codes(first_letters)
    word_sets = column.each(_words)

    @once_for_each
    def unequal(one: Ints, other: Ints) -> Ints:
        edits = scores(OSA.distance, column.squeezed[one], column.squeezed[other])
        shorter = np.minimum(column.lengths[one], column.lengths[other])
        shared = np.array([_share(a, b, rarity) for a, b in zip(word_sets[one], word_sets[other], strict=True)])
        numbered_apart = Likeness(spellings(column), one, other).holds(_numbered_apart, shared > 0)
        return first_that_holds(
            comparison,
            same=edits == 0,
            numbered=numbered_apart & (shared >= 0.5),
            typo=(edits <= shorter // 12 + (shorter >= 5)) & (initials[one] == initials[other]),
            contained=shared > 0.999,
            acronym=_is_acronym(column, one, other),
            overlap=shared >= 0.6,
            some_words=shared >= 0.25,
        )

    return grade(*batch.codes("company"), comparison.index["same"], unequal)


def domain(batch: Batch, comparison: Comparison) -> Ints:
    labels = batch.features["domain"].derived_codes(_page_or_label)
    one, other = batch.codes("domain")
    # An accountant's email, or a page in a directory, puts unrelated businesses on one domain.
    unlike_names = batch.found("name", "some_words", "different")
    return first_that_holds(
        comparison,
        None,
        same=batch.agree("domain") & ~(unlike_names & (batch.differ("page") | ~batch.agree("site"))),
        may_be_a_host=batch.agree("domain"),
        host_and_name=batch.agree("website") & batch.found("name", "same"),
        other_ending=batch.both_have("domain") & (labels[one] == labels[other]),
        different=batch.both_have("domain"),
    )


def _share(one: frozenset[str], other: frozenset[str], rarity: dict[str, float]) -> float:
    """The larger share of either name, weighed by rarity, that the other name also has."""
    if one.isdisjoint(other):
        return 0
    shares = []
    for own, rest in ((one, other), (other, one)):
        found = [word for word in own if word in rest or any(_is_variant(word, each) for each in rest - own)]
        shares.append(math.fsum(rarity[word] for word in found) / math.fsum(rarity[word] for word in own))
    return max(shares)


def _is_variant(one: str, other: str) -> bool:
    return min(len(one), len(other)) >= 4 and one[0] == other[0] and JaroWinkler.similarity(one, other) >= 0.88


def _numbered_apart(one: str, other: str) -> bool:
    """Site 1 is not Site 2, however long the rest of the name."""
    numerals = ("i", "ii", "iii", "iv")
    a, b = ({word for word in name.split() if word.isdigit() or word in numerals} for name in (one, other))
    return bool(a and b and a != b)


def _is_acronym(column: Column, one: Ints, other: Ints) -> Mask:
    def acronyms() -> Ints:
        """For each name of three words or more, the squeezed code of the name that its initials spell."""
        squeezed = dict(zip(column.squeezed.tolist(), column.derived_codes(without_spaces).tolist(), strict=True))
        return np.array(
            [squeezed.get(first_letters(name), -2) if name.count(" ") > 1 else -2 for name in column.values]
        )

    acronym, squeezed = column.vocabulary.once(_is_acronym, acronyms), column.derived_codes(without_spaces)
    return np.asarray((acronym[one] == squeezed[other]) | (acronym[other] == squeezed[one]))


def _words(name: str) -> frozenset[str]:
    return frozenset(name.split())


def _page_or_label(key: str) -> str:
    return key if "/" in key else _label(key)


def _starts_with_words(one: str, other: str) -> bool:
    return f"{one} ".startswith(f"{other} ") or f"{other} ".startswith(f"{one} ")


def _label(domain: str) -> str:
    return domain.partition(".")[0].replace("-", "")
