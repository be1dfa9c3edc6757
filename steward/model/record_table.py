"""Many records as arrays, which is far quicker than a `Record` each."""

import json
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from steward.model.records import RecordBatch
from steward.model.sources import Source, consent_as_listed

Texts = NDArray[np.object_]


@dataclass(frozen=True)
class RecordTable:
    """Each array holds the attribute of `Record` that it is named after."""

    id: NDArray[np.int64]
    source: Texts
    source_id: Texts
    as_of: Texts
    imported_in: NDArray[np.int64]
    retired: NDArray[np.bool_]
    region: Texts
    values: dict[str, Texts]
    """With "" for a blank."""


class PackedCells(NamedTuple):
    """Some records of one source, as JSON arrays. A few long texts cost little to hand to another process."""

    source: Source
    ids: str
    cells: str

    def unpacked(self, fields: Collection[str]) -> RecordBatch:
        cells = self.source.values_by_field(json.loads(self.cells), fields)
        return RecordBatch(json.loads(self.ids), cells, self.source.region, self.source.date_order or "mdy")


class PackedSource(NamedTuple):
    """Likewise, with the rest of what is known of the records."""

    source: Source
    ids: str
    keys: str
    as_of: str
    imported_in: str
    retired: str
    cells: str

    def unpacked(self, fields: Collection[str]) -> RecordTable:
        ids, keys, as_of, imported_in, retired, rows = map(json.loads, self[1:])
        cells, same = self.source.values_by_field(rows, fields), partial(np.full, len(rows), dtype=object)
        values = {name: texts(cells[name], len(rows)) if name in cells else same("") for name in fields}
        origin = np.array(ids), same(self.source.name), texts(keys), texts(as_of), np.array(imported_in)
        return RecordTable(*origin, np.array(retired, bool), same(self.source.region), values)


class PackedRecords(NamedTuple):
    sources: list[PackedSource]
    consent: list[tuple[int, str, bool]]
    """(record, field, whether it was lifted) for their opt-outs, in the order in which they apply."""

    def unpacked(self, fields: Collection[str]) -> RecordTable:
        parts = [each.unpacked(fields) for each in self.sources]
        about: dict[str, Any] = {
            name: np.concatenate([vars(part)[name] for part in parts]) for name in vars(parts[0]) if name != "values"
        }
        values = {name: np.concatenate([part.values[name] for part in parts]) for name in fields}
        row_of = dict(zip(about["id"].tolist(), count(), strict=False)) if self.consent else {}
        for record, field, is_lifted in self.consent:
            if field in values:
                values[field][row_of[record]] = consent_as_listed(values[field][row_of[record]], is_lifted)
        return RecordTable(**about, values=values)


def texts(cells: Iterable[str], length: int = -1) -> Texts:
    return np.fromiter(cells, object, length)
