"""Taking an erased person's values out of a fitted model."""

from collections.abc import Mapping
from dataclasses import replace

from steward.matching.cleaned import Cleaned
from steward.matching.model import Model


def values_held(cleaned: Cleaned) -> dict[str, set[str]]:
    """Return, by feature, the cleaned values that the records have."""
    held = {name: set(column.values) for name, column in cleaned.features.items()}
    return held | {"given_spread": held.get("given", set()), "name_words": set(" ".join(held["company"]).split())}


def forget_values(model: Model, held: Mapping[str, set[str]]) -> Model:
    """Return the model less the values that are not `held`. No remaining pair's score changes."""

    def kept(name: str, counts: dict[str, int]) -> dict[str, int]:
        return {value: count for value, count in counts.items() if value in held.get(name, ())}

    frequencies = {name: each._replace(counts=kept(name, each.counts)) for name, each in model.frequencies.items()}
    shared = {name: kept(name, counts) for name, counts in model.shared_values.items()}
    return replace(model, frequencies=frequencies, shared_values=shared)
