"""Blocking: which pairs of rows are worth comparing."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import jellyfish
import numpy as np

from steward.matching.columns import MISSING, Column, Ints, Mask, pack
from steward.matching.features import OWN, Features

IDENTIFYING = ("email", "phone", "profile", "national_id", "domain")
_IDENTIFYING_CAP = 200
_NEIGHBOURS = 3


class Key(NamedTuple):
    feature: str
    codes: Ints
    alone: bool = True
    """Whether agreeing on this alone is worth a comparison."""


def block_cap(rows: int) -> int:
    """The largest block in which every pair is compared. A larger one is split by a second field."""
    return 40 if rows <= 300_000 else 15


def candidate_pairs(features: Features, identical: Ints, own_identifiers: Iterable[str]) -> Ints:
    """Packed pairs of rows, lower row first. `identical` is equal for rows with the same cleaned values."""
    cap = block_cap(len(identical))
    found = [pairs_within(identical, _IDENTIFYING_CAP)]
    for name in (*IDENTIFYING, *(OWN + header for header in own_identifiers)):
        if name in features:
            found.append(_pairs_sharing(features[name], _IDENTIFYING_CAP))
    if "given" in features:
        either_name = np.hstack([features["given"].slots, features["family"].slots])
        found.append(pairs_within(either_name.ravel(), cap, np.repeat(np.arange(len(identical)), 2)))
    return distinct(np.concatenate([*found, *pairs_by_keys(_keys(features), cap)]))


def pairs_by_keys(keys: Iterable[Key], cap: int) -> Iterator[Ints]:
    """The pairs that agree on one key, or on the keys of two fields."""
    keys = [key for key in keys if (key.codes != MISSING).any()]
    yield from (pairs_within(key.codes, cap) for key in keys if key.alone)
    # Rows in a small block have met already, so only the others need a second field.
    crowded = [(key, in_blocks_over(cap if key.alone else 1, key.codes)) for key in keys]
    for (one, rows_one), (other, rows_other) in itertools.combinations(crowded, 2):
        if one.feature != other.feature:
            rows = np.flatnonzero(rows_one & rows_other)
            yield pairs_within(pack(one.codes[rows], other.codes[rows]), cap, rows)


def pairs_within(keys: Ints, cap: int, rows: Ints | None = None, neighbours: int = 0) -> Ints:
    """Every pair of rows with one key, in blocks up to `cap`. In a larger one each row meets its next `neighbours`."""
    rows = np.arange(len(keys)) if rows is None else rows
    order = np.flatnonzero(keys != MISSING)
    order = order[np.argsort(keys[order], kind="stable")]
    keys, rows = keys[order], rows[order]
    starts = np.flatnonzero(np.diff(keys, prepend=MISSING))
    sizes = np.diff(starts, append=len(keys))
    followers = np.repeat(starts + sizes, sizes) - np.arange(len(keys)) - 1
    followers = np.where(np.repeat(sizes > cap, sizes), np.minimum(followers, neighbours), followers)
    first = np.repeat(np.arange(len(keys)), followers)
    second = first + 1 + np.arange(len(first)) - np.repeat(np.cumsum(followers) - followers, followers)
    one, other = rows[first], rows[second]
    return pack(np.minimum(one, other), np.maximum(one, other))[one != other]


def distinct(packed: Ints) -> Ints:
    packed = np.sort(packed)
    return packed[np.diff(packed, prepend=-1) != 0]


def _pairs_sharing(column: Column, cap: int) -> Ints:
    rows, width = column.slots.shape
    return pairs_within(column.slots.ravel(), cap, np.repeat(np.arange(rows), width), _NEIGHBOURS)


def in_blocks_over(cap: int, codes: Ints) -> Mask:
    return np.asarray((codes != MISSING) & (np.bincount(codes + 1)[codes + 1] > cap))


def _keys(features: Features) -> Iterator[Key]:
    def loose(feature: str, function: Callable[[str], str], alone: bool = True) -> Key:
        return Key(feature, features[feature].derive(function).codes, alone)

    for name in ("building", "birth_date", "postcode"):
        if name in features:
            yield Key(name, features[name].codes)
    yield Key("building", features["street"].codes, alone=False)
    yield Key("city", features["city"].codes, alone=False)
    yield loose("phone", lambda number: number.partition("x")[0][-7:])
    yield loose("email", lambda address: address.partition("@")[0])
    yield from (Key(name, column.codes, alone=False) for name, column in features.items() if name.startswith(OWN))
    if "given" in features:
        given, family = features["given"].codes, features["family"].codes
        either_order = pack(np.minimum(given, family) + 1, np.maximum(given, family) + 1)
        named = (given != MISSING) | (family != MISSING)
        yield Key("given", np.where(named, np.unique(either_order, return_inverse=True)[1], MISSING))
        yield Key("given", given, alone=False)
        yield loose("given", lambda name: name[0], alone=False)
        yield Key("family", family)
        yield loose("family", lambda name: name[-4:], alone=False)
        yield loose("birth_date", lambda digits: digits[:4], alone=False)
        yield loose("family", jellyfish.soundex, alone=False)
        yield Key("company", features["company"].codes, alone=False)
        yield Key("company", features["work_domain"].codes, alone=False)
    else:
        yield loose("company", lambda name: name.replace(" ", ""))
        yield loose("company", lambda name: name.replace(" ", "")[:5])
        yield loose("company", lambda name: max(name.split(), key=len))
        yield loose("company", lambda name: "".join(word[0] for word in name.split()) if " " in name else name)
        yield Key("company", features["rarest_word"].codes)
        yield Key("building", features["house_number"].codes, alone=False)
