"""Plain text: the folded form in which values are compared, and placeholders."""

import re
import unicodedata
from functools import cache, lru_cache

from anyascii import anyascii

from steward.support.data_files import words

BLANKS = frozenset({"null", "NULL", "n/a", "N/A", "#N/A", "-"})
"""The few spellings that are never a value. NA may be Namibia, None a status and Null a surname."""

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_APOSTROPHES = b"'`"
_LOWER_CASE_OR_SPACE = bytes(code if bytes([code]).isalnum() else ord(" ") for code in range(256)).lower()
_DAMAGED_BY_EXCEL = re.compile(
    r"\d([.,]\d+)?E\+0*[1-9]\d*|#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|#+)", re.IGNORECASE
)


def fold(text: str) -> str:
    """Return lower-case ASCII words with single spaces: "O’Brien-Müller 🚀" gives "obrien muller"."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda found: _in_ascii(found[0]), text)
    return " ".join(text.encode().translate(_LOWER_CASE_OR_SPACE, _APOSTROPHES).decode().split())


def single_spaced(text: str) -> str:
    """Return the text trimmed, with one space between its words."""
    return " ".join(text.split())


def recapitalised(text: str) -> str:
    """Return the text single-spaced, and in title case if it was all in capitals or all in lower case."""
    return single_spaced(text.title() if text.isupper() or text.islower() else text)


def is_damaged(cell: str) -> bool:
    """Return whether a spreadsheet destroyed the value, as in 4.4E+11 or #REF!."""
    # Looking for one character is many times quicker than matching.
    return ("+" in cell or "#" in cell) and _DAMAGED_BY_EXCEL.fullmatch(cell) is not None


def clean_text(cell: str) -> str:
    """Return the folded text, or "" for a placeholder."""
    folded = fold(cell)
    return "" if folded.replace(" ", "") in words("placeholders", "any") or is_damaged(cell) else folded


def stands_for_blank(cell: str) -> bool:
    """Return whether a cell is one of the `BLANKS`. `is_placeholder` takes many more."""
    return cell in BLANKS


@lru_cache(maxsize=65536)
def is_placeholder(cell: str) -> bool:
    """Return whether a cell stands for "no value", as "n/a", "-" and "unknown" do."""
    folded = fold(cell).replace(" ", "")
    return folded in words("placeholders", "any") or not (folded or cell.strip(" -–—.?_/*")) or is_damaged(cell)


@cache
def _in_ascii(char: str) -> str:
    # Symbols are dropped, or a rocket would be spelled out as a word.
    return " " if unicodedata.category(char)[0] == "S" else anyascii(char)
