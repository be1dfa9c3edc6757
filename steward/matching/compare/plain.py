"""Grading values that need no other field: codes, dates, titles and plain text."""

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Hamming

from steward.matching.columns import Ints, grade, holds, scores
from steward.matching.compare.batch import Batch, first_that_holds
from steward.matching.spec import Comparison
from steward.shipped import words


def exact(batch: Batch, comparison: Comparison) -> Ints:
    return first_that_holds(
        comparison, None, same=batch.agree(comparison.name), different=batch.both_have(comparison.name)
    )


def code(batch: Batch, comparison: Comparison) -> Ints:
    values = batch.features[comparison.name].values

    def unequal(one: Ints, other: Ints) -> Ints:
        return first_that_holds(comparison, typo=scores(OSA.distance, values[one], values[other]) == 1)

    return grade(*batch.codes(comparison.name), comparison.index["same"], unequal)


def text(batch: Batch, comparison: Comparison) -> Ints:
    values = batch.features[comparison.name].values

    def unequal(one: Ints, other: Ints) -> Ints:
        return first_that_holds(comparison, similar=scores(fuzz.token_set_ratio, values[one], values[other]) >= 85)

    return grade(*batch.codes(comparison.name), comparison.index["same"], unequal)


def title(batch: Batch, comparison: Comparison) -> Ints:
    work = batch.features["title"].each(_line_of_work)

    def unequal(one: Ints, other: Ints) -> Ints:
        return first_that_holds(comparison, similar=scores(fuzz.token_set_ratio, work[one], work[other]) >= 80)

    return grade(*batch.codes("title"), comparison.index["same"], unequal)


def _line_of_work(title: str) -> str:
    return " ".join(word for word in title.split() if word not in words("companies", "ranks")) or title


def birth_date(batch: Batch, comparison: Comparison) -> Ints:
    values, year = batch.features["birth_date"].values, batch.features["birth_date"].derived_codes(_year)

    def unequal(one: Ints, other: Ints) -> Ints:
        a, b = values[one], values[other]
        digits_apart = scores(Hamming.distance, a, b)
        same_year = year[one] == year[other]
        swapped = holds(lambda x, y: x[4:6] == y[6:] and x[6:] == y[4:6], a, b, same_year)
        return first_that_holds(
            comparison, typo=(scores(OSA.distance, a, b) == 1) | swapped, similar=(digits_apart <= 2) | same_year
        )

    return grade(*batch.codes("birth_date"), comparison.index["same"], unequal)


def _year(digits: str) -> str:
    return digits[:4]
