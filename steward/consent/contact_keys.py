"""The rows of the contact index. Each is one number: the checksum of a key, then the id of a record that has it."""

import zlib
from collections.abc import Iterable

import numpy as np

from steward.consent.details import index_keys_in
from steward.model.memberships import Numbers
from steward.model.records import RecordBatch

RECORD_BITS = 31


def first_row(key: str) -> int:
    """Return the lowest row that a key can have."""
    return zlib.crc32(key.encode(errors="replace")) << RECORD_BITS


def rows_of_cells(cells: Iterable[tuple[int, str, str]]) -> Numbers:
    """Return the rows for some (record, field, cell)."""
    rows = [first_row(key) | record for record, name, cell in cells for key in index_keys_in(name, cell)]
    return np.array(rows, np.int64)


def rows_of_batch(batch: RecordBatch) -> Numbers:
    """Return the rows for all of a batch's cells."""
    return rows_of_cells(
        (record, name, cell)
        for name, cells in batch.cells.items()
        for record, cell in zip(batch.ids, cells, strict=True)
        if cell
    )


def records_in(rows: Numbers, keys: Iterable[str]) -> list[int]:
    """Return the records that the rows give for any of the keys, and perhaps a few others."""
    records = rows & (1 << RECORD_BITS) - 1
    found: list[int] = records[np.isin(rows - records, list(map(first_row, keys)))].tolist()
    return found
