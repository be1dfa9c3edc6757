"""Hashing an export's rows, to tell later whether they have changed. The hashes are stored, so their form is fixed."""

import json
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from operator import itemgetter


class RowHasher:
    """Hashes the rows that have some headers. Blank cells do not count, so a new column changes no row."""

    def __init__(self, headers: Sequence[str], keyed_hash: Callable[[str], str]) -> None:
        self._in_order = itemgetter(*sorted(range(len(headers)), key=headers.__getitem__))
        self._labels, self._keyed_hash = self._in_order(headers), keyed_hash

    def digest(self, row: Sequence[str]) -> str:
        """Return a row's hash."""
        cells = self._in_order(row)
        return self._keyed_hash("\x1f".join([*compress(self._labels, cells), *filter(None, cells)]))[:16]

    def packed_digests(self, rows: Iterable[Sequence[str]]) -> str:
        """Return a JSON object of each row's hash, by its first cell."""
        return json.dumps({row[0]: self.digest(row) for row in rows}, separators=(",", ":"))
