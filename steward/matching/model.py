"""The fitted model, and the weight that it gives a pair of records.

This is Fellegi-Sunter scoring with more than two classes. A pair is one entity, or related in one of the kind's ways
(colleagues, a household), or two strangers. Its weight is the log2 odds of the first against all the others.
"""

import json
from dataclasses import dataclass, field, fields
from functools import cached_property, reduce
from operator import mul

import numpy as np

from steward.matching.columns import MISSING, Floats, Ints, Mask
from steward.matching.features import Features
from steward.matching.frequencies import Frequencies, Frequency
from steward.matching.spec import (
    Comparison,
    Level,
    LevelNames,
    RelatedClass,
    comparisons_of,
    fingerprint,
    related_classes,
)

Levels = dict[str, Ints]

FEWEST_RECORDS = 200
"""A short list is treated as this long, since two of its rows agree by chance no more often than two of a long one."""


@dataclass
class Model:
    """What was learned from a workspace. resources/comparisons.toml explains `m` and `u`."""

    kind: str
    own_columns: dict[str, str]
    compared: list[str]
    records: int
    filled_fields: list[str]
    frequencies: Frequencies = field(default_factory=dict)
    shared_values: dict[str, dict[str, int]] = field(default_factory=dict)
    """By feature, the values that give no evidence, each with the number of different holders found."""
    m: dict[str, list[float]] = field(default_factory=dict)
    u: dict[str, list[float]] = field(default_factory=dict)
    both_filled: dict[str, float] = field(default_factory=dict)
    """By comparison, the share of random pairs that have something to compare."""
    matches_per_record: float = 0
    related_per_record: dict[str, float] = field(default_factory=dict)
    shares: dict[str, dict[str, float]] = field(default_factory=dict)
    """By related class and comparison, the chance that such a pair compares as one entity would."""
    rates: dict[str, dict[str, list[float]]] = field(default_factory=dict)
    """By related class and comparison, the chance of each level, where such a pair compares unlike one entity."""
    method: str = ""
    """The fingerprint of the comparisons that it was fitted with."""

    @classmethod
    def from_json(cls, text: str) -> "Model":
        """Return a stored model. Where this release has other levels or classes, those get the shipped weights."""
        model = cls(**json.loads(text))
        model.frequencies = {name: Frequency(*each) for name, each in model.frequencies.items()}
        if model.is_outdated:
            model.use_shipped(keeping_what_fits=True)
        return model

    @property
    def is_outdated(self) -> bool:
        """Return whether it was fitted with other comparisons than this release has."""
        return self.method != fingerprint(self.kind)

    def use_shipped(self, keeping_what_fits: bool = False) -> None:
        """Take the shipped weights: for everything, or only where the levels or classes are not those it has."""
        for each in self.comparisons:
            if not keeping_what_fits or len(self.m.get(each.name, ())) != len(each.levels):
                self.m[each.name] = [level.m for level in each.levels]
                self.u[each.name] = [level.u for level in each.levels]
                self.both_filled[each.name] = 1.0
        for related in related_classes(self.kind):
            self.rates[related.name] = {
                each.name: related.rates_of(each) for each in self.comparisons if each.name in related.rates
            }
            if not keeping_what_fits or related.name not in self.shares:
                shipped = related.shares | related.fixed
                self.related_per_record[related.name] = related.per_record
                self.shares[related.name] = {
                    each.name: shipped[each.type] for each in self.comparisons if each.type in shipped
                }

    def to_json(self) -> str:
        """Return the model as text to store."""
        return json.dumps({each.name: getattr(self, each.name) for each in fields(self)})

    @property
    def own_identifiers(self) -> list[str]:
        """Return the headers of the own columns that hold identifiers."""
        return [header for header, column_type in self.own_columns.items() if column_type == "identifier"]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        """Return the comparisons that the model makes, in order."""
        return [each for each in comparisons_of(self.kind, self.own_columns) if each.name in self.compared]

    def odds_of(self, pairs_per_record: float) -> float:
        """Return the odds that two random records form a sort of pair, given how many such pairs a record has."""
        return 2 * pairs_per_record / max(self.records, FEWEST_RECORDS)


@dataclass
class Weights:
    """The parts of the weights of many pairs."""

    start: float
    ratios: dict[str, Floats]
    """By comparison, how much likelier its level is for one entity than for strangers."""
    related: dict[str, Floats]
    """For each related class, its odds against strangers."""

    @cached_property
    def fields(self) -> dict[str, Floats]:
        """Return, by comparison, its weight for each pair."""
        return {name: np.log2(ratio) for name, ratio in self.ratios.items()}

    @property
    def relatedness(self) -> Floats:
        """Return what is taken off each pair's weight because related records would agree this much too."""
        return -np.log2(1 + sum(self.related.values()))

    @property
    def total(self) -> Floats:
        """Return each pair's weight."""
        return self.start + np.log2(reduce(mul, self.ratios.values(), 1 / (1 + sum(self.related.values()))))


def weigh(model: Model, features: Features, levels: Levels, left: Ints, right: Ints) -> Weights:
    """Return the parts of the weights of graded pairs of rows."""
    ratios = likelihood_ratios(model, levels, chances(model, features, levels, left, right))
    related = {each.name: related_odds(model, each, levels, ratios, len(left)) for each in related_classes(model.kind)}
    return Weights(float(np.log2(model.odds_of(model.matches_per_record))), ratios, related)


def chances(model: Model, features: Features, levels: Levels, left: Ints, right: Ints) -> dict[str, Floats]:
    """Return, by comparison, the chance that two strangers compare as each pair does."""
    found = {}
    for comparison in model.comparisons:
        graded, u = levels[comparison.name], model.u[comparison.name]
        chance = np.minimum([*u, 1.0], 1).take(graded)
        for position, level in enumerate(comparison.levels):
            if level.rarity:
                rows = np.flatnonzero(graded == position)
                exact = comparison.levels[0] if level.near else level
                share = np.maximum.reduce(
                    [_share_of_strangers(features, name, exact, left[rows], right[rows]) for name in level.rarity]
                )
                chance[rows] = np.minimum(u[position] * np.clip(share / u[0], 1 / 30, 30) if level.near else share, 1)
        found[comparison.name] = chance
    return found


def likelihood_ratios(model: Model, levels: Levels, chance: dict[str, Floats]) -> dict[str, Floats]:
    """Return, by comparison, how much likelier each pair's level is for one entity than for strangers."""
    ratios = {}
    for comparison in model.comparisons:
        name = comparison.name
        # A neutral level is taken to be as likely for one entity as for strangers.
        rates = zip(comparison.levels, model.m[name], model.u[name], strict=True)
        likely = np.array([*(u if level.neutral else m for level, m, u in rates), 1.0])
        ratios[name] = likely.take(levels[name]) / chance[name]
    return ratios


def related_odds(model: Model, related: RelatedClass, levels: Levels, ratios: dict[str, Floats], pairs: int) -> Floats:
    """Return the odds that each pair is in a related class rather than two strangers."""
    odds = _start_odds(model, related, levels, pairs)
    for name, share in model.shares[related.name].items():
        odds *= share * ratios[name] + (1 - share)
    for name, rates in model.rates[related.name].items():
        odds *= ratios[name] * np.append(np.divide(rates, model.m[name]), 1).take(levels[name])
    return odds


def shows(model: Model, levels: Levels, wanted: LevelNames, pairs: int) -> Mask:
    """Return where a pair shows any of the `wanted` levels."""
    found = np.zeros(pairs, bool)
    for comparison in model.comparisons:
        if comparison.type in wanted:
            for name in wanted[comparison.type]:
                found |= levels[comparison.name] == comparison.index[name]
    return found


def lacks_anchor(related: RelatedClass, levels: Levels, pairs: int) -> Mask:
    """Return where a pair cannot be compared on the field that defines a related class, or the class has none."""
    anchor = next(iter(related.anchor), "")
    return levels[anchor] == MISSING if anchor in levels else np.ones(pairs, bool)


def _start_odds(model: Model, related: RelatedClass, levels: Levels, pairs: int) -> Floats:
    """Return the prior odds of a related class: 1 or 0 as a pair agrees on its anchor, or an estimate if blank."""
    unseen = model.odds_of(model.related_per_record[related.name])
    for anchor in model.comparisons:
        if anchor.name in related.anchor:
            by_chance = sum(model.u[anchor.name][anchor.index[level]] for level in related.anchor[anchor.name])
            # The rate among filled pairs speaks for the blank ones only as far as the column is filled.
            filled = model.both_filled[anchor.name]
            unseen = filled * by_chance + (1 - filled) * unseen
    return np.where(lacks_anchor(related, levels, pairs), unseen, shows(model, levels, related.anchor, pairs))


def _share_of_strangers(features: Features, name: str, level: Level, left: Ints, right: Ints) -> Floats:
    """Return the share of strangers with the commoner of a pair's values. A short list leans on the shipped share."""
    column = features[name]
    counts = np.maximum(column.highest_counts.take(left), column.highest_counts.take(right))
    share = (np.maximum(counts - 2, 0) + level.unseen) / (column.holders + Level.unseen / level.u)
    return np.where(counts > 0, share, 0)
