"""Hashing an export's rows, to tell later whether they have changed. The hashes are stored, so their form is fixed."""

import json
from collections.abc import Iterable, Sequence
from itertools import compress
from operator import itemgetter

from steward.support.keyed_hash import KeyedHash

_BETWEEN_CELLS = "\x1f"


class RowHasher:
    """Hashes the rows that have some headers. Blank cells do not count, so a new column changes no row."""

    def __init__(self, headers: Sequence[str], keyed_hash: KeyedHash) -> None:
        self._in_order = itemgetter(*sorted(range(len(headers)), key=headers.__getitem__))
        self._labels, self._keyed_hash = self._in_order(headers), keyed_hash

    def digest(self, row: Sequence[str]) -> str:
        """Return a row's hash."""
        cells = self._in_order(row)
        return self._keyed_hash.of(_BETWEEN_CELLS.join([*compress(self._labels, cells), *filter(None, cells)]))[:16]

    def packed_digests(self, rows: Iterable[Sequence[str]]) -> str:
        """Return a JSON object of each row's hash, by its first cell."""
        return json.dumps({row[0]: self.digest(row) for row in rows}, separators=(",", ":"))

    def packed_digests_in(self, text: str) -> str:
        """Return `packed_digests` for what `joined_rows` gave."""
        cells, width = text.split(_BETWEEN_CELLS), len(self._labels)
        return self.packed_digests(cells[first : first + width] for first in range(0, len(cells), width))


def joined_rows(rows: Sequence[Sequence[str]]) -> str:
    """Return rows as one text, or "" if a cell has the character that would part them."""
    text = _BETWEEN_CELLS.join(map(_BETWEEN_CELLS.join, rows))
    return text if text.count(_BETWEEN_CELLS) < sum(map(len, rows)) else ""
