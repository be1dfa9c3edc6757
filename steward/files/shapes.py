"""What a cell looks like, whatever its column is called."""

import re
from typing import Literal

from steward.fields.dates import is_date

Shape = Literal["blank", "email", "profile", "website", "hash", "date", "phone", "number", "text"]

# Shapes that point at somebody, and so are never a column's name or part of a report's footer.
CONTACT_SHAPES: frozenset[Shape] = frozenset({"email", "profile", "website", "hash", "phone"})

_ADDRESS = r"[^\s@<>,;]+@[^\s@<>,;]+\.[^\s@<>,;]+"
_EMAIL = re.compile(rf"{_ADDRESS}(?:(?:[\s,;|]+|\s:::\s){_ADDRESS})*[,;]?|[^@<>]*<{_ADDRESS}>")
_PROFILE = re.compile(r"(?:https?://)?(?:\w+\.)?linkedin\.com/(?:in|pub|company|school)/\S+", re.IGNORECASE)
_WEBSITE = re.compile(
    r"(?i:https?://|www\.)\S+|\*?@[\w-]+(?:\.[\w-]+)+"
    r"|(?i:(?:[a-z0-9-]+\.)+(?:com|org|net|edu|gov|info|biz|app|dev|example|(?!id|no|nr)[a-z]{2}))(?:/\S*)?"
)
_HASH = re.compile(r"[0-9a-fA-F]{32,128}|[A-Za-z0-9+/]{43}=")
_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)?")
_PHONE = re.compile(r"\+?[\d\s().\-/]{7,}(?:(?:x|ext\.?)\s?\d+)?", re.IGNORECASE)
_OTHER_DIGIT_GROUPS = re.compile(r"\d{3}-\d\d-\d{4}|\d{5}-\d{4}|\d\d-\d{7}|\d{1,3}(?:\.\d{1,3}){3}")
_DIGIT = re.compile(r"\d")
_LONGEST = 300


def shape_of(cell: str) -> Shape:
    """Return what a cell looks like. Bare digits are a "number": only a header can tell a phone from an id."""
    text = cell.strip()
    if not text:
        return "blank"
    if len(text) > _LONGEST:
        return "text"
    if _PROFILE.fullmatch(text):
        return "profile"
    if _WEBSITE.fullmatch(text):
        return "website"
    if "@" in text and _EMAIL.fullmatch(text):
        return "email"
    if _HASH.fullmatch(text):
        return "hash"
    digits = len(_DIGIT.findall(text))
    if not digits:
        return "text"
    if _NUMBER.fullmatch(text) or _OTHER_DIGIT_GROUPS.fullmatch(text):
        return "number"
    if is_date(text):
        return "date"
    return "phone" if 9 <= digits <= 18 and _PHONE.fullmatch(text) else "text"
