"""Link patterns: the web address of any record of a source, with {id} where the record's id goes."""

import re
from urllib.parse import quote

ID = "{id}"
SITE = re.compile(r"https?://[^\s/\\?#@{}:]+(:\d{1,5})?(?=[/?#]|\Z)", re.IGNORECASE)
"""The start of an address, up to its path. It has no room for an id, a user name or a password."""


def is_link_pattern(text: str) -> bool:
    """Return whether text is an http(s) address with {id} somewhere after its host."""
    return SITE.match(text) is not None and ID in text and text.isprintable() and " " not in text


def link_from(pattern: str, own_id: str) -> str:
    """Return the address of the record with an id, or "" if there is no id or no sound pattern."""
    # The pattern is checked here too, since a workspace may come from anyone.
    return pattern.replace(ID, quote(own_id, safe="")) if own_id and is_link_pattern(pattern) else ""
