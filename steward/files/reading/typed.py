"""Typed values, from a database or a Parquet file, as the text that a person would have written."""

import json
import math
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path

from steward.files.reading.alignment import unique_names
from steward.files.table import Table
from steward.model.records import SEPARATOR

_LAST_EXACT_FLOAT = 2**53


def typed_table(path: Path, headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """Return a table of the values as text, less the blank rows."""
    texts = ([value if type(value) is str else as_text(value) for value in row] for row in rows)
    filled = [cells for cells in texts if any(map(str.strip, cells))]
    return Table(path, unique_names(list(headers)), filled, [], "", "", [], [])


def as_text(value: object) -> str:
    """Return a value as text. A missing one is "", and a list is joined as a cell of several values is."""
    match value:
        case None:
            return ""
        case bool():
            return "true" if value else "false"
        case float() | Decimal():
            return _number(value)
        case datetime():
            # In UTC, so that a row does not change with the zone of whoever reads it.
            return (value.astimezone(UTC) if value.tzinfo else value).isoformat(" ")
        case bytes() | bytearray() | memoryview():
            return _binary(bytes(value))
        case list() | tuple():
            return SEPARATOR.join(filter(None, map(as_text, value)))
        case dict():
            return json.dumps(value, ensure_ascii=False, default=as_text) if value else ""
    return str(value)


def from_float32(value: float | None) -> float | str | None:
    """Return a 32-bit float to its seven digits, so 0.1 is not 0.10000000149. A longer id shows as damaged."""
    if value is None or (value.is_integer() and abs(value) < 2**24):
        return value
    return f"{value:.7E}" if value.is_integer() else float(f"{value:.7g}")


def _number(value: float | Decimal) -> str:
    """Return a number as text. Whole ones lose their ".0": they are ids or phones that a gap made floats of."""
    if math.isnan(value):
        return ""
    if isinstance(value, float):
        # A larger float has lost digits, and its exponent shows that it is no longer an id.
        is_whole = value.is_integer() and abs(value) < _LAST_EXACT_FLOAT
        return str(int(value)) if is_whole else f"{value:.16E}" if value.is_integer() else repr(value)
    whole = value.to_integral_value()
    return f"{whole if whole == value else value:f}"


def _binary(data: bytes) -> str:
    """Return bytes as the one-bit flag or the text that some systems keep in them, or else in hexadecimal."""
    if data in (b"\x00", b"\x01"):
        return str(data[0])
    text = data.decode(errors="replace")
    return text if "\ufffd" not in text and "".join(text.split()).isprintable() else data.hex()
