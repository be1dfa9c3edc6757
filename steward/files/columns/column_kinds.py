"""Telling a mobile or home number from a work one, and likewise emails and addresses, by a header or a label."""

from collections.abc import Sequence
from functools import lru_cache

from steward.files.headers import field_named
from steward.files.vocabulary import mentions, phrases, without, words_of

MAIN, MOBILE, HOME, OTHER = "", "mobile", "home", "other"


@lru_cache(maxsize=1024)
def kind_named(header: str) -> str:
    """Return the kind that a header names. Capitals and compounds hide the joint, as in HOMEPHONE."""
    words = words_of(header)
    for kind in (MOBILE, HOME, OTHER):
        starts = tuple(each for each in phrases("words", kind) if len(each) > 3)
        if mentions(words, kind) or any(word.startswith(starts) for word in words):
            return kind
    return MAIN


@lru_cache(maxsize=1024)
def kind_labelled(label: str) -> str:
    """Return the kind that a label gives. One such as "Work Fax" is a kind of its own, which no column has."""
    rest = words_of(label)
    for name in ("main", MOBILE, HOME, OTHER):
        rest = without(rest, name)
    return label if rest else kind_named(label)


def label_column(header: str, headers: Sequence[str]) -> int | None:
    """Return the position of the column that labels another, as "Phone 1 - Label" does "Phone 1 - Value"."""
    words = words_of(header)
    stem = next((words[: n + 1] for n, word in enumerate(words) if word.isdigit()), words)
    wanted = [(*stem, "label"), (*stem, "type")]
    return next((position for position, each in enumerate(headers) if words_of(each) in wanted), None)


def is_the_column(header: str, name: str, of_people: bool) -> bool:
    """Return whether a header can be a CRM's column of that name. "Billing_Email__c" and "WhatsApp" are others."""
    words, own = words_of(header), words_of(name)
    if header.endswith("__c") or "whatsapp" in "".join(words):
        return False
    guess = field_named(words, of_people)
    others = guess.qualifiers if guess and "".join(words) != "".join(own) else ()
    for each in ("main", MOBILE, HOME, OTHER):
        others = without(others, each)
    return all(word in own or word.isdigit() for word in others)
