"""Grading values that need no other field: codes, dates, titles and plain text."""

from rapidfuzz import fuzz
from rapidfuzz.distance import Hamming

from steward.matching.columns import Ints, grade, once_for_each, scores
from steward.matching.compare.batch import Batch, first_that_holds
from steward.matching.spec import Comparison
from steward.matching.spellings import TextPairs, spellings
from steward.support.data_files import words


def exact(batch: Batch, comparison: Comparison) -> Ints:
    """Grade values that are either the same or different."""
    name = comparison.name
    return first_that_holds(comparison, None, same=batch.agree(name), different=batch.both_have(name))


def national_id(batch: Batch, comparison: Comparison) -> Ints:
    """Grade national ids and company numbers. One that two colleagues share may be their employer's."""
    written = spellings(batch.features[comparison.name])

    def unequal(one: Ints, other: Ints) -> Ints:
        return first_that_holds(comparison, typo=TextPairs(written, one, other).edits(1) == 1)

    levels = grade(*batch.codes(comparison.name), comparison.index["same"], unequal)
    two_people = batch.has_level("first_name", "lookalike", "similar", "two_names", "different")
    colleagues = two_people & batch.has_level("employer", "same", "similar")
    levels[batch.agree(comparison.name) & colleagues] = comparison.index["employers"]
    return levels


def text(batch: Batch, comparison: Comparison) -> Ints:
    """Grade a job title by its line of work, or any other text by all its words."""
    column = batch.features[comparison.name]
    values, bound = (column.each(_line_of_work), 80) if comparison.type == "title" else (column.values, 85)

    @once_for_each
    def unequal(one: Ints, other: Ints) -> Ints:
        return first_that_holds(comparison, similar=scores(fuzz.token_set_ratio, values[one], values[other]) >= bound)

    return grade(*batch.codes(comparison.name), comparison.index["same"], unequal)


def _line_of_work(title: str) -> str:
    return " ".join(word for word in title.split() if word not in words("titles", "not_the_line_of_work")) or title


def birth_date(batch: Batch, comparison: Comparison) -> Ints:
    """Grade birth dates, allowing for a mistyped digit and for day and month swapped."""
    dates = batch.features["birth_date"]

    def unequal(one: Ints, other: Ints) -> Ints:
        like, year = TextPairs(spellings(dates), one, other), dates.derived_codes(_year)
        same_year, edits = year[one] == year[other], like.edits(2)
        swapped = like.holds(lambda a, b: a[4:6] == b[6:] and a[6:] == b[4:6], same_year & like.may_be_nested)
        two_digits_apart = like.scores(Hamming.distance, edits <= 2, 3) <= 2
        return first_that_holds(comparison, typo=(edits == 1) | swapped, similar=two_digits_apart | same_year)

    return grade(*batch.codes("birth_date"), comparison.index["same"], unequal)


def _year(digits: str) -> str:
    return digits[:4]
