"""Telling what a column of dates is, when its header is no usual name of a field."""

from collections.abc import Sequence
from datetime import date, datetime, time
from statistics import median

from steward.fields.dates import parse_date
from steward.files.columns.profile import Column
from steward.files.headers import is_somebody_elses
from steward.files.vocabulary import mentions, phrases, without

_FIELDS = ("date_of_birth", "updated_at", "created_at")
_LONGEST_ABBREVIATION = 4
_FEWEST_DATES = 8
# In years. Dates of joining can reach as far back, but most of them are recent.
_LEAST_USUAL_AGE, _LEAST_SPREAD, _OLDEST, _YOUNG = 25, 15, 110, 5


def date_field_named(column: Column) -> str | None:
    """Return the field that a header of dates names in a shortened or inflected form, such as "Geb.-Datum"."""
    words = without(without(without(column.words, "date"), "around_a_date"), "person")
    telling = "".join(word for word in words if len(word) > 1 and not word.isdigit())
    for field in _FIELDS:
        for stem in phrases("date_stems", field):
            rest = telling.removeprefix(stem)
            is_inflected = len(stem) > _LONGEST_ABBREVIATION and sum(len(word) > 1 for word in words) == 1
            if telling.startswith(stem) and (is_inflected or rest in ("", "dat", "dt", "date", "datum", "dato")):
                return field
    return None


def likeliest_birth_dates(columns: Sequence[Column]) -> Column | None:
    """Return the column whose dates are most like dates of birth, if any are."""
    ages = [(age, column) for column in columns if (age := _usual_age(column))]
    return max(ages, key=lambda each: each[0])[1] if ages else None


def _usual_age(column: Column) -> float:
    """Return the dates' median age if they are decades old, spread over a lifetime and without times, or else 0."""
    if is_somebody_elses(column.words, of_people=True) or mentions(column.words, "another_event"):
        return 0
    moments: set[datetime] = set(
        filter(None, (parse_date(cell, "dmy") or parse_date(cell, "mdy") for cell in column.sample))
    )
    if len(moments) < _FEWEST_DATES:
        return 0
    ages = sorted(date.today().year - each.year for each in moments)
    tenth = len(ages) // 10
    youngest, oldest = ages[tenth], ages[-1 - tenth]
    # Memberships and contracts start on the first of a month.
    are_days = sum(each.time() == time() and each.day != 1 for each in moments) > 0.7 * len(moments)
    is_a_lifetime = youngest >= _YOUNG and youngest + _LEAST_SPREAD <= oldest <= _OLDEST
    return median(ages) if are_days and is_a_lifetime and median(ages) >= _LEAST_USUAL_AGE else 0
