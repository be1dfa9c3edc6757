"""Records' cells by field, with each distinct cell held once so that it is cleaned once."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from steward.matching.columns import Ints, numbered, one_of_each
from steward.model.records import RecordBatch

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)


class _Numbering(Generic[T]):
    """Numbers values in the order in which they first come."""

    def __init__(self) -> None:
        self._numbers: dict[T, int] = defaultdict(itertools.count().__next__)
        self._parts: list[Ints] = []

    def add(self, values: Iterable[T]) -> None:
        self._parts.append(np.fromiter(map(self._numbers.__getitem__, values), np.int32))

    def repeat(self, value: T, times: int) -> None:
        self._parts.append(np.full(times, self._numbers[value], np.int32))

    def cells(self) -> "Cells[T]":
        return Cells(list(self._numbers), np.concatenate([np.zeros(0, np.int32), *self._parts]))


@dataclass(frozen=True)
class Cells(Generic[T]):
    """One field of many records."""

    distinct: list[T]
    where: Ints
    """For each record, the position of its cell in `distinct`."""

    def each(self, function: Callable[[T], U]) -> "Cells[U]":
        """Return `function` of each cell. It is quicker than `map`, but equal results stay repeated in `distinct`."""
        return Cells(list(map(function, self.distinct)), self.where)

    def map(self, function: Callable[[T], U]) -> "Cells[U]":
        """Return `function` of each cell, with equal results held once."""
        numbering = _Numbering[U]()
        numbering.add(map(function, self.distinct))
        mapped = numbering.cells()
        return Cells(mapped.distinct, mapped.where[self.where])


def combine(function: Callable[..., U], *several: Cells[Any]) -> Cells[U]:
    """Return `function` of each record's cells, calling it once for each distinct combination."""
    where = several[0].where
    for cells in several[1:]:
        if len(cells.distinct) > 1:
            where = numbered(where, cells.where)
    example = one_of_each(where)
    arguments = (map(cells.distinct.__getitem__, cells.where[example].tolist()) for cells in several)
    return Cells(list(map(function, *arguments)), where)


class SourceCells:
    """The cells of some records, as their sources give them."""

    def __init__(self, batches: Iterable[RecordBatch], fields: Iterable[str]) -> None:
        numberings = {field: _Numbering[str]() for field in fields}
        ids: list[int] = []
        regions, date_orders = _Numbering[str](), _Numbering[str]()
        for batch in batches:
            ids += batch.ids
            regions.repeat(batch.region, len(batch.ids))
            date_orders.repeat(batch.date_order, len(batch.ids))
            for field, numbering in numberings.items():
                if field in batch.cells:
                    numbering.add(batch.cells[field])
                else:
                    numbering.repeat("", len(batch.ids))
        self.ids: Ints = np.array(ids, np.int32)
        self.regions, self.date_orders = regions.cells(), date_orders.cells()
        self.fields: Mapping[str, Cells[str]] = {field: each.cells() for field, each in numberings.items()}
