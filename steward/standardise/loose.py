"""What is left of a value when its capitals, accents, spacing and punctuation do not count."""

import re
import unicodedata

_DROPPED = re.compile("[\u0300-\u036f'’`]")
# Some signs are the whole difference: C++ and C, 1-10 and 110, <50 and >50, A- and A.
_WORD = re.compile(r"(?:(?<!\S)-(?=\d)|(?<=\d)[.,](?=\d)|(?<=\w)-$|[^\s!\"&()*,\-./:;?\[\\\]_{|}–—“”«»·])+")
_BETWEEN_DIGITS = re.compile(r"(?<=\d) (?=\d)|( )")


def loose_words(value: str) -> list[str]:
    """Return a value's words in small letters without accents. Unlike `fold`, it keeps other scripts as they are."""
    text = value if value.isascii() else unicodedata.normalize("NFKD", value)
    return _WORD.findall(_DROPPED.sub("", text.casefold().replace("&", " and ")).strip())


def loose_key(value: str) -> str:
    """Return a value's loose words run together, except that two numbers stay apart."""
    return _BETWEEN_DIGITS.sub(lambda found: "" if found[1] else " ", " ".join(loose_words(value)))
