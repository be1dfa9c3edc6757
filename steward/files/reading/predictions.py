"""Reading pairs that another engine scored, in the form of Splink's predictions table."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from steward.files.reading.tables import read_table
from steward.files.table import Table
from steward.model.pairs import FieldWeight, weight_of
from steward.support.errors import StewardError

_DATASET, _USUAL_ID = "source_dataset", "unique_id"
_WEIGHT, _PROBABILITY = "match_weight", "match_probability"
_LEVEL, _RARITY = "gamma_", "tf_adj_"
# Splink 5 gives each comparison's weight. Earlier versions give its Bayes factor, which is 2 to that power.
_AS_WEIGHT, _AS_FACTOR = "mw_", "bf_"
_MOST_DATASETS = 100
_CERTAIN = 1000.0
"""Stands for an infinite weight, which would add up to nothing."""


class Side(NamedTuple):
    """One record of a scored pair, as the file names it."""

    dataset: str
    """Empty where the file names none."""
    id: str


@dataclass(frozen=True)
class Predictions:
    """A table with one scored pair of records in each row."""

    table: Table
    id_column: str

    @cached_property
    def datasets(self) -> list[str]:
        """Return the names of the data sets that the pairs come from."""
        return sorted({side.dataset for pair in self.sides() for side in pair})

    def sides(self) -> Iterator[tuple[Side, Side]]:
        """Yield each row's two records."""
        left, right = (
            map(Side, self._cells(_DATASET + end), self._cells(self.id_column + end)) for end in ("_l", "_r")
        )
        return zip(left, right, strict=True)

    def weights(self) -> list[float]:
        """Return, for each row, the log2 odds that its records are the same. Raise `StewardError` for a bad number."""
        if _WEIGHT in self.table.headers:
            return [_bounded(each) for each in self._numbers(_WEIGHT)]
        return [_bounded(weight_of(each)) for each in self._numbers(_PROBABILITY, 0, 1)]

    def field_weights(self) -> Iterator[list[FieldWeight]]:
        """Yield each row's weights by field. They are empty unless Splink retained its intermediate columns."""
        headers, fields = self.table.headers, []
        for header in filter(_is_field_weight, headers):
            prefix, name = header[:3], header[3:]
            adjustment = f"{prefix}{_RARITY}{name}"
            rarities = self._as_weights(adjustment) if adjustment in headers else [0.0] * len(self.table.rows)
            levels = [_level(cell) for cell in self._cells(_LEVEL + name)]
            fields.append((name, self._as_weights(header), rarities, levels))
        for row in range(len(self.table.rows)):
            yield [
                FieldWeight(name, weights[row] + rarities[row], rarities[row], levels[row])
                for name, weights, rarities, levels in fields
            ]

    def _as_weights(self, header: str) -> list[float]:
        if header.startswith(_AS_FACTOR):
            return [_bounded(_log2(each)) for each in self._numbers(header, 0)]
        return [_bounded(each) for each in self._numbers(header)]

    def _numbers(self, header: str, lowest: float = -math.inf, highest: float = math.inf) -> Iterator[float]:
        for row, cell in enumerate(self._cells(header), 1):
            try:
                number = float(cell)
            except ValueError:
                number = math.nan
            if not lowest <= number <= highest:
                raise StewardError(f"In {self.table.path.name}, pair {row:,} has “{cell[:40]}” as its {header}.")
            yield number

    def _cells(self, header: str) -> list[str]:
        if header not in self.table.headers:
            return [""] * len(self.table.rows)
        position = self.table.headers.index(header)
        return [row[position].strip() for row in self.table.rows]


def read_predictions(path: Path, id_column: str | None = None) -> Predictions:
    """Return the scored pairs in a CSV or Parquet file, or raise `StewardError` if it is no such table.

    `id_column` is Splink's `unique_id_column_name`, which the file usually shows.
    """

    def needed(headers: list[str]) -> list[str]:
        kept = (_DATASET, _find_id_column(path, headers, id_column))
        return [each for each in headers if each[:-2] in kept or not each.endswith(("_l", "_r"))]

    table = read_table(path, needed=needed)
    if not {_WEIGHT, _PROBABILITY}.intersection(table.headers):
        raise StewardError(f"{path.name} is not a table of scored pairs: it has no column {_WEIGHT} or {_PROBABILITY}.")
    if table.set_aside:
        first = table.set_aside[0]
        raise StewardError(f"Line {first.line} of {path.name} is malformed. {first.reason}")
    if not table.rows:
        raise StewardError(f"{path.name} has no pairs.")
    predictions = Predictions(table, _find_id_column(path, table.headers, id_column))
    if len(predictions.datasets) > _MOST_DATASETS:
        raise StewardError(f"{path.name} names over {_MOST_DATASETS} data sets. Each must be one source.")
    return predictions


def _find_id_column(path: Path, headers: list[str], given: str | None) -> str:
    """Return the name of the id column, which Splink puts before the columns that it compared."""
    paired = [each[:-2] for each in headers if each.endswith("_l") and f"{each[:-2]}_r" in headers]
    others = [each for each in paired if each != _DATASET]
    name = given or (others[0] if others and _USUAL_ID not in others else _USUAL_ID)
    if name not in others:
        raise StewardError(f"{path.name} is not a table of scored pairs: it has no columns {name}_l and {name}_r.")
    return name


def _is_field_weight(header: str) -> bool:
    is_weight = header.startswith((_AS_WEIGHT, _AS_FACTOR)) and not header.endswith(("_l", "_r"))
    return is_weight and not header[3:].startswith(_RARITY)


def _level(cell: str) -> int | None:
    return int(cell) if cell.removeprefix("-").isdecimal() else None


def _log2(number: float) -> float:
    return math.log2(number) if number else -math.inf


def _bounded(weight: float) -> float:
    return max(-_CERTAIN, min(weight, _CERTAIN))
