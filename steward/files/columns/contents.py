"""Whether a cell reads as a person's name, an organisation's, or a part of a postal address."""

import re

from steward.fields.name import known_given_names
from steward.fields.text import fold
from steward.files.vocabulary import phrases

_NAME = re.compile(r"[^\W\d_]+(?:[ ,.'’-]+[^\W\d_]+){0,5}\.?")
_HANDLE = re.compile(r"@\w+|[a-z0-9.]*[0-9_][a-z0-9._]*|[a-z]+\.[a-z]+")
_POSSESSIVE = re.compile(r"\w['’]s\b", re.IGNORECASE)
_HAS_HOUSE_NUMBER = re.compile(r"\b\d{1,5}[a-z]?\b")
# American ZIP+4, then British, Canadian, Dutch, Brazilian, Portuguese and Polish codes.
_DISTINCTIVE_POSTCODE = re.compile(
    r"\d{5}-\d{4}|[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}|[A-Z]\d[A-Z] ?\d[A-Z]\d|\d{4} [A-Z]{2}"
    r"|\d{5}-\d{3}|\d{4}-\d{3}|\d\d-\d{3}",
    re.IGNORECASE,
)
_DIGITS_OF_A_POSTCODE = re.compile(r"'?(?!(?:19|20)\d\d$)\d{4,6}")
_SHORTEST_ENDING = 3


def is_plain_words(cell: str) -> bool:
    """Return whether a cell is a few words without digits, as the name of a person or a town is."""
    return len(cell) < 60 and _NAME.fullmatch(cell) is not None


def is_given_name(cell: str) -> bool:
    """Return whether a cell is a known first name."""
    return fold(cell) in known_given_names()


def could_be_full_name(cell: str) -> bool:
    """Return whether a cell is several plain words that name no organisation or venue."""
    return is_plain_words(cell) and " " in cell and not (is_organisation(cell) or is_venue(cell))


def is_full_name(cell: str) -> bool:
    """Return whether a cell is a name that starts with a known first name, as "Peter Oak" and "Oak, Peter" do."""
    given = [word for word in fold(cell.rpartition(",")[2]).split() if word not in phrases("words", "salutation")]
    return could_be_full_name(cell) and bool(given) and given[0] in known_given_names()


def is_handle(cell: str) -> bool:
    """Return whether a cell is a login such as "jdoe42"."""
    return _HANDLE.fullmatch(cell) is not None


def has_legal_form(cell: str) -> bool:
    """Return whether a name has a word such as Ltd or GmbH at or near its end."""
    words = fold(cell.replace(".", "")).split()
    return len(words) > 1 and not phrases("values", "legal_form").keys().isdisjoint(words[max(1, len(words) - 2) :])


def is_organisation(cell: str) -> bool:
    """Return whether a name has a legal form, or a word that only organisations use."""
    return has_legal_form(cell) or (" " in cell and _has_word(cell, "organisation"))


def is_venue(cell: str) -> bool:
    """Return whether a name is like that of a shop, restaurant or school."""
    return _has_word(cell, "venue") or _POSSESSIVE.search(cell) is not None


def is_street(cell: str) -> bool:
    """Return whether a cell has a house number and a word for a street, which may end a longer word."""
    text = fold(cell)
    if len(text) > 120 or not _HAS_HOUSE_NUMBER.search(text):
        return False
    endings = tuple(each for each in phrases("values", "street_ending") if len(each) >= _SHORTEST_ENDING)
    return _has_word(cell, "street") or any(word.endswith(endings) for word in text.split())


def is_part_of_building(cell: str) -> bool:
    """Return whether a cell names a suite, a floor or the like."""
    return len(cell) < 60 and _has_word(cell, "part_of_building")


def is_plainly_postcode(cell: str) -> bool:
    """Return whether a cell has a form that only postcodes have, such as SW1A 2AA."""
    return _DISTINCTIVE_POSTCODE.fullmatch(cell) is not None


def could_be_postcode(cell: str) -> bool:
    """Return whether a cell is plainly a postcode, or is four to six digits that are no year."""
    return is_plainly_postcode(cell) or _DIGITS_OF_A_POSTCODE.fullmatch(cell) is not None


def _has_word(cell: str, listed: str) -> bool:
    return not phrases("values", listed).keys().isdisjoint(fold(cell[:200]).split())
