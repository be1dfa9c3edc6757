"""Yes/no cells, and consent."""

from steward.fields.text import fold
from steward.shipped import words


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
    """Read an opt-in column. A blank is no answer, so only a refusal counts."""
    return read_flag(cell) is False or _word(cell) in words("flags", "refused")


def is_consent_word(cell: str) -> bool:
    """Whether a cell states consent in words, such as "Unsubscribed" or "Allow"."""
    return _word(cell) in words("flags", "allowed") | words("flags", "refused")


def _word(cell: str) -> str:
    text = cell.strip()
    return text if text in words("flags", "yes") else fold(text.removesuffix(".0")).replace(" ", "")
