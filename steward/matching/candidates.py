"""Blocking: which pairs of rows are worth comparing."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import jellyfish
import numpy as np

from steward.fields.company import first_letters
from steward.fields.email import mailbox_of
from steward.fields.name import initial_of
from steward.fields.phone import without_extension
from steward.matching.columns import MISSING, Ints, Mask, numbered, pack, sorted_with_positions, unpack
from steward.matching.features import OWN, Features
from steward.support.cores import map_ahead

IDENTIFYING = ("email", "phone", "profile", "national_id", "domain")
_IDENTIFYING_CAP = 200
_NEIGHBOURS = 3


class Key(NamedTuple):
    """A code for each row. Rows with equal codes form a block."""

    feature: str
    codes: Ints
    alone: bool = True
    """Whether agreeing on this alone is worth a comparison."""


def candidate_pairs(
    features: Features, identical: Ints, own_identifiers: Iterable[str], fresh: Mask | None = None
) -> Iterator[Ints]:
    """Yield the packed pairs of rows worth comparing, some more than once; given `fresh`, only those with a fresh row.

    `identical` is equal for rows with the same cleaned values.
    """
    # Every pair is compared in a block up to this size. A larger block is split by a second field.
    cap = 40 if len(identical) <= 300_000 else 15

    def blocks() -> Iterator[Ints]:
        yield _pairs_sharing(_of_fresh(identical[:, None], fresh), _IDENTIFYING_CAP)
        for name in (*IDENTIFYING, *(OWN + header for header in own_identifiers)):
            if name in features:
                yield _pairs_sharing(_of_fresh(features[name].slots, fresh), _IDENTIFYING_CAP, _NEIGHBOURS)
        if "given" in features:
            yield _pairs_sharing(_of_fresh(np.hstack([features["given"].slots, features["family"].slots]), fresh), cap)
        keys = (key._replace(codes=_of_fresh(key.codes, fresh)) for key in _keys(features))
        yield from pairs_by_keys(keys, cap, fresh)

    for pairs in blocks():
        yield pairs if fresh is None else pairs[np.logical_or(*(fresh[side] for side in unpack(pairs)))]


def pairs_by_keys(keys: Iterable[Key], cap: int, fresh: Mask | None = None) -> Iterator[Ints]:
    """Yield the pairs that agree on one key, or on two fields' keys. Blocks with no `fresh` row may be left out."""
    keys = [key for key in keys if (key.codes != MISSING).any()]
    yield from map_ahead(lambda key: pairs_within(key.codes, cap), [key for key in keys if key.alone])

    def pairs_by_both(two: tuple[tuple[Key, Mask], tuple[Key, Mask]]) -> Ints:
        (one, rows_one), (other, rows_other) = two
        rows = np.flatnonzero(rows_one & rows_other)
        both = one.codes[rows].astype(np.int64) * (other.codes.max() + 1) + other.codes[rows]
        if fresh is not None:
            of_fresh = np.append(np.sort(both[fresh[rows]]), MISSING)
            wanted = of_fresh[np.searchsorted(of_fresh[:-1], both)] == both
            rows, both = rows[wanted], both[wanted]
        return pairs_within(both, cap, rows)

    # Rows in a small block have met already, so only the others need a second field.
    crowded = [(key, in_blocks_over(cap if key.alone else 1, key.codes)) for key in keys]
    twos = itertools.combinations(crowded, 2)
    yield from map_ahead(pairs_by_both, [(one, other) for one, other in twos if one[0].feature != other[0].feature])


def pairs_within(keys: Ints, cap: int, rows: Ints | None = None, neighbours: int = 0) -> Ints:
    """Return all pairs of rows with one key, in blocks up to `cap`; in larger ones, a row's next `neighbours`."""
    keys, order = sorted_with_positions(keys)
    rows = order if rows is None else rows[order]
    starts = np.flatnonzero(np.diff(keys, prepend=MISSING))
    sizes = np.diff(starts, append=len(keys))
    worth_pairing = (sizes > 1) & ((sizes <= cap) | (neighbours > 0))
    rows, sizes = rows[np.repeat(worth_pairing, sizes)], sizes[worth_pairing]
    followers = np.repeat(np.cumsum(sizes), sizes) - np.arange(len(rows)) - 1
    if neighbours:
        followers = np.where(np.repeat(sizes > cap, sizes), np.minimum(followers, neighbours), followers)
    next_row = np.arange(1, len(rows) + 1) - (np.cumsum(followers) - followers)
    one, other = np.repeat(rows, followers), rows[np.repeat(next_row, followers) + np.arange(followers.sum())]
    return pack(np.minimum(one, other), np.maximum(one, other))[one != other]


def _of_fresh(codes: Ints, fresh: Mask | None) -> Ints:
    """Return the codes less those that no fresh row has, since their blocks hold nothing new."""
    if fresh is None:
        return codes
    is_held = np.zeros(codes.max(initial=0) + 2, bool)
    is_held[codes[fresh]] = True
    return np.where(is_held[codes], codes, MISSING)


def _pairs_sharing(slots: Ints, cap: int, neighbours: int = 0) -> Ints:
    rows, width = slots.shape
    return pairs_within(slots.ravel(), cap, np.repeat(np.arange(rows), width), neighbours)


def in_blocks_over(cap: int, codes: Ints) -> Mask:
    """Return which rows have a code that more than `cap` rows have."""
    return np.asarray((codes != MISSING) & (np.bincount(codes + 1)[codes + 1] > cap))


def _keys(features: Features) -> Iterator[Key]:
    def loose(feature: str, function: Callable[[str], str], alone: bool = True) -> Key:
        return Key(feature, features[feature].derived_codes(function)[features[feature].codes], alone)

    for name in ("building", "birth_date", "postcode"):
        if name in features:
            yield Key(name, features[name].codes)
    yield Key("building", features["street"].codes, alone=False)
    yield Key("city", features["city"].codes, alone=False)
    yield loose("phone", lambda number: without_extension(number)[-7:])
    yield loose("email", mailbox_of)
    yield from (Key(name, column.codes, alone=False) for name, column in features.items() if name.startswith(OWN))
    if "given" in features:
        given, family = features["given"].codes, features["family"].codes
        either_order = numbered(np.minimum(given, family) + 1, np.maximum(given, family) + 1)
        named = (given != MISSING) | (family != MISSING)
        yield Key("given", np.where(named, either_order, MISSING))
        yield Key("given", given, alone=False)
        yield loose("given", initial_of, alone=False)
        yield Key("family", family)
        yield loose("family", lambda name: name[-4:], alone=False)
        yield loose("birth_date", lambda digits: digits[:4], alone=False)
        yield loose("family", jellyfish.soundex, alone=False)
        yield Key("company", features["company"].codes, alone=False)
        yield Key("company", features["work_domain"].codes, alone=False)
    else:
        yield loose("company", lambda name: name.replace(" ", ""))
        yield loose("company", lambda name: name.replace(" ", "")[:5])
        yield loose("company", lambda name: max(name.split(), key=len, default=""))
        yield loose("company", lambda name: first_letters(name) if " " in name else name)
        yield Key("company", features["rarest_word"].codes)
        yield Key("building", features["house_number"].codes, alone=False)
