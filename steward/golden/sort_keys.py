"""How each survivorship rule ranks a field's candidates."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from steward.fields.dates import parse_date
from steward.fields.flags import read_flag
from steward.fields.numbers import parse_number
from steward.fields.text import fold
from steward.golden.record_order import oldest_keys, ranks
from steward.golden.record_ranker import RecordRanker
from steward.golden.values import CandidateValue
from steward.model.kinds import Field


def sort_keys(rule: str, field: Field, ranker: RecordRanker, candidates: Sequence[CandidateValue]) -> Sequence[Any]:
    """Return a key for each candidate. The highest wins, and the rule's name is then shown as the reason."""
    match rule:
        case "current" | "newest" | "all" | "append":
            return [(each.record.as_of, each.record.imported_in) for each in candidates]
        case "oldest":
            return oldest_keys([each.record for each in candidates])
        case "most_frequent":
            keys = [each.key(field) for each in candidates]
            held = {(key, each.record.id) for key, each in zip(keys, candidates, strict=True)}
            counts = Counter(key for key, _ in held)
            return [counts[key] for key in keys]
        case "longest":
            return [len(each.value) for each in candidates]
        case "minimum" | "maximum":
            return ranks(_parsed(field, candidates), highest_wins=rule == "maximum")
        case "best_record":
            ranked = ranker.explained(list({each.record.id: each.record.as_written for each in candidates}.values()))
            places = {record.id: place for place, record in enumerate(ranked.records)}
            return [-places[each.record.id] for each in candidates]
    raise NotImplementedError(f"The rule {rule} has no sort key.")


def _parsed(field: Field, candidates: Sequence[CandidateValue]) -> list[Any]:
    """Return the values as the first type that any of them is, with None for one that is not of that type."""
    readers: dict[str, Callable[[CandidateValue], Any]] = {
        "number": lambda each: parse_number(each.value),
        "date": lambda each: parse_date(each.value, each.record.date_order),
        "flag": lambda each: read_flag(each.value),
    }
    if field.type in readers:
        return list(map(readers[field.type], candidates))
    for name, read in readers.items():
        values = list(map(read, candidates))
        # "Y" and "X" are letters too, so text is yes/no only if all of it is.
        if None not in values or (name != "flag" and set(values) != {None}):
            return values
    return [fold(each.value) for each in candidates]
