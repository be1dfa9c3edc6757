"""The keys by which a source's records are known: the source's own ids, or keys made up from a row's cells."""

import hashlib
import re

Cells = list[str]
MADE_UP_KEY = re.compile(r"row-[0-9a-f]{8}(#\d+)?")
REPEAT = re.compile(r"#\d+$")
"""The ending that tells apart rows which have one id."""


def made_up_key(cells: Cells) -> str:
    """Return the key of a row that has no id: a hash of its cells."""
    return "row-" + hashlib.blake2s("\x1f".join(cell.strip() for cell in cells).encode(), digest_size=4).hexdigest()


def trimmed(cells: Cells) -> Cells:
    """Return the cells without trailing blanks, so that a new empty column changes no row."""
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def is_sources_own_id(key: str) -> bool:
    """Return whether a record's key is an id that its source would know, rather than one made up here."""
    return not (MADE_UP_KEY.fullmatch(key) or REPEAT.search(key))
