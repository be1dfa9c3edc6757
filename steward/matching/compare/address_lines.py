"""Recognising one address in two wordings, where reading it as a number and a street fails."""

import re

from rapidfuzz.distance import OSA

from steward.support.data_files import resource_toml, words

_UNIT_OR_SEPARATOR = re.compile(r"\b(?:apt|unit|suite|ste|room|floor) \w*\d\w*|(?<=\d)[a-z]{2,}(?=\d)")
"""In a script without spaces, the letters between two numbers only say what each number is."""
_NUMBER = re.compile(r"\d+(?!\d|(?:st|nd|rd|th)\b)(?:[a-z]\b)?")
_ORDINAL_OR_WORD = re.compile(r"(\d+)(?:st|nd|rd|th)\b|([a-z]{2,})")
_SHORTEST_WORD = 3
_SHORTEST_MISTYPED = 6
_SHORTEST_INSIDE_ANOTHER = 8


def are_one_address(one: str, other: str) -> bool:
    """Return whether two folded addresses start with the same numbers, and one has all the other's names.

    So "Mill House, 37-39 Weir Road" is "37 Weir Rd", and "Via G. Verdi 6" is "Via Giuseppe Verdi, 6".
    """
    if any(a != b for a, b in zip(_numbers_in(one), _numbers_in(other), strict=False)):
        return False
    ours, theirs = _names_in(one), _names_in(other)
    return _has_all(ours, theirs) or _has_all(theirs, ours)


def first_number_in(address: str) -> str:
    """Return the first number in a folded address that is neither a unit nor an ordinal, or ""."""
    return next(iter(_numbers_in(address)), "")


def _numbers_in(address: str) -> list[str]:
    return _NUMBER.findall(_UNIT_OR_SEPARATOR.sub(" ", address))


def _names_in(address: str) -> list[str]:
    """Return the words that name a street, building or district. An ordinal, as in 5th Avenue, is one."""
    short = resource_toml("words/addresses")["abbreviations"]
    found = _ORDINAL_OR_WORD.findall(_UNIT_OR_SEPARATOR.sub(" ", address))
    return list(filter(_is_a_name, (ordinal or short.get(word, word) for ordinal, word in found)))


def _is_a_name(word: str) -> bool:
    generic = words("addresses", "street_types"), words("addresses", "generic"), words("companies", "joining_words")
    return word.isdigit() or (len(word) >= _SHORTEST_WORD and not any(word in each for each in generic))


def _has_all(names: list[str], wanted: list[str]) -> bool:
    # In a script without spaces, a district's name may lie inside a longer word.
    joined = "".join(names)
    return bool(wanted) and all(
        word in names
        or (len(word) >= _SHORTEST_INSIDE_ANOTHER and word in joined)
        or (len(word) >= _SHORTEST_MISTYPED and any(OSA.distance(word, name) == 1 for name in names))
        for word in wanted
    )
