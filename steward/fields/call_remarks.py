"""A refusal of calls that is written into a phone cell, as in "202-555-0143 do not call"."""

import re

from steward.fields.remarks import names_a_refusal

_A_WORD = re.compile(r"(?!ext\b)\b[^\W\d_]{2}", re.IGNORECASE)


def asks_not_to_call(field: str, cell: str) -> bool:
    """Return whether a phone cell has words that may refuse calls. They may be the only trace of that."""
    return field == "phone" and _A_WORD.search(cell) is not None and names_a_refusal(cell)
