"""Yes/no cells."""

import re
import unicodedata
from functools import lru_cache

from anyascii import anyascii

from steward.fields.field_type import FieldType, Locale
from steward.fields.text import BLANKS, is_placeholder, single_spaced
from steward.support.data_files import words

# A spreadsheet may write 0 as 0.00 or 0E+00.
_NUMBER_FORMAT = re.compile(r"(?<=^[01])([.,]0+)?([Ee]\+0+)?$")
_IGNORED = re.compile(r"""[\s_.,:;/\\'’"“”()\[\]{}\-–—\u0300-\u036f\u200b\ufe0f]+""")
_LATIN = re.compile("[\xc0-\u024f]")


def read_flag(cell: str) -> bool | None:
    """Return True or False for a cell that plainly says so, else None."""
    word = word_key(cell)
    if word in words("flags", "verified") or word in words("flags", "unverified"):
        return word in words("flags", "verified")
    return yes_or_no(word)


def yes_or_no(word: str) -> bool | None:
    """Return what a `word_key` says, if it is a plain yes or no."""
    return True if word in words("flags", "yes") else False if word in words("flags", "no") else None


@lru_cache(maxsize=4096)
def word_key(cell: str) -> str:
    """Return a short value without its case, accents, spaces and punctuation. Marks such as ✗ and ? stay."""
    text = _IGNORED.sub("", unicodedata.normalize("NFKD", _NUMBER_FORMAT.sub("", cell.strip()).casefold()))
    return unicodedata.normalize("NFC", _LATIN.sub(lambda found: anyascii(found[0]), text))


def _key(value: str) -> str:
    return {True: "yes", False: "no", None: ""}[read_flag(value)]


def _standard_form(value: str, _: Locale) -> str:
    if key := _key(value):
        return "" if is_placeholder(value) else key.title()
    return single_spaced(value)


FLAG_TYPE = FieldType(blanks=BLANKS, key=_key, standard_form=_standard_form)
