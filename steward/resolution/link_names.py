"""Comparing companies' names, and finding those that are worth comparing."""

import re
from functools import lru_cache

from rapidfuzz import fuzz

from steward.fields.company import clean_company, designators, first_letters, with_short_legal_form

_A_TYPO_APART = 88
_SHORTEST_TELLING_WORD = 4
_ENDS, _LONG_START = 4, 12
_REMARK = re.compile(r"(?<=\w)[.,]?\s+(\(.*\)|[-–—] .*)$")
"""As in "Tarn (Leeds)" and "Tarn - Sales"."""
_FOR_AN_ACCENT = re.compile(r"(?<=[aou])e|(?<=a)a")


def spelling_of(name: str) -> str:
    """Return a cleaned name without its spaces, which no two people put in the same places."""
    return name.replace(" ", "")


@lru_cache(maxsize=65536)
def unaccented(text: str) -> str:
    """Return cleaned text without the letters that may stand for an accent, so that Koeln meets Köln."""
    return _FOR_AN_ACCENT.sub("", text)


def without_remark(written: str) -> str:
    """Return a name as it is written, less a remark after it."""
    return _REMARK.sub("", written[:300])


@lru_cache(maxsize=65536)
def bare_name(written: str) -> str:
    """Return a name cleaned, and without a remark or a legal form that is written out."""
    return clean_company(with_short_legal_form(without_remark(written)))


def blocks(name: str) -> set[str]:
    """Return keys that cleaned names share if they start alike, or start and end alike. No name looks like one."""
    letters, word = spelling_of(name), name.partition(" ")[0]
    starts = {f"~{letters[:_ENDS]}", f"~{letters[:_LONG_START]}", f"~{word} "}
    return starts | {f"~{name[0]} {each[-_ENDS:]}" for each in (letters, word)} if name else set()


def are_alike(one: str, other: str) -> bool:
    """Return whether two cleaned names may be one firm's: a typo apart, or one the start or initials of the other."""
    short, long = sorted((one, other), key=len)
    is_part = set(short.split()) <= set(long.split()) or spelling_of(short) in (spelling_of(long), first_letters(long))
    return bool(short) and (is_part or _is_shortened(short, long) or is_a_typo(short, long))


def spells(domain: str, name: str) -> bool:
    """Return whether a domain is made of a cleaned name, as fenwyck-tools.example is of "fenwyck tools"."""
    label = domain.partition(".")[0].replace("-", "")
    is_whole = spelling_of(name).endswith(domain.replace(".", "").replace("-", ""))
    return is_whole or (len(label) >= _SHORTEST_TELLING_WORD and label in (spelling_of(name), name.partition(" ")[0]))


def _is_shortened(short: str, long: str) -> bool:
    """Return whether a name is another with its words cut short, or is its initials and that of a legal form."""
    words, full = short.split(), long.split()
    if len(words) == 1:
        return len(full) > 1 and short[:-1] == first_letters(long)
    return len(words) == len(full) and words[0] == full[0] and all(map(str.startswith, full, words))


def is_a_typo(one: str, other: str) -> bool:
    """Return whether two cleaned names differ by a slip in a long word."""
    if fuzz.ratio(one, other) < _A_TYPO_APART or designators(one) != designators(other):
        return False
    # Norvik US is a letter from Norvik UK.
    return any(len(word) >= _SHORTEST_TELLING_WORD for word in set(one.split()) ^ set(other.split()))
