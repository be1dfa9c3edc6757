"""The learned step: fit a model to the workspace, and find the pairs that it rates."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from steward.components import components
from steward.matching import fitting
from steward.matching.candidates import candidate_pairs, distinct, pairs_within
from steward.matching.columns import MISSING, Floats, Ints, Mask, pack, unpack
from steward.matching.compare import compare
from steward.matching.frequencies import count, with_counts
from steward.matching.model import Levels, Model, Weights, chances, weigh
from steward.matching.rows import Rows
from steward.matching.scoring import Verdicts, judge
from steward.pairs import Caution, Pair
from steward.progress import Progress, part_of

_RANDOM_PAIRS = 200_000
_LARGEST_SAMPLE = 200_000
_BATCH = 1_000_000
_LARGEST_COMPONENT = 150
_COMPONENT_CUTS = (-4.5, 0, 4, 8, 12, 20)
"""Weights at which pairs hold a component together: about 5%, then ever surer."""
_ROUGHLY_SURE = 4
_LOWEST_KEPT = -6.7
"""The weight of a 1% chance."""


@dataclass
class Graded:
    pairs: Ints
    levels: Levels

    def take(self, which: Ints | Mask | slice) -> "Graded":
        return Graded(self.pairs[which], {name: levels[which] for name, levels in self.levels.items()})

    def __add__(self, other: "Graded") -> "Graded":
        levels = {name: np.concatenate([levels, other.levels[name]]) for name, levels in self.levels.items()}
        return Graded(np.concatenate([self.pairs, other.pairs]), levels)


class LearnedMatcher:
    def __init__(self, rows: Rows, model: Model, progress: Progress) -> None:
        self._rows, self._model, self._progress = rows, model, progress

    def fit_and_find(self, answers: Mapping[tuple[int, int], bool], step: int) -> list[Pair]:
        """Refit the model in place, with the pairs of records that a steward said are the same or not."""
        self._count(self._rows.identical)
        fitting.reset_to_shipped(self._model)
        self._learn_chance_rates()
        candidates = self._grade(self._candidates(), part_of(self._progress, 0.15, 0.6))
        self._progress("Learning what counts as a match", 0.6)
        fitting.fit(self._model, self._sample(candidates, answers))
        # A value is not common just because one person has many records, so count again by entity.
        self._count(self._rough_entities(candidates))
        fitting.fit(self._model, self._sample(candidates, answers))
        return self._find(candidates, np.ones(len(self._rows), bool), step)

    def find(self, fresh: Mask, step: int) -> list[Pair]:
        """The pairs in which one row is `fresh`, by the model as it stands."""
        self._features = with_counts(self._rows.features, self._model.frequencies)
        pairs = self._candidates()
        left, right = unpack(pairs)
        return self._find(
            self._grade(pairs[fresh[left] | fresh[right]], part_of(self._progress, 0.15, 0.7)), fresh, step
        )

    def would_compare(self, one: int, other: int) -> bool:
        """Whether blocking brings two records together."""
        self._features = with_counts(self._rows.features, self._model.frequencies)
        first, second = sorted(map(self._rows.row_of, (one, other)))
        return first == second or bool((self._candidates() == first << 32 | second).any())

    def _count(self, holder_of: Ints) -> None:
        counted = {name for each in self._model.comparisons for level in each.levels for name in level.rarity}
        self._model.frequencies = count(self._rows.features, sorted(counted), holder_of)
        self._features = with_counts(self._rows.features, self._model.frequencies)

    def _rough_entities(self, candidates: Graded) -> Ints:
        return components(len(self._rows), *unpack(candidates.pairs[self._totals(candidates) >= _ROUGHLY_SURE]))

    def _candidates(self) -> Ints:
        self._progress("Finding records worth comparing", 0.1)
        return candidate_pairs(self._features, self._rows.identical, self._model.own_identifiers)

    def _grade(self, pairs: Ints, progress: Progress) -> Graded:
        parts = []
        for start in range(0, len(pairs) or 1, _BATCH):
            progress("Comparing records", start / (len(pairs) or 1))
            parts.append(compare(self._features, self._model.comparisons, *unpack(pairs[start : start + _BATCH])))
        return Graded(pairs, {name: np.concatenate([part[name] for part in parts]) for name in parts[0]})

    def _weigh(self, graded: Graded) -> Weights:
        return weigh(self._model, self._features, graded.levels, *unpack(graded.pairs))

    def _totals(self, graded: Graded) -> Floats:
        starts = range(0, len(graded.pairs) or 1, _BATCH)
        return np.concatenate([self._weigh(graded.take(slice(start, start + _BATCH))).total for start in starts])

    def _learn_chance_rates(self) -> None:
        size = len(self._rows)
        left, right = np.random.default_rng(0).integers(size, size=(2, min(_RANDOM_PAIRS, size * size)))
        pairs = distinct(pack(np.minimum(left, right), np.maximum(left, right))[left != right])
        drawn = self._grade(pairs, part_of(self._progress, 0, 0.1))
        fitting.learn_chance_rates(self._model, drawn.take(self._totals(drawn) < 0).levels)

    def _sample(self, candidates: Graded, answers: Mapping[tuple[int, int], bool]) -> fitting.Sample:
        row_of = dict(zip(self._rows.ids.tolist(), range(len(self._rows)), strict=True)) if answers else {}
        said = {
            min(row_of[a], row_of[b]) << 32 | max(row_of[a], row_of[b]): same
            for (a, b), same in answers.items()
            if a in row_of and b in row_of
        }
        answered = self._grade(np.array(sorted(said), np.int64), part_of(self._progress, 0.6, 0.6))
        rest = np.flatnonzero(~np.isin(candidates.pairs, answered.pairs))
        drawn = np.sort(np.random.default_rng(0).permutation(rest)[:_LARGEST_SAMPLE])
        sample = answered + candidates.take(drawn)
        return fitting.Sample(
            sample.levels,
            chances(self._model, self._features, sample.levels, *unpack(sample.pairs)),
            np.concatenate([np.ones(len(said)), np.full(len(drawn), len(rest) / max(len(drawn), 1))]),
            np.array([*(said[pair] for pair in sorted(said)), *[fitting.UNKNOWN] * len(drawn)], np.int8),
        )

    def _find(self, candidates: Graded, fresh: Mask, step: int) -> list[Pair]:
        """Score every pair inside each loose component, since a merge is decided by their average."""
        self._progress("Scoring pairs", 0.7)
        totals = self._totals(candidates)
        component, oversize = _components(len(self._rows), candidates.pairs, totals)
        inside = pairs_within(component, _LARGEST_COMPONENT)
        left, right = unpack(inside)
        worth_keeping = np.concatenate([inside[fresh[left] | fresh[right]], candidates.pairs[totals >= _LOWEST_KEPT]])
        graded = self._grade(distinct(worth_keeping), part_of(self._progress, 0.75, 0.9))
        verdicts = judge(self._model, graded.levels, self._weigh(graded))
        left, right = unpack(graded.pairs)
        # An entity too large to average over is held together by its surest pairs.
        direct = oversize[left] & oversize[right] & (verdicts.weight >= _COMPONENT_CUTS[-1])
        kept = (verdicts.weight >= _LOWEST_KEPT) | (verdicts.caution >= Caution.DOUBT)
        pairs = _as_pairs(self._rows.ids[left], self._rows.ids[right], verdicts, step, direct, kept)
        return pairs + self._tie_copies(step)

    def _tie_copies(self, step: int) -> list[Pair]:
        first = self._rows.copy_of
        graded = self._grade(pack(first, first), part_of(self._progress, 0.9, 1))
        verdicts = judge(self._model, graded.levels, self._weigh(graded))
        direct = np.ones(len(first), bool)
        return _as_pairs(
            self._rows.ids[first], self._rows.copies, verdicts, step, direct, verdicts.weight >= _LOWEST_KEPT
        )


def _components(size: int, pairs: Ints, totals: Floats) -> tuple[Ints, Mask]:
    """Label loosely linked rows, cutting higher inside any component that is too large. Also, those still too large."""
    linked = totals >= _COMPONENT_CUTS[0]
    (left, right), totals = unpack(pairs[linked]), totals[linked]
    labels, oversize = np.full(size, MISSING), np.ones(size, bool)
    for cut in _COMPONENT_CUTS:
        edges = oversize[left] & oversize[right] & (totals >= cut)
        found = components(size, left[edges], right[edges])
        labels[oversize] = labels.max() + 1 + found[oversize]
        oversize &= np.bincount(found)[found] > _LARGEST_COMPONENT
        if not oversize.any():
            break
    return labels, oversize


def _as_pairs(one: Ints, other: Ints, verdicts: Verdicts, step: int, direct: Mask, kept: Mask) -> list[Pair]:
    columns = (
        np.minimum(one, other),
        np.maximum(one, other),
        verdicts.weight.round(3),
        verdicts.caution,
        verdicts.reason,
        np.full(len(one), step),
        direct,
        verdicts.doubts,
        verdicts.settles,
    )
    return list(map(Pair._make, zip(*(column[kept].tolist() for column in columns), strict=True)))
