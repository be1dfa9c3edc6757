"""Ordering an entity's records: by date, by id, by a column's values or by points."""

import re
from collections.abc import Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any

from steward.fields.text import fold
from steward.model.records import Record
from steward.rules.survivorship import BestRecord, Criterion

_SECONDS_A_DAY = 86_400
_SOURCE_AND_ID = attrgetter("lasting_key")


def newest_first(records: Sequence[Record]) -> list[Record]:
    """Return records by the source's own date, then by import, with retired ones last. The fuller one wins a tie."""
    if len(records) == 1:
        return list(records)
    ranked = sorted(records, key=_SOURCE_AND_ID)  # so that the result never varies
    ranked.sort(key=lambda each: (not each.retired, each.as_of, each.imported_in, len(each.values)), reverse=True)
    return ranked


def oldest_keys(records: Sequence[Record]) -> list[int]:
    """Return a sort key for each record, highest for the oldest. An undated record is not taken for an old one."""
    return ranks([(not record.as_of, record.as_of, record.imported_in) for record in records], highest_wins=False)


def ranks(values: Sequence[Any], highest_wins: bool) -> list[int]:
    """Return each value's rank: 0 for the worst and up from there, or -1 for None."""
    rank = {value: n for n, value in enumerate(sorted(set(values) - {None}, reverse=not highest_wins))}
    return [rank.get(value, -1) for value in values]


def value_keys(criterion: Criterion, records: Sequence[Record]) -> list[int]:
    """Return a sort key for each record, highest for the first of the criterion's values."""
    order = [fold(value) for value in reversed(criterion.values)]
    cells = [fold(record.values.get(criterion.field or "", "")) for record in records]
    return [order.index(cell) if cell in order else -1 for cell in cells]


def id_keys(records: Sequence[Record], highest_wins: bool) -> list[int]:
    """Return a sort key for each record, by its source's id."""
    return ranks([_natural_key(record.source_id) for record in records], highest_wins)


def scores(records: Sequence[Record], best: BestRecord) -> list[float]:
    """Return each record's points, less those that it loses with age."""
    # Age counts from the newest of these records. Counting from today would change no ranking.
    moments = [datetime.fromisoformat(record.as_of) if record.as_of else None for record in records]
    dated = [moment for moment in moments if moment] or [datetime.min]
    points = {field: {fold(value): each for value, each in values.items()} for field, values in best.points.items()}
    return [
        sum(worth.get(fold(record.values.get(field, "")), 0) for field, worth in points.items())
        - best.points_lost_per_day * (max(dated) - (moment or min(dated))).total_seconds() / _SECONDS_A_DAY
        for record, moment in zip(records, moments, strict=True)
    ]


def _natural_key(source_id: str) -> tuple[tuple[int, str], ...]:
    """Return a key by which C9 comes before C10."""
    parts = re.findall(r"[0-9]+|[^0-9]+", source_id)
    return tuple(
        (len(part.lstrip("0")), part.lstrip("0")) if part[0] in "0123456789" else (10**6, part) for part in parts
    )
