"""Yes/no cells, and consent."""

import re
from functools import lru_cache

from steward.fields.text import fold
from steward.shipped import words

_REFUSAL = re.compile(
    r"(?<!not )(?<!never )\b(unsub(scribed?|bed)?|opt(ed)? ?out"
    r"|(do ?not|dont|never) ?(e ?mail|mail|contact|market|allow|send)"
    r"|dnc|spam ?(report|complaint)|consent (withdrawn|revoked)|abgemeldet|desabonnee?|desinscrite?)\b"
)
# A spreadsheet may write 0 as 0.00 or 0E+00.
_NUMBER_FORMAT = re.compile(r"(?<=^[01])([.,]0+)?([Ee]\+0+)?$")
_NOT_ABOUT_EMAIL = re.compile(r"\b(sms|texts?|calls?|phone|fax|post|resubscribed)\b")


def read_flag(cell: str) -> bool | None:
    """True or False for a cell that plainly says so, else None."""
    word = _word(cell)
    if word in words("flags", "yes"):
        return True
    return False if word in words("flags", "no") else None


def says_opted_out(cell: str) -> bool:
    """Read an opt-out column. Anything but a blank or a plain no counts, such as a date or a reason."""
    word = _word(cell)
    if not word:
        return cell.strip() in words("flags", "yes")
    return not any(word in words("flags", name) for name in ("no", "allowed", "unanswered"))


def says_not_opted_in(cell: str) -> bool:
    """Read an opt-in column. A blank is no answer, so only a refusal counts, such as "No thanks" or "Objected"."""
    word = _word(cell)
    if word in words("flags", "unanswered") | words("flags", "allowed"):
        return False
    starts_with_no = fold(cell).partition(" ")[0] in words("flags", "denials")
    return read_flag(cell) is False or word in words("flags", "refused") or starts_with_no or states_refusal(cell)


@lru_cache(maxsize=1024)
def states_refusal(cell: str) -> bool:
    """Read a column of statuses or tags, in which only an explicit refusal counts: "Lead, Opted out"."""
    if _word(cell) in words("flags", "not_mailable"):
        return True
    return any(
        _REFUSAL.search(part) and not _NOT_ABOUT_EMAIL.search(part) for part in map(fold, re.split(r"[,;|]", cell))
    )


def states_bounce(cell: str) -> bool:
    return _word(cell) in words("flags", "bounced")


def is_consent_word(cell: str) -> bool:
    """Whether a cell states consent in words, such as "Unsubscribed" or "Allow"."""
    return _word(cell) in words("flags", "allowed") | words("flags", "refused")


def _word(cell: str) -> str:
    text = cell.strip()
    return text if text in words("flags", "yes") else fold(_NUMBER_FORMAT.sub("", text)).replace(" ", "")
