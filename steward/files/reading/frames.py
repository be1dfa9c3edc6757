"""Reading a pandas DataFrame into a table. Importing this module does not load pandas, which is slow to start."""

from datetime import datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from steward.files.reading import limits
from steward.files.reading.typed import as_text, from_float32, typed_table
from steward.files.table import Table, UnreadableError
from steward.support.errors import StewardError

if TYPE_CHECKING:
    import pandas as pd


def read_frame(frame: "pd.DataFrame", name: str) -> Table:
    """Return a frame as the table that its CSV file would give, with each named level of its index as a column.

    Raise `StewardError` if it is empty or too large, or its columns have several levels.
    """
    try:
        return _as_table(frame, Path(name))
    except UnreadableError as error:
        raise StewardError(f"Cannot read {name}: {error}.") from error


def _as_table(frame: "pd.DataFrame", path: Path) -> Table:
    if frame.columns.nlevels > 1:
        raise UnreadableError("its columns have several levels. Give each column one name")
    levels = {level: name for level, name in enumerate(frame.index.names) if name is not None}
    limits.check_size(len(frame), len(levels) + len(frame.columns))
    headers = list(map(as_text, [*levels.values(), *_values(frame.columns)]))
    columns = [*map(frame.index.get_level_values, levels), *(column for _, column in frame.items())]
    table = typed_table(path, headers, zip(*map(_values, columns), strict=True))
    if not table.rows:
        raise UnreadableError("it is empty")
    for line, cells in enumerate(table.rows, 2):
        limits.check_row_length(sum(map(len, cells)), line)
    return table


def _values(column: Any) -> list[Any]:
    """Return the values of a Series or an Index as Python's own types, with None for the missing."""
    values = [None if missing else _built_in(value) for value, missing in zip(column, column.isna(), strict=True)]
    if column.dtype.kind == "f" and getattr(column.dtype, "itemsize", None) == 4:
        return list(map(from_float32, values))
    filled = (each for each in values if each is not None)
    # pandas has no type for a day, so it holds a date of birth as midnight.
    if all(isinstance(each, datetime) and not each.tzinfo and each.time() == time() for each in filled):
        return [each and each.date() for each in values]
    return values


def _built_in(value: object) -> Any:
    """Return a value with NumPy's floats, booleans and arrays as Python's."""
    if type(value) is str:
        return value
    if isinstance(value, np.ndarray | list | tuple):
        from pandas import isna

        return [_built_in(each) for each in value if isna(each) is not True]
    return value.item() if isinstance(value, np.floating | np.bool_) else value
