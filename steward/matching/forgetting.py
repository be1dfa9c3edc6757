"""Taking an erased person's values out of a fitted model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from steward.kinds import Kind
from steward.matching.features import extract
from steward.matching.model import Model
from steward.records import Record
from steward.rules import Matching


def values_held(
    records: Sequence[Record], kind: Kind, own_columns: Mapping[str, str], rules: Matching
) -> dict[str, set[str]]:
    """By feature, the cleaned values that the records have."""
    comparable = {header: each for header, each in own_columns.items() if each in ("text", "identifier")}
    held = {name: set(column.values) for name, column in extract(records, kind, comparable, rules).items()}
    return held | {"given_spread": held.get("given", set()), "name_words": set(" ".join(held["company"]).split())}


def forget_values(model: Model, held: Mapping[str, set[str]]) -> Model:
    """Only values that nobody has any more are dropped, so no remaining pair's score changes."""

    def kept(name: str, counts: dict[str, int]) -> dict[str, int]:
        return {value: count for value, count in counts.items() if value in held.get(name, ())}

    frequencies = {name: each._replace(counts=kept(name, each.counts)) for name, each in model.frequencies.items()}
    shared = {name: kept(name, counts) for name, counts in model.shared_values.items()}
    return replace(model, frequencies=frequencies, shared_values=shared)
