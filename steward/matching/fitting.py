"""Fitting the model by expectation-maximisation, pulled toward the shipped weights."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from steward.matching.columns import MISSING, Floats, Ints, one_of_each
from steward.matching.model import Levels, Model, lacks_anchor, likelihood_ratios, related_odds
from steward.matching.spec import Comparison, fingerprint, implausible_fits, related_classes

ROUNDS = 10
PSEUDO_PAIRS = 30
"""How many pairs the shipped weights are worth."""
SHIPPED_MATCHES_PER_RECORD = 0.5
_SHIPPED_SIGHTINGS = 2
"""How many sightings among random pairs a shipped chance rate is worth, at the least."""
_FEWEST_RELATED_PER_RECORD = 0.005
"""No list is taken to be free of relatives, however few it seems to have."""
_SCATTERING = np.uint64(0x9E3779B97F4A7C15)
"""The usual multiplier of a 64-bit hash."""
UNKNOWN, DIFFERENT, SAME = -1, 0, 1


@dataclass
class Sample:
    """Candidate pairs to learn from."""

    levels: Levels
    chances: dict[str, Floats]
    stands_for: Floats
    """How many candidates each one represents. An answered pair stands only for itself: it was a hard one."""
    answers: Ints

    def without_repeats(self) -> "Sample":
        """Return a sample in which one pair stands for all those that compare exactly as it does."""
        group = np.unique(self._hashes(), return_inverse=True)[1]
        example = one_of_each(group)
        return Sample(
            {name: each[example] for name, each in self.levels.items()},
            {name: each[example] for name, each in self.chances.items()},
            np.bincount(group, self.stands_for).astype(float),
            self.answers[example],
        )

    def _hashes(self) -> Ints:
        hashes = np.zeros(len(self.answers), np.uint64)
        for column in (self.answers, *self.levels.values(), *self.chances.values()):
            hashes ^= column.view(f"u{column.itemsize}")
            hashes *= _SCATTERING
            hashes ^= hashes >> 32
        return hashes


def reset_to_shipped(model: Model) -> None:
    """Replace all that the model has learned with the shipped weights."""
    model.use_shipped()
    model.matches_per_record, model.method = SHIPPED_MATCHES_PER_RECORD, fingerprint(model.kind)


def learn_chance_rates(model: Model, strangers: Levels) -> None:
    """Set how often each level occurs by chance, from the levels of random pairs that are not matches."""
    for comparison in model.comparisons:
        graded = strangers[comparison.name]
        seen = np.bincount(graded[graded != MISSING], minlength=len(comparison.levels))
        model.both_filled[comparison.name] = _smoothed(seen.sum(), len(graded), 1)
        model.u[comparison.name] = [
            level.u
            if level.given
            else _smoothed(count, seen.sum(), level.u, max(_SHIPPED_SIGHTINGS / level.u, PSEUDO_PAIRS))
            for level, count in zip(comparison.levels, seen, strict=True)
        ]


def fit(model: Model, sample: Sample) -> None:
    """Fit the model in place. If its matches are implausible, fit again with the faulty fields as shipped."""
    sample = sample.without_repeats()
    _iterate(model, sample, ())
    if untrusted := _implausible(model):
        chance_rates = dict(model.u), dict(model.both_filled)
        reset_to_shipped(model)
        model.u, model.both_filled = chance_rates
        # The list is evidently full of related pairs, and a fit that starts with few is slow to find them.
        model.related_per_record = dict.fromkeys(model.related_per_record, SHIPPED_MATCHES_PER_RECORD)
        _iterate(model, sample, untrusted)


def _implausible(model: Model) -> list[str]:
    index = {each.name: each.index for each in model.comparisons}
    return [
        name
        for sign in implausible_fits(model.kind)
        if (own := sign.comparison) in index and sum(model.m[own][index[own][each]] for each in sign.levels) > sign.over
        for name in (own, *sign.spoils)
        if name in index
    ]


def _iterate(model: Model, sample: Sample, held: Collection[str]) -> None:
    for _ in range(ROUNDS):
        kept = {name: model.m[name] for name in held}
        ratios = likelihood_ratios(model, sample.levels, sample.chances)
        same, related = _expected_pairs(model, sample, ratios)
        _learn_related(model, sample, ratios, related)
        _learn_same(model, sample, same)
        model.m |= kept
        _learn_rates(model, sample, ratios, related, held)


def _expected_pairs(model: Model, sample: Sample, ratios: dict[str, Floats]) -> tuple[Floats, dict[str, Floats]]:
    pairs = len(sample.answers)
    same = np.full(pairs, model.odds_of(model.matches_per_record))
    for ratio in ratios.values():
        same *= ratio
    same[sample.answers == DIFFERENT] = 0
    others = sample.answers != SAME
    related = {
        each.name: related_odds(model, each, sample.levels, ratios, pairs) * others
        for each in related_classes(model.kind)
    }
    scale = sample.stands_for / (same + sum(related.values()) + others)
    return same * scale, {name: odds * scale for name, odds in related.items()}


def _learn_same(model: Model, sample: Sample, same: Floats) -> None:
    model.matches_per_record = _smoothed(same.sum(), model.records, SHIPPED_MATCHES_PER_RECORD)
    for comparison in model.comparisons:
        seen = _seen(sample, comparison, same)
        model.m[comparison.name] = [
            _smoothed(count, seen.sum(), level.m) for level, count in zip(comparison.levels, seen, strict=True)
        ]


def _learn_rates(
    model: Model, sample: Sample, ratios: dict[str, Floats], pairs_in: dict[str, Floats], held: Collection[str]
) -> None:
    """Learn related pairs' rates for the `held` comparisons. Elsewhere they cannot be told from those of matches."""
    for related in related_classes(model.kind):
        # Namesakes that a steward kept apart, and that share nothing else, say nothing of how sister firms are named.
        counts = sample.answers != DIFFERENT
        for name in model.shares[related.name]:
            counts |= ratios[name] > 1
        for comparison in (each for each in model.comparisons if each.name in held and each.name in related.rates):
            seen = _seen(sample, comparison, pairs_in[related.name] * counts)
            model.rates[related.name][comparison.name] = [
                _smoothed(count, seen.sum(), rate)
                for count, rate in zip(seen, related.rates_of(comparison), strict=True)
            ]


def _seen(sample: Sample, comparison: Comparison, pairs: Floats) -> Floats:
    """Return how many of the pairs show each level."""
    return np.asarray(np.bincount(sample.levels[comparison.name] + 1, pairs, len(comparison.levels) + 1)[1:], float)


def _learn_related(model: Model, sample: Sample, ratios: dict[str, Floats], pairs_in: dict[str, Floats]) -> None:
    for related in related_classes(model.kind):
        pairs, shares = pairs_in[related.name], model.shares[related.name]
        unanchored = pairs[lacks_anchor(related, sample.levels, len(pairs))]
        found = _smoothed(unanchored.sum(), model.records, related.per_record)
        model.related_per_record[related.name] = max(found, _FEWEST_RELATED_PER_RECORD)
        for comparison in model.comparisons:
            if comparison.type in related.shares:
                name = comparison.name
                compared = pairs * (sample.levels[name] != MISSING)
                sharing = shares[name] * ratios[name]
                # Not a dot product, whose BLAS threads would go on spinning on the other cores.
                shared = np.sum(compared * sharing / (sharing + 1 - shares[name]))
                shares[name] = _smoothed(shared, compared.sum(), related.shares[comparison.type])


def _smoothed(count: float, total: float, shipped: float, worth: float = PSEUDO_PAIRS) -> float:
    return float((count + worth * shipped) / (total + worth))
