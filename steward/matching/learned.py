"""The learned step: fit a model to the workspace, and find the pairs that it rates."""

from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from steward.matching import fitting
from steward.matching.candidates import candidate_pairs, pairs_within
from steward.matching.columns import MISSING, Floats, Ints, Mask, distinct, distinct_of_many, pack, unpack
from steward.matching.frequencies import count, with_counts, with_rarest_word
from steward.matching.grading import Graded, Grader, in_batches
from steward.matching.model import Model, chances
from steward.matching.rows import Rows
from steward.matching.scoring import score_pairs
from steward.model.pairs import Caution, Pair
from steward.support.components import components
from steward.support.progress import Progress, part_of

_RANDOM_PAIRS = 200_000
_LARGEST_SAMPLE = 200_000
_LARGEST_COMPONENT = 150
_COMPONENT_CUTS = (-4.5, 0, 4, 8, 12, 20)
"""Weights at which pairs hold a component together: about 5%, then ever surer."""
_ROUGHLY_SURE = 4
_LOWEST_KEPT = -6.7
"""The weight of a 1% chance."""
_LOWEST_REWEIGHED = -12
"""A pair below this after the first fit is not weighed again after the second."""


class LearnedMatcher:
    """Finds and scores pairs of rows with the learned model."""

    def __init__(self, rows: Rows, model: Model, progress: Progress) -> None:
        self._rows, self._model, self._progress = rows, model, progress

    def fit_and_find(self, answers: Mapping[tuple[int, int], bool], step: int) -> Iterator[Pair]:
        """Refit the model in place and return the scored pairs. `answers` says which pairs of records are the same."""
        self._count(self._rows.identical)
        fitting.reset_to_shipped(self._model)
        # One is mostly Python's work and the other NumPy's, so they run well side by side.
        with ThreadPoolExecutor(1) as thread:
            chance_rates = thread.submit(self._learn_chance_rates)
            pairs = self._candidates()
            chance_rates.result()
        self._progress("Learning what counts as a match", 0.3)
        answered, said = self._answered(answers)
        pairs = pairs[~np.isin(pairs, answered.pairs)] if len(said) else pairs
        drawn = np.sort(np.random.default_rng(0).choice(len(pairs), min(len(pairs), _LARGEST_SAMPLE), replace=False))
        sample = self._grader.grade(pairs[drawn])
        self._fit(answered, said, sample, len(pairs))
        rest = self._grader.grade(np.delete(pairs, drawn), part_of(self._progress, 0.35, 0.8), _LOWEST_REWEIGHED)
        candidates = Graded.joined(answered, sample, rest)
        # A value is not common just because one person has many records, so count again by entity.
        sure = candidates.pairs[self._grader.totals(candidates) >= _ROUGHLY_SURE]
        self._count(components(len(self._rows), *unpack(sure)))
        self._fit(answered, said, sample, len(pairs))
        return self._find(candidates, np.ones(len(self._rows), bool), step)

    def find(self, fresh: Mask, step: int) -> Iterator[Pair]:
        """Return the scored pairs that hold a `fresh` row, without refitting the model."""
        left, right = unpack(self._candidates(fresh))
        involved = distinct(np.concatenate([left, right, self._rows.copy_of]))
        self._rows = self._rows.narrowed_to(involved)
        self._grader = Grader(self._model, with_counts(self._rows.features, self._model.frequencies))
        pairs = pack(np.searchsorted(involved, left), np.searchsorted(involved, right))
        return self._find(self._grader.grade(pairs, part_of(self._progress, 0.3, 0.8)), fresh[involved], step)

    def would_compare(self, one: int, other: int) -> bool:
        """Return whether blocking brings two records together."""
        first, second = sorted(map(self._rows.row_of, (one, other)))
        return first == second or (first << 32 | second) in self._candidates(np.arange(len(self._rows)) == first)

    def _count(self, holder_of: Ints) -> None:
        self._progress("Counting values", 0.8 if self._model.frequencies else 0)
        counted = {name for each in self._model.comparisons for level in each.levels for name in level.rarity}
        self._model.frequencies = count(self._rows.features, sorted(counted), holder_of)
        self._grader = Grader(self._model, with_counts(self._rows.features, self._model.frequencies))

    def _candidates(self, fresh: Mask | None = None) -> Ints:
        features = with_rarest_word(self._rows.features, self._model.frequencies)

        def reported() -> Iterator[Ints]:
            for pairs in candidate_pairs(features, self._rows.identical, self._model.own_identifiers, fresh):
                self._progress("Finding records worth comparing", 0.15)
                yield pairs

        return distinct_of_many(reported())

    def _learn_chance_rates(self) -> None:
        size = len(self._rows)
        left, right = np.random.default_rng(0).integers(size, size=(2, min(_RANDOM_PAIRS, size * size)))
        pairs = distinct(pack(np.minimum(left, right), np.maximum(left, right))[left != right])
        drawn = self._grader.grade(pairs)
        fitting.learn_chance_rates(self._model, drawn.take(self._grader.totals(drawn) < 0).levels)

    def _answered(self, answers: Mapping[tuple[int, int], bool]) -> tuple[Graded, Ints]:
        """Return the pairs that a steward answered, and the answer to each."""
        rows = np.flatnonzero(np.isin(self._rows.ids, list(chain.from_iterable(answers))))
        row_of = dict(zip(self._rows.ids[rows].tolist(), rows.tolist(), strict=True))
        said = {
            min(row_of[a], row_of[b]) << 32 | max(row_of[a], row_of[b]): same
            for (a, b), same in answers.items()
            if a in row_of and b in row_of
        }
        pairs = sorted(said)
        return self._grader.grade(np.array(pairs, np.int64)), np.array([said[pair] for pair in pairs], np.int8)

    def _fit(self, answered: Graded, said: Ints, drawn: Graded, drawn_from: int) -> None:
        both, size = Graded.joined(answered, drawn), len(drawn.pairs)
        sample = fitting.Sample(
            both.levels,
            chances(self._model, self._grader.features, both.levels, *unpack(both.pairs)),
            np.concatenate([np.ones(len(said)), np.full(size, drawn_from / max(size, 1))]),
            np.concatenate([said, np.full(size, fitting.UNKNOWN, np.int8)]),
        )
        fitting.fit(self._model, sample)

    def _find(self, candidates: Graded, fresh: Mask, step: int) -> Iterator[Pair]:
        """Score every pair inside each loose component, since a merge is decided by their average."""
        self._progress("Scoring pairs", 0.85)
        totals = self._grader.totals(candidates)
        component, oversize = _components(len(self._rows), candidates.pairs, totals)
        left, right = unpack(candidates.pairs)
        graded = candidates.take((totals >= _LOWEST_KEPT) | (component[left] == component[right]) & ~oversize[left])
        inside = pairs_within(component, _LARGEST_COMPONENT)
        left, right = unpack(inside)
        inside = inside[fresh[left] | fresh[right]]
        graded = Graded.joined(graded, self._grader.grade(inside[~np.isin(inside, graded.pairs, assume_unique=True)]))
        left, right = unpack(graded.pairs)
        # An entity too large to average over is held together by its surest pairs.
        direct_from = np.where(oversize[left] & oversize[right], _COMPONENT_CUTS[-1], np.inf)
        ids = self._rows.ids
        return chain(self._scored(graded, ids[left], ids[right], direct_from, step), self._tied_copies(step))

    def _tied_copies(self, step: int) -> Iterator[Pair]:
        first = self._rows.copy_of
        graded, always = self._grader.grade(pack(first, first)), np.full(len(first), -np.inf)
        pairs = self._scored(graded, self._rows.ids[first], self._rows.copies, always, step)
        return (pair for pair in pairs if pair.weight >= _LOWEST_KEPT)

    def _scored(self, graded: Graded, one: Ints, other: Ints, direct_from: Floats, step: int) -> Iterator[Pair]:
        """Yield the pairs worth storing, in the order of their records' ids."""
        left, right = np.minimum(one, other), np.maximum(one, other)
        order = np.argsort(pack(left, right))

        def columns(batch: slice) -> list[NDArray[Any]]:
            rows = order[batch]
            part = graded.take(rows)
            weight, caution, reason, doubts, settles = score_pairs(self._model, part.levels, self._grader.weigh(part))
            steps, direct = np.full(len(rows), step), weight >= direct_from[rows]
            kept = (weight >= _LOWEST_KEPT) | (caution >= Caution.DOUBT)
            found = left[rows], right[rows], weight.round(3), caution, reason, steps, direct, doubts, settles
            return [column[kept] for column in found]

        for batch in in_batches(columns, len(order), "Saving pairs", part_of(self._progress, 0.9, 1)):
            yield from map(Pair._make, zip(*(column.tolist() for column in batch), strict=True))


def _components(size: int, pairs: Ints, totals: Floats) -> tuple[Ints, Mask]:
    """Label each group of linked rows, cutting large ones at higher weights. Also return the rows still in those."""
    linked = totals >= _COMPONENT_CUTS[0]
    (left, right), totals = unpack(pairs[linked]), totals[linked]
    labels, oversize = np.full(size, MISSING), np.ones(size, bool)
    for cut in _COMPONENT_CUTS:
        edges = oversize[left] & oversize[right] & (totals >= cut)
        found = components(size, left[edges], right[edges])
        labels[oversize] = labels.max(initial=0) + 1 + found[oversize]
        oversize &= np.bincount(found)[found] > _LARGEST_COMPONENT
        if not oversize.any():
            break
    return labels, oversize
