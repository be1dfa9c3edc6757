"""People's names: their parts, nicknames, and names that only look alike."""

import re
import unicodedata
from functools import cache, lru_cache
from itertools import takewhile
from typing import NamedTuple

from rapidfuzz.distance import JaroWinkler

from steward.fields.field_type import FieldType
from steward.fields.text import fold, is_placeholder, recapitalised
from steward.support.data_files import resource_toml, words

_BRACKETED_OR_QUOTED = re.compile(r'\(.*?\)|".*?"|“.*?”')
_KNOWN_AS = re.compile(r'[("“]([^\W\d_]+)[)"”]')
_IDEOGRAPHS = re.compile("[\u3400-\u9fff]+")
_ACCENT = re.compile("[\u0300-\u036f]")
_NEITHER_LETTER_NOR_ACCENT = re.compile("[^a-z\u0300-\u036f]+")
_TWO_PLAIN_WORDS = re.compile(r"([^\W\d_]{2,}) ([^\W\d_]{2,})")
_GENERATIONS = {
    **dict.fromkeys(("jr", "jnr", "junior", "ii", "2nd", "filho", "hijo", "fils", "figlio"), "jr"),
    **dict.fromkeys(("sr", "snr", "senior", "1st"), "sr"),
    **dict.fromkeys(("iii", "3rd", "neto"), "iii"),
    **dict.fromkeys(("iv", "4th", "bisneto"), "iv"),
    "sobrinho": "nephew",
}
_NUMERAL_SUFFIXES = {"i": "sr", "v": "v"}
"""Anywhere but in a suffix, these are initials."""
_CHINESE_NAME = re.compile(r"([\u3400-\u9fff])([\u3400-\u9fff]{1,2})|([\u3400-\u9fff]{2})([\u3400-\u9fff]{2})")
_CARE_OF = re.compile(r"[\s,(]+(c/o|c/-|℅|care of|attn\b|z\. ?Hd\b).*", re.IGNORECASE)
_AND = re.compile(r"\w\.?(\s*&\s*|\s+(and|und|et|en|och|og|\+)\s+)\w", re.IGNORECASE)


class NameParts(NamedTuple):
    """A whole name taken apart, each part as written."""

    name_prefix: str = ""
    first_name: str = ""
    middle_name: str = ""
    last_name: str = ""
    name_suffix: str = ""


class CleanName(NamedTuple):
    """A first or last name, folded for comparing."""

    main: str
    further: str
    """Middle names that follow a first name; the generation (jr, sr) that follows a last name."""


@lru_cache(maxsize=4096)
def split_name(whole: str) -> NameParts:
    """Return the parts of a full name. A placeholder has none."""
    if is_placeholder_name(whole):
        return NameParts()
    whole = _CARE_OF.sub("", whole)
    if chinese := _CHINESE_NAME.fullmatch(whole):
        return NameParts(first_name=chinese[2] or chinese[4], last_name=chinese[1] or chinese[3])
    # The parser is slow, and most names do not need it.
    plain = _TWO_PLAIN_WORDS.fullmatch(whole)
    if plain and plain[1].lower() not in words("names", "titles") and plain[2].lower() not in _suffix_words():
        return NameParts(first_name=plain[1], last_name=plain[2])
    import nameparser

    name = nameparser.parse(whole)
    return NameParts(name.title, name.given, name.middle, name.family, name.suffix)


@lru_cache(maxsize=4096)
def split_family_name_first(whole: str) -> NameParts:
    """Return the parts of a full name that starts with the family name, as "Zając Anna" does."""
    plain = split_name(whole) if _TWO_PLAIN_WORDS.fullmatch(whole) else NameParts()
    if plain.first_name and plain.last_name:
        return NameParts(first_name=plain.last_name, last_name=plain.first_name)
    return split_name(_with_comma_after_family_name(whole))


def _with_comma_after_family_name(whole: str) -> str:
    parts = _CARE_OF.sub("", _BRACKETED_OR_QUOTED.sub(" ", whole)).split()
    titles = list(takewhile(lambda part: fold(part) in words("names", "titles"), parts))
    parts = parts[len(titles) :]
    if "," in whole or len(parts) < 2 or is_placeholder_name(whole) or speaks_of_several(whole):
        return whole
    cut = len(list(takewhile(str.isupper, parts)))
    if not 0 < cut < len(parts):
        cut = len(parts) - 1
        while cut > 1 and (fold(parts[cut - 1]) in known_given_names() or len(fold(parts[cut])) == 1):
            cut -= 1
    return f"{' '.join(parts[:cut])}, {' '.join([*titles, *parts[cut:]])}"


@lru_cache(maxsize=65536)
def is_placeholder_name(cell: str) -> bool:
    """Return whether a cell is no name, as "unknown" and an email address are not."""
    if cell in words("placeholders", "real_names"):
        return False
    return is_placeholder(cell) or "@" in cell or fold(cell).replace(" ", "") in words("placeholders", "name")


@lru_cache(maxsize=65536)
def clean_given(cell: str) -> CleanName:
    """Return a first name without titles, and apart from it any middle names and nicknames."""
    tokens = _tokens(cell)
    while tokens and tokens[0] in words("names", "titles"):
        del tokens[0]
    tokens[1:] = [token for token in tokens[1:] if token not in _suffix_words()]
    # Many different characters have one spelling in Latin letters, so they are kept to tell such names apart.
    further = [*tokens[1:], *map(fold, _KNOWN_AS.findall(cell)), *_IDEOGRAPHS.findall(cell)]
    return CleanName(tokens[0], " ".join(further)) if tokens else CleanName("", "")


@lru_cache(maxsize=65536)
def clean_family(cell: str) -> CleanName:
    """Return a last name without credentials, and apart from it any generation."""
    tokens = _tokens(cell.replace(".", ""))
    generation = ""
    while len(tokens) > 1 and tokens[-1] in _suffix_words():
        generation = _GENERATIONS.get(tokens.pop(), generation)
    return CleanName(" ".join(tokens), generation)


def with_accents(name: str) -> str:
    """Return a name in lower case with its accents kept, or "" if it has none, since they may have been dropped."""
    if name.isascii():
        return ""
    # Turkish has a dot on a capital I, which is no accent.
    letters = unicodedata.normalize("NFD", name.replace("İ", "i").lower())
    letters = "".join(char if char.isascii() or _ACCENT.match(char) else fold(char) for char in letters)
    return _NEITHER_LETTER_NOR_ACCENT.sub(" ", letters).strip() if _ACCENT.search(letters) else ""


def initial_of(name: str) -> str:
    """Return a name's first letter, or ""."""
    return name[:1]


def generation_in(cell: str) -> str:
    """Return the generation (jr, sr, iii, iv) that one of a cell's words states, or ""."""
    return next((_GENERATIONS[token] for token in fold(cell).split() if token in _GENERATIONS), "")


def generation_in_suffix(cell: str) -> str:
    """Return the generation that a name's suffix states, or "". Here I and V count too."""
    return generation_in(cell) or _NUMERAL_SUFFIXES.get(fold(cell), "")


@lru_cache(maxsize=65536)
def speaks_of_several(cell: str) -> bool:
    """Return whether a name, or a part of one, is a couple's, a family's or an organisation's."""
    cell = _CARE_OF.sub("", cell)
    return bool(_AND.search(cell)) or not words("names", "groups").isdisjoint(fold(cell).split())


def gender_in(cell: str) -> str:
    """Return "f", "m" or "", from a gender or from a salutation such as Mrs."""
    return str(resource_toml("words/names")["genders"].get(fold(cell).partition(" ")[0], ""))


def may_be_one_name(one: str, other: str) -> bool:
    """Return whether two cleaned first names could be one person's."""
    are_forms = other in nicknames().get(one, ()) or one in nicknames().get(other, ())
    return are_forms or one.startswith(other) or other.startswith(one) or JaroWinkler.similarity(one, other) >= 0.8


@cache
def nicknames() -> dict[str, frozenset[str]]:
    """Return each formal name with its short forms. They are loose, so use them as evidence and never as a key."""
    from nicknames import NickNamer

    found = {formal: set(short) for formal, short in NickNamer().nickname_lookup.items()}
    for formal, short in resource_toml("words/names")["nicknames"].items():
        found.setdefault(formal, set()).update(short.split())
    for formal, wrong in resource_toml("words/names")["not_nicknames"].items():
        found.get(formal, set()).difference_update(wrong.split())
    return {fold(formal): frozenset(map(fold, short)) for formal, short in found.items()}


@cache
def known_given_names() -> frozenset[str]:
    """Return every first name and nickname that is listed, folded."""
    return frozenset(nicknames()).union(*nicknames().values())


def differ_by_gendered_ending(one: str, other: str) -> bool:
    """Return whether two names differ as Paul and Paula, Mario and Maria, or Daniel and Danielle do."""
    short, long = sorted((one, other), key=len)
    if len(short) == len(long):
        return short[:-1] == long[:-1] and {short[-1], long[-1]} in ({"a", "o"}, {"a", "e"})
    return long.startswith(short) and long[len(short) :] in words("names", "feminine_endings")


def _tokens(cell: str) -> list[str]:
    return [] if is_placeholder_name(cell) else fold(_BRACKETED_OR_QUOTED.sub(" ", _CARE_OF.sub("", cell))).split()


@cache
def _suffix_words() -> frozenset[str]:
    return words("names", "credentials") | frozenset(_GENERATIONS)


NAME_TYPE = FieldType(
    real_values=lambda cell: [] if is_placeholder_name(cell) else [cell],
    standard_form=lambda value, _: recapitalised(value),
)
