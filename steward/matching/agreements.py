"""Which telling fields two records have exactly alike. It is quick enough for every row of a file."""

from collections.abc import Sequence

import numpy as np

from steward.matching.cleaned import Cleaned
from steward.matching.columns import MISSING, Mask

_TELLING = {
    "name": ("given", "family"),
    "email": ("email",),
    "phone": ("phone",),
    "LinkedIn address": ("profile",),
    "national ID": ("national_id",),
    "date of birth": ("birth_date",),
    "company": ("company",),
    "website": ("domain",),
    "address": ("building",),
}
"""By what it is called, the features that must all agree."""


def agreements(cleaned: Cleaned, pairs: Sequence[tuple[int, int]]) -> list[list[str]]:
    """Return, for each pair of record ids, the names of the telling fields in which their cleaned values are equal."""
    order = np.argsort(cleaned.ids, kind="stable")
    left, right = order[np.searchsorted(cleaned.ids, np.array(pairs, int).reshape(-1, 2).T, sorter=order)]

    def agrees(feature: str) -> Mask:
        slots = cleaned.features[feature].slots
        one, other = slots[left][:, :, None], slots[right][:, None, :]
        return np.asarray(((one == other) & (one != MISSING)).any(axis=(1, 2)))

    found: list[list[str]] = [[] for _ in pairs]
    for noun, features in _TELLING.items():
        if cleaned.features.keys() >= set(features):
            called = "name" if noun == "company" and "given" not in cleaned.features else noun
            for position in np.flatnonzero(np.all(list(map(agrees, features)), axis=0)):
                found[position].append(called)
    return found
