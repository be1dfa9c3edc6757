"""Finding the cells that a spreadsheet destroyed, such as a phone number saved as 4.4E+11."""

import re
from collections import Counter
from collections.abc import Sequence

from steward.fields.text import is_damaged

_BATCH_ROWS = 500
_SIGNS_OF_DAMAGE = [re.compile(each) for each in (r"E\+\d", r"e\+\d", r"#[NRVD#]")]


def count_damaged(headers: Sequence[str], rows: Sequence[Sequence[str]]) -> dict[str, int]:
    """Return how many cells a spreadsheet destroyed, by header, for the columns that have any."""
    found: Counter[str] = Counter()
    for start in range(0, len(rows), _BATCH_ROWS):
        batch = rows[start : start + _BATCH_ROWS]
        if _may_be_damaged("".join(map("".join, batch))):
            for header, cells in zip(headers, zip(*batch, strict=True), strict=True):
                if _may_be_damaged("".join(cells)):
                    found[header] += sum(is_damaged(cell.strip()) for cell in cells)
    return {header: found[header] for header in headers if found[header]}


def _may_be_damaged(text: str) -> bool:
    # Looking for one character is many times quicker than a search, and most texts end here.
    return ("+" in text or "#" in text) and any(sign.search(text) for sign in _SIGNS_OF_DAMAGE)
