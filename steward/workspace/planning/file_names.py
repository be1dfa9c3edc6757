"""What stays the same in the name of an export from week to week, and the date in it."""

import re
from contextlib import suppress
from datetime import date
from pathlib import Path

_MONTH = (
    "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?"
)
_CHANGING_WORD = re.compile(f"{_MONTH}|copy|am|pm|at|t|z|st|nd|rd|th")
_RANDOM_PART = re.compile(r"(?<![^\W_])([0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=[a-f]*\d)[0-9a-f]{6,})(?![^\W_])")
_WORD = re.compile(r"[^\W\d_]+")
_DATE = re.compile(r"(?<!\d)(20\d\d)([-_. ]?)(\d\d)\2(\d\d)(?!\d)")


def name_shape(path: Path) -> tuple[str, ...]:
    """Return a name's words and suffix, without the numbers, dates and random parts that each export changes."""
    words = _WORD.findall(_RANDOM_PART.sub(" ", path.stem.casefold()))
    return *(word for word in words if not _CHANGING_WORD.fullmatch(word)), path.suffix.casefold()


def date_in_name(path: Path) -> date | None:
    """Return the date in a name if it is written year first, the only order that cannot be misread."""
    for year, _, month, day in _DATE.findall(path.stem):
        with suppress(ValueError):
            return date(int(year), int(month), int(day))
    return None
