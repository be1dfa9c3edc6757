"""Counting the emails, phones and dates in a file that cannot be read as such."""

from collections import Counter
from collections.abc import Callable, Sequence

from steward.fields.dates import is_date
from steward.fields.email import addresses_in
from steward.fields.phone import numbers_in
from steward.fields.text import is_placeholder
from steward.model.sources import Source

_READERS: dict[str, Callable[[str], object]] = {
    "email": addresses_in,
    "phone": numbers_in,
    "date": is_date,
}


def count_unreadable(source: Source, rows: Sequence[Sequence[str]]) -> dict[str, int]:
    """Count the unreadable cells by type, in rows with the source's columns. A blank or "n/a" is not counted."""
    found: Counter[str] = Counter()
    for position, target in enumerate(column.target for column in source.columns):
        value_type = source.kind.fields[target].type if target in source.kind.fields else target
        if read := _READERS.get(value_type):
            cells = Counter(row[position].strip() for row in rows if position < len(row))
            found[value_type] += sum(
                count for cell, count in cells.items() if cell and not read(cell) and not is_placeholder(cell)
            )
    return {value_type: found[value_type] for value_type in _READERS if found[value_type]}
