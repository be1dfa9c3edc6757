"""Headers as words, and the lists of phrases in resources/header_aliases.toml."""

import re
from collections.abc import Container, Iterator
from functools import cache

from steward.fields.text import fold
from steward.support.data_files import resource_toml

Words = tuple[str, ...]

_CAMEL_CASE_JOINT = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_WORD = re.compile(r"[a-z]+|\d+")
_LONGEST_PHRASE = 6


def words_of(header: str) -> Words:
    """Return a header's folded words: "HasOptedOutOfEmail2" gives has, opted, out, of, email, 2."""
    return tuple(_WORD.findall(fold(_CAMEL_CASE_JOINT.sub(" ", header[:300]).replace("#", " number "))))


@cache
def phrases(section: str, name: str) -> dict[str, int]:
    """Return a list's phrases, without their spaces, and the place of each in the list."""
    listed = resource_toml("header_aliases")[section][name].split(",")
    return {"".join(words_of(phrase)): place for place, phrase in reversed(list(enumerate(listed)))}


def spans(words: Words, listed: Container[str]) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each run of whole words that spells a listed phrase."""
    for start in range(len(words)):
        for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
            if "".join(words[start:end]) in listed:
                yield start, end


def mentions(words: Words, name: str, section: str = "words") -> bool:
    """Return whether the words include a phrase of the named list."""
    return any(spans(words, phrases(section, name)))


def without(words: Words, name: str, section: str = "words") -> Words:
    """Return the words less every phrase of the named list."""
    return without_phrases(words, phrases(section, name))


def without_phrases(words: Words, listed: Container[str]) -> Words:
    """Return the words less every run of them that spells a listed phrase."""
    covered = {index for start, end in spans(words, listed) for index in range(start, end)}
    return tuple(word for index, word in enumerate(words) if index not in covered)
