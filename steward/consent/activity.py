"""Golden values that show someone to be inactive, which keeps them off a send list."""

import re
from functools import lru_cache

from steward.fields.flags import read_flag, word_key

_ABOUT_ACTIVITY = re.compile(r"status|state|^(is)?(in)?active$")


@lru_cache(maxsize=1024)
def about_activity(fields: tuple[str, ...]) -> list[str]:
    """Return those of some fields whose values could make someone inactive."""
    return [name for name in fields if _ABOUT_ACTIVITY.search(word_key(name))]


def says_inactive(field: str, cell: str) -> bool:
    """Return whether a status column says Inactive, or a yes/no column called Active or Inactive says so."""
    if not about_activity((field,)):
        return False
    if (header := word_key(field)).endswith("active"):
        return read_flag(cell) == header.endswith("inactive")
    return word_key(cell) in ("inactive", "notactive", "deactivated", "deceased")
