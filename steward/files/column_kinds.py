"""Telling a mobile or home number from a work one, and likewise emails and addresses, by a header or a label."""

from collections.abc import Sequence
from functools import lru_cache

from steward.files.vocabulary import mentions, phrases, words_of

MAIN, MOBILE, HOME, OTHER = "", "mobile", "home", "other"


@lru_cache(maxsize=1024)
def kind_named(text: str) -> str:
    """Return the kind that a header or a label names. Capitals and compounds hide the joint, as in HOMEPHONE."""
    words = words_of(text)
    for kind in (MOBILE, HOME, OTHER):
        starts = tuple(each for each in phrases("words", kind) if len(each) > 3)
        if mentions(words, kind) or any(word.startswith(starts) for word in words):
            return kind
    return MAIN


def label_column(header: str, headers: Sequence[str]) -> int | None:
    """Return the position of the column that labels another, as "Phone 1 - Label" does "Phone 1 - Value"."""
    stem = tuple(word for word in words_of(header) if word != "value")
    wanted = [(*stem, "label"), (*stem, "type")]
    return next((position for position, each in enumerate(headers) if words_of(each) in wanted), None)
