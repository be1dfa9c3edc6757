"""Values that many different people or businesses share, such as a switchboard. They identify nobody."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import JaroWinkler
from rapidfuzz.process import extractOne

from steward.matching.candidates import IDENTIFYING
from steward.matching.columns import MISSING, Column, Mask, distinct, pack, unpack
from steward.matching.features import OWN, Features, feature_of
from steward.rules import Matching

Holder = tuple[str, ...]
"""A first and last name, or a business and its building."""

MANY = 3
_ENOUGH_TO_KNOW = 50


def find_shared(
    features: Features, own_identifiers: Iterable[str], held_by: Mask | None = None
) -> dict[str, dict[str, int]]:
    """Return, by feature, each shared value and its number of holders (50 at most), among all or `held_by` records."""
    if "given" in features:
        parts, count_different = (features["given"], features["family"]), _count_people
    else:
        parts, count_different = (features["company"], features["building"]), _count_businesses
    shared = {}
    for name in (*IDENTIFYING, *(OWN + header for header in own_identifiers)):
        if name in features:
            holders = _holders_of_repeated(features[name], parts, held_by)
            counts = {value: count_different(names) for value, names in holders}
            shared[name] = {value: count for value, count in counts.items() if count >= MANY}
    return {name: values for name, values in shared.items() if values}


def without_ignored(features: Features, shared: Mapping[str, Iterable[str]], rules: Matching) -> Features:
    """Return the features with the values that give no evidence made blank."""
    ignored = ignored_keys(shared, rules)
    return {name: column.without(ignored[name]) if name in ignored else column for name, column in features.items()}


def ignored_keys(shared: Mapping[str, Iterable[str]], rules: Matching) -> dict[str, set[str]]:
    """Return, by feature, the values that give no evidence: shared ones unless trusted, and those ignored by rule."""
    ignored = defaultdict(set, {name: set(values) for name, values in shared.items()})
    for field, values in rules.trusted_values.items():
        ignored[feature_of(field)] -= set(values)
    for field, values in rules.ignored_values.items():
        ignored[feature_of(field)] |= set(values)
    return dict(ignored)


def _holders_of_repeated(
    column: Column, parts: Sequence[Column], held_by: Mask | None
) -> Iterator[tuple[str, list[Holder]]]:
    """Yield each value that many records have, in order, with the distinct names of those records."""
    suspect = np.bincount(column.slots[column.slots != MISSING], minlength=len(column.values)) >= MANY
    if held_by is not None:
        suspect &= np.isin(np.arange(len(suspect)), column.slots[held_by])
    rows, slots = np.nonzero(suspect[column.slots] & (parts[0].codes != MISSING)[:, None])
    names, holder_of = np.unique(pack(parts[0].codes[rows], parts[1].codes[rows] + 1), return_inverse=True)
    values, holders = unpack(distinct(pack(column.slots[rows, slots], holder_of)))
    many = np.bincount(values)[values] >= MANY
    first, second = unpack(names[holders[many]])
    held = zip(column.values[values[many]], parts[0].values[first], parts[1].values[second - 1], strict=True)
    return ((value, [each[1:] for each in group]) for value, group in groupby(held, key=itemgetter(0)))


def _count_people(holders: list[Holder]) -> int:
    """Count the holders who share no name with an earlier one, so that a family on one number counts once."""
    names: list[str] = []
    people = 0
    for holder in holders:
        own = list(filter(None, holder))
        if not any(extractOne(name, names, scorer=JaroWinkler.similarity, score_cutoff=0.75) for name in own):
            names += own
            people += 1
            if people == _ENOUGH_TO_KNOW:
                break
    return people


def _count_businesses(holders: list[Holder]) -> int:
    different: list[Holder] = []
    for holder in holders:
        if not any(_may_be_one_business(holder, other) for other in different):
            different.append(holder)
            if len(different) == _ENOUGH_TO_KNOW:
                break
    return len(different)


def _may_be_one_business(one: Holder, other: Holder) -> bool:
    same_building = one[1] != "" and one[1] == other[1]
    return same_building or one[0].split()[0] == other[0].split()[0] or fuzz.token_set_ratio(one[0], other[0]) >= 75
