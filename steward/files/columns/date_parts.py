"""Finding a date of birth that a file gives as a year, a month and a day."""

from collections.abc import Sequence

from steward.fields.dates import month_number
from steward.files.columns.profile import Column
from steward.files.headers import is_somebody_elses
from steward.files.vocabulary import Words, mentions, phrases, words_of
from steward.model.kinds import BIRTH_PARTS


def birth_date_parts(columns: Sequence[Column]) -> dict[str, str]:
    """Return, by header, which of `BIRTH_PARTS` it is. Header and values must agree: a "Birth Day" may be a date."""
    found: dict[str, str] = {}
    for column in columns:
        words = _split_compounds(column.words)
        if mentions(words, "birth") and not is_somebody_elses(words, of_people=True):
            # "Birthday month" names two parts, and the last is the one meant.
            named = [part for word in reversed(words) for part in BIRTH_PARTS if word in phrases("words", part)]
            if part := next((each for each in named if each not in found.values() and _holds(column, each)), None):
                found[column.header] = part
    return found


def _split_compounds(words: Words) -> Words:
    """Return the words with compounds such as "Geburtsjahr" and "birthyear" split."""
    for start in sorted(phrases("words", "birth"), key=len):
        words = tuple(each for word in words for each in _split(word, start))
    return words


def _split(word: str, start: str) -> Words:
    rest = word.removeprefix(start)
    is_compound = rest != word and any(rest in phrases("words", part) for part in BIRTH_PARTS)
    return (start, *words_of(rest)) if is_compound else (word,)


def _holds(column: Column, part: str) -> bool:
    def fits(value: str) -> bool:
        digits = value.removesuffix(".0")
        if part == "birth_month":
            return month_number(value) is not None
        return digits.isdecimal() and (len(digits) in (2, 4) if part == "birth_year" else len(digits) <= 2)

    # With no values to go by, "Birthday" is a whole date.
    return column.share(fits) > 0.8 if column.sample else part != "birth_day"
