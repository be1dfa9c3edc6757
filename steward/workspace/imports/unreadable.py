"""Counting the emails, phones and dates in a file that cannot be read as such."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import filterfalse, zip_longest

from steward.fields.dates import is_date
from steward.fields.email import addresses_in
from steward.fields.phone import numbers_in
from steward.fields.text import is_placeholder
from steward.model.sources import Source

_READERS: dict[str, Callable[[str], object]] = {
    "email": addresses_in,
    "phone": numbers_in,
    "date": lru_cache(maxsize=65536)(is_date),
}
_ROWS_AT_ONCE = 250


def count_unreadable(source: Source, rows: Sequence[Sequence[str]]) -> dict[str, int]:
    """Count the unreadable cells by type, in rows with the source's columns. A blank or "n/a" is not counted."""
    fields = source.kind.fields
    types = [fields[column.target].type if column.target in fields else column.target for column in source.columns]
    found: Counter[str] = Counter()
    # Taking all the columns from a few rows at a time is much quicker than going down each.
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        columns = zip_longest(*rows[start : start + _ROWS_AT_ONCE], fillvalue="")
        for value_type, cells in zip(types, columns, strict=False):
            if read := _READERS.get(value_type):
                unread = filterfalse(read, filter(None, map(str.strip, cells)))
                found[value_type] += sum(not is_placeholder(cell) for cell in unread)
    return {value_type: found[value_type] for value_type in _READERS if found[value_type]}
