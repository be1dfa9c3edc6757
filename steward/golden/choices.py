"""How each rule ranks the values on offer. A rule gives a sort key for each; the highest wins."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime
from operator import attrgetter
from typing import Any

from steward.fields.dates import parse_date
from steward.fields.flags import read_flag
from steward.fields.numbers import parse_number
from steward.fields.text import fold
from steward.golden.values import CandidateValue
from steward.model.kinds import Field
from steward.model.records import Record
from steward.rules.survivorship import BestRecord, Criterion

_SECONDS_A_DAY = 86_400


def newest_first(records: Sequence[Record]) -> list[Record]:
    """By the source's own date, then by import. The fuller record wins a tie, so the result never varies."""
    by_name = sorted(records, key=attrgetter("source", "source_id"))
    return sorted(
        by_name, key=lambda each: (not each.retired, each.as_of, each.imported_in, len(each.values)), reverse=True
    )


def best_first(records: Sequence[Record], best: BestRecord) -> list[Record]:
    ranked = newest_first(records)
    for criterion in reversed(best.order):
        keys = dict(zip((record.id for record in ranked), _criterion_keys(criterion, ranked, best), strict=True))
        ranked.sort(key=lambda record: keys[record.id], reverse=True)
    return sorted(ranked, key=lambda record: record.retired)


def keys_for(rule: str, field: Field, offers: Sequence[CandidateValue], best: BestRecord) -> Sequence[Any]:
    match rule:
        case "oldest":
            return _oldest([offer.record for offer in offers])
        case "most_frequent":
            keys = [offer.key(field) for offer in offers]
            holders = Counter(
                key for key, _ in {(key, offer.record.id) for key, offer in zip(keys, offers, strict=True)}
            )
            return [holders[key] for key in keys]
        case "longest":
            return [len(offer.value) for offer in offers]
        case "minimum" | "maximum":
            return _in_order(_typed(field, offers), highest_wins=rule == "maximum")
        case "best_record":
            ranked = best_first(list({offer.record.id: offer.record for offer in offers}.values()), best)
            return [-ranked.index(offer.record) for offer in offers]
        case _:
            return [(offer.record.as_of, offer.record.imported_in) for offer in offers]


def _criterion_keys(criterion: Criterion, records: Sequence[Record], best: BestRecord) -> Sequence[Any]:
    match criterion.by:
        case "values":
            order = [fold(value) for value in reversed(criterion.values)]
            cells = [fold(record.values.get(criterion.field or "", "")) for record in records]
            return [order.index(cell) if cell in order else -1 for cell in cells]
        case "score":
            return _scores(records, best)
        case "newest":
            return [(record.as_of, record.imported_in) for record in records]
        case "oldest":
            return _oldest(records)
        case _:
            return _in_order([_natural(record.source_id) for record in records], criterion.by == "highest_id")


def _scores(records: Sequence[Record], best: BestRecord) -> list[float]:
    """Age counts from the newest of these records, not from today, which would change no ranking."""
    moments = [datetime.fromisoformat(record.as_of) if record.as_of else None for record in records]
    dated = [moment for moment in moments if moment] or [datetime.min]
    points = {field: {fold(value): each for value, each in values.items()} for field, values in best.points.items()}
    return [
        sum(worth.get(fold(record.values.get(field, "")), 0) for field, worth in points.items())
        - best.points_lost_per_day * (max(dated) - (moment or min(dated))).total_seconds() / _SECONDS_A_DAY
        for record, moment in zip(records, moments, strict=True)
    ]


def _oldest(records: Sequence[Record]) -> list[int]:
    """An undated record is not taken for an old one."""
    return _in_order([(not record.as_of, record.as_of, record.imported_in) for record in records], highest_wins=False)


def _in_order(values: Sequence[Any], highest_wins: bool) -> list[int]:
    """Ranks from 0 up; -1 for None."""
    rank = {value: n for n, value in enumerate(sorted(set(values) - {None}, reverse=not highest_wins))}
    return [rank.get(value, -1) for value in values]


def _typed(field: Field, offers: Sequence[CandidateValue]) -> list[Any]:
    """The values as the first type that any of them is. One that is not of that type then has no rank."""
    readers: dict[str, Callable[[CandidateValue], Any]] = {
        "number": lambda offer: parse_number(offer.value),
        "date": lambda offer: parse_date(offer.value, offer.record.date_order),
        "flag": lambda offer: read_flag(offer.value),
    }
    if field.type in readers:
        return list(map(readers[field.type], offers))
    for name, read in readers.items():
        values = list(map(read, offers))
        # "Y" and "X" are letters too, so text is yes/no only if all of it is.
        if None not in values or (name != "flag" and set(values) != {None}):
            return values
    return [fold(offer.value) for offer in offers]


def _natural(source_id: str) -> tuple[tuple[int, str], ...]:
    """C9 comes before C10."""
    parts = re.findall(r"[0-9]+|[^0-9]+", source_id)
    return tuple(
        (len(part.lstrip("0")), part.lstrip("0")) if part[0] in "0123456789" else (10**6, part) for part in parts
    )
